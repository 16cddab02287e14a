//! The total and the largest functions over many runs, or over the sections of one file.

use std::rc::Rc;

use chart::TrendChart;
use model::{Document, Result, Section};
use query::Scope;
use query::runs::{Trend, series_length};
use report::PageRow;

use super::View;
use crate::parts::{ChartPanel, Context, Control, Layout, Panel, Request, TablePanel, ViewState};
use crate::session::Session;

pub const VIEW: View = View::new("trend", "Trend", has_series, layout);

/// Two are a comparison.
fn has_series(document: &Document, section: &Section) -> bool {
    document.sections.element_offset(section).is_some_and(|index| series_length(document, index as u32) > 2)
}

#[derive(Clone, Hash)]
struct Asked {
    scope: Scope,
    order: Vec<u32>,
}

impl Asked {
    fn trend(&self, session: &Session) -> Result<Rc<Trend>> {
        session.trend(&self.scope, &self.order)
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
                asked.trend(session)?,
                asked.scope.filter.fold_libraries,
                selected.as_ref(),
            )))
        },
    );
    let functions = Request::new("trendRows", asked.clone(), |session, asked| {
        Ok(report::trend::function_table(&*asked.trend(session)?, asked.scope.filter.fold_libraries))
    });
    let functions = Panel::table(functions, TablePanel::titled("Functions").sorted_by("history"));
    let (session, compared) = (context.session, asked.clone());
    let chart = chart.with_options(ChartPanel { has_legend: true, ..ChartPanel::default() });
    let chart =
        chart.on_hit(context, move |state, hit| compare(state, compared.trend(session), hit.snapshot));
    [chart, functions.with([Some(Control::Search)]), runs(context, asked)].into()
}

/// Compares the run that has this index with the one before it.
fn compare(state: &mut ViewState, trend: Result<Rc<Trend>>, index: Option<u32>) {
    let Ok(trend) = trend else { return };
    let before = trend.runs.iter().position(|run| Some(run.index) == index).and_then(|at| trend.before(at));
    state.step = before.map(|before| trend.runs[before].index).zip(index);
    if state.step.is_some() {
        (state.view, state.row, state.sort, state.search) = Default::default();
    }
}

fn runs(context: &Context, asked: Asked) -> Panel {
    let (session, chosen) = (context.session, context.state.row);
    let marking = Request::new("row", chosen, |_, &chosen| {
        Ok(Box::new(move |row: &PageRow| chosen.is_some() && row.key == chosen.map(|it| it.to_string())) as _)
    });
    let table = Request::new("runs", asked.clone(), |session, asked| {
        Ok(report::trend::run_table(&*asked.trend(session)?))
    });
    let reorder = |label, change: fn(&mut [u32], usize)| {
        let asked = asked.clone();
        context.button(label, move |state| {
            let Ok(trend) = asked.trend(session) else { return };
            let mut order: Vec<_> = trend.runs.iter().map(|run| run.index).collect();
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
            context.button("Compare", move |state| compare(state, compared.trend(session), chosen)),
        ],
    };
    let panel =
        Panel::table(table, TablePanel::titled("Runs").marking(marking)).with(controls.into_iter().map(Some));
    panel.on_row(context, |state, row| {
        state.row = row.key.and_then(|key| key.parse().ok()).filter(|&it| Some(it) != state.row)
    })
}
