//! The call graph around one function.

use chart::{EmptyChart, GraphChart};
use report::Side;

use super::callers;
use crate::parts::{ChartPanel, Context, Layout, Panel, TablePanel, View};

pub const VIEW: View = View {
    centres: true,
    ..View::new("graph", "Call graph", |_, section| query::has_calls(section), layout)
};

fn layout(context: &Context) -> Layout {
    let chart = Panel::chart("graph", context.selection(), |session, (scope, selected), viewport| {
        let analysis = session.analysis(scope)?;
        Ok(match session.centre(scope, selected) {
            Ok(centre) => {
                Box::new(GraphChart::new(analysis, &session.document.symbols, centre, viewport.width))
            }
            Err(error) => Box::new(EmptyChart(error.message)),
        })
    });
    let chart = chart
        .with_options(ChartPanel { has_legend: true, shows_owners: true, ..ChartPanel::default() })
        .on_hit(context, |state, hit| callers::centre(state, hit.function))
        .with([context.snapshot_picker()]);
    [chart, Panel::table(callers::calls(context, Side::Callers), TablePanel::default()).hidden()].into()
}
