//! The trend of runs that have sizes.

use chart::ScalingChart;
use query::scaling::{offered_sizes, parse_sizes};
use report::FunctionKey;
use report::series::scaling;

use crate::parts::{ChartPanel, Context, Control, Flag, Layout, Panel, Question, TablePanel, set};
use crate::state::ViewState;

pub const SIZES: Flag = Flag::new(
    "sizes",
    "N,N,...",
    "The size of each run's input, to find what grows faster",
    |context, state, text| {
        context.session.scaling(&context.scope, text)?;
        set(&mut state.sizes, text.to_owned())
    },
);

/// Takes the sizes, and offers those that the runs suggest.
pub fn sizes_control(context: &Context) -> Option<Control> {
    let (series, sizes) = (context.session.series(&context.scope, &[]).ok()?, &context.state.sizes);
    let (runs, offer) = (series.runs.len(), offered_sizes(&series).filter(|_| sizes.is_none()));
    let effect = context.on_value(move |state, text| {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        text.map(|text| parse_sizes(text, runs)).transpose()?;
        (state.sizes, state.sort, state.ascending) = (text.map(str::to_owned), None, None);
        Ok(())
    });
    let field = Control::Field {
        label: "Input sizes",
        placeholder: "One for each run",
        value: sizes.clone().unwrap_or_default(),
        effect,
    };
    let offer = offer.map(|sizes| {
        let label = format!("Use {}", query::cut(&sizes.replace(',', ", "), 30));
        context.button(label, move |state| state.sizes = Some(sizes.clone()))
    });
    Some(Control::Group { class: "sizes", controls: [field].into_iter().chain(offer).collect() })
}

/// Nothing without sizes that fit the runs.
pub fn layout(context: &Context) -> Option<Layout> {
    let asked = (context.scope.clone(), context.state.sizes.clone()?);
    let step = scaling::step(&*context.session.scaling(&asked.0, &asked.1).ok()?);
    // A series keeps no lines to list, so the two largest runs are opened.
    let show_source = move |state: &mut ViewState, function: Option<FunctionKey>| {
        if function.is_some() {
            (state.step, state.view, state.selected, state.line) =
                (Some(step), Some("lines".into()), function, None);
        }
    };
    let drawn = (asked.clone(), context.state.selected.clone());
    let chart = Panel::chart("scaling", drawn, |session, ((scope, sizes), selected), _| {
        Ok(Box::new(ScalingChart::new(session.scaling(scope, sizes)?, selected.as_ref())))
    });
    let chart = chart.with_options(ChartPanel { has_legend: true, ..ChartPanel::default() });
    let rows = Question::new("scalingRows", asked, |session, (scope, sizes)| {
        Ok(scaling::table(&*session.scaling(scope, sizes)?))
    });
    let table = Panel::table(rows, TablePanel::titled("Functions").sorted_by("dominates"))
        .with([Some(Control::Search)]);
    let chart = chart.on_hit(context, move |state, hit| show_source(state, hit.function));
    Some([chart, table.on_row(context, move |state, row| show_source(state, row.function))].into())
}
