//! The total and the largest functions over many runs, or over the sections of one file.

use std::rc::Rc;

use chart::TrendChart;
use model::Result;
use query::Scope;
use query::runs::Series;
use report::PageRow;

use super::scaling;
use crate::opened::{TREND, has_series};
use crate::parts::{ChartPanel, Context, Control, Layout, Panel, Question, TablePanel, View};
use crate::session::Session;
use crate::state::ViewState;

pub const VIEW: View = View {
    flags: (&[scaling::SIZES], "with several runs"),
    ..View::new(
        TREND,
        "Trend",
        |document, section| {
            document.sections.element_offset(section).is_some_and(|at| has_series(document, at as u32))
        },
        |context| Layout {
            toolbar: scaling::sizes_control(context),
            ..scaling::layout(context).unwrap_or_else(|| layout(context))
        },
    )
};

#[derive(Clone, Hash)]
struct Asked {
    scope: Scope,
    order: Vec<u32>,
}

impl Asked {
    fn series(&self, session: &Session) -> Result<Rc<Series>> {
        session.series(&self.scope, &self.order)
    }
}

fn layout(context: &Context) -> Layout {
    let asked =
        Asked { scope: context.scope.clone(), order: context.state.order.clone().unwrap_or_default() };
    let chart = Panel::chart(
        "trend",
        (asked.clone(), context.state.selected.clone()),
        |session, (asked, selected), _| {
            Ok(Box::new(TrendChart::new(
                asked.series(session)?,
                asked.scope.filter.fold_libraries,
                selected.as_ref(),
            )))
        },
    );
    let functions = Question::new("trendRows", asked.clone(), |session, asked| {
        Ok(report::series::function_table(&*asked.series(session)?, asked.scope.filter.fold_libraries))
    });
    let functions = Panel::table(functions, TablePanel::titled("Functions").sorted_by("history"));
    let (session, compared) = (context.session, asked.clone());
    let chart = chart.with_options(ChartPanel { has_legend: true, ..ChartPanel::default() });
    let chart =
        chart.on_hit(context, move |state, hit| compare(state, compared.series(session), hit.snapshot));
    [chart, functions.with([Some(Control::Search)]), runs(context, asked)].into()
}

/// Compares the run that has this index with the one before it.
fn compare(state: &mut ViewState, series: Result<Rc<Series>>, index: Option<u32>) {
    let Ok(series) = series else { return };
    let before = series.runs.iter().position(|run| Some(run.index) == index).and_then(|at| series.before(at));
    state.step = before.map(|before| series.runs[before].index).zip(index);
    if state.step.is_some() {
        state.view = None;
    }
}

fn runs(context: &Context, asked: Asked) -> Panel {
    let (session, chosen) = (context.session, context.state.row);
    let marking = Question::new("row", chosen, |_, &chosen| {
        Ok(Box::new(move |row: &PageRow| chosen.is_some() && row.key == chosen.map(|it| it.to_string())) as _)
    });
    let table = Question::new("runs", asked.clone(), |session, asked| {
        Ok(report::series::run_table(&*asked.series(session)?))
    });
    let reorder = |label: &str, change: fn(&mut [u32], usize)| {
        let asked = asked.clone();
        context.button(label, move |state| {
            let Ok(series) = asked.series(session) else { return };
            let mut order: Vec<_> = series.runs.iter().map(|run| run.index).collect();
            let place = order.iter().position(|&index| Some(index) == chosen).unwrap_or(0);
            change(&mut order, place);
            state.order = (!order.is_sorted()).then_some(order);
        })
    };
    let compared = asked.clone();
    let controls = match chosen {
        None => vec![reorder("Reverse", |order, _| order.reverse())],
        Some(_) => vec![
            reorder("Earlier", |order, at| order.swap(at, at.saturating_sub(1))),
            reorder("Later", |order, at| order.swap(at, (at + 1).min(order.len() - 1))),
            context.button("Compare", move |state| compare(state, compared.series(session), chosen)),
        ],
    };
    let panel =
        Panel::table(table, TablePanel::titled("Runs").marking(marking)).with(controls.into_iter().map(Some));
    panel.on_row(context, |state, row| {
        state.row = row.key.and_then(|key| key.parse().ok()).filter(|&it| Some(it) != state.row)
    })
}
