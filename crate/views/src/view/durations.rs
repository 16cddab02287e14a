//! How long the calls of each function take.

use std::rc::Rc;

use chart::{EmptyChart, HistogramChart};
use model::{FunctionId, Result};
use query::timed::{self, Durations};
use query::{Grouping, Scope};
use report::FunctionKey;

use super::timeline;
use crate::parts::{Context, Control, Layout, Panel, Question, TablePanel, View};
use crate::session::Session;
use crate::state::ViewState;

pub const VIEW: View = View {
    for_selection: |context, _| Some(slowest_call_button(context)),
    ..View::new("durations", "Durations", |_, section| timeline::is_traced(section), layout)
};

/// In nanoseconds, on each side of a call that is gone to.
const LEAST_MARGIN: f64 = 10.0;

fn layout(context: &Context) -> Layout {
    let calls = Question::new("durations", context.scope.clone(), |session, scope| {
        let (analysis, rows) = (session.analysis(scope)?, session.rows(scope, Grouping::Function)?);
        Ok(report::duration_table(&session.document, &analysis, &rows, &durations(session, scope)?))
    });
    let table =
        TablePanel::titled("Calls of each function").sorted_by("self").or_else(timeline::NOTHING_RUNS);
    let chart = Panel::chart("durations", context.selection(), |session, (scope, selected), _| {
        let Some((function, durations)) = shown_function(session, scope, selected)? else {
            return Ok(Box::new(EmptyChart("There is no such call here.".to_owned())));
        };
        let distribution = timed::distribution(&session.document, scope, function, &durations)?;
        Ok(Box::new(HistogramChart::of_durations(function, distribution)))
    });
    let chart = chart.on_hit(context, |state, hit| {
        if let (Some(thread), Some(span)) = (hit.thread, hit.span) {
            go_to_call(state, thread, span, hit.function);
        }
    });
    let slowest = context.state.selected.is_none().then(|| slowest_call_button(context));
    [Panel::table(calls, table).with([Some(Control::Search)]), chart.with([slowest])].into()
}

fn durations(session: &Session, scope: &Scope) -> Result<Rc<Vec<Durations>>> {
    session.document.cache.get("durations", scope, || timed::durations(&session.document, scope))
}

/// The selected function; without one, that of the largest self time.
fn shown_function(
    session: &Session,
    scope: &Scope,
    selected: &Option<FunctionKey>,
) -> Result<Option<(FunctionId, Durations)>> {
    let (durations, rows) = (durations(session, scope)?, session.rows(scope, Grouping::Function)?);
    let mut named = rows.iter().filter(|row| !row.subject.is_other());
    let function =
        session.function(selected).or_else(|| named.next()?.subject.function(&session.document.symbols));
    Ok(function.map(|it| (it, durations[it.index()].clone())).filter(|(_, durations)| durations.count > 0))
}

fn slowest_call_button(context: &Context) -> Control {
    let (session, (scope, selected)) = (context.session, context.selection());
    let effect = context.on_value(move |state, _| {
        if let Some((function, Durations { slowest, .. })) = shown_function(session, &scope, &selected)? {
            let key = FunctionKey::of(function, &session.document.symbols);
            go_to_call(state, slowest.thread, (slowest.start, slowest.end), Some(key));
        }
        Ok(())
    });
    Control::Button { label: "Go to the slowest call".into(), effect }
}

/// Shows one call in the timeline, with some of what surrounds it.
fn go_to_call(state: &mut ViewState, thread: u32, (start, end): (f64, f64), function: Option<FunctionKey>) {
    let margin = ((end - start) / 4.0).round().max(LEAST_MARGIN);
    state.range = Some(((start - margin).max(0.0), end + margin));
    (state.view, state.thread, state.selected, state.search) =
        (Some(timeline::TRACED.id.into()), Some(thread), function, None);
}
