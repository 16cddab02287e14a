//! Each thread's calls over time, beside the functions of the range.

use chart::{Chart, TimelineChart, TimelineOptions};
use model::{Result, Section, Threads};
use query::timed::{self, Estimate};
use query::{Grouping, Rewriter, Scope, Search, Window};
use report::FunctionKey;

use super::top;
use crate::parts::{
    ChartPanel, Context, Control, Layout, Panel, Question, TablePanel, View, Viewport, ZoomField,
};
use crate::session::Session;

pub const TRACED: View = View::new("timeline", "Timeline", |_, section| is_traced(section), layout);

/// From samples it is an estimate, and so no first view.
pub const SAMPLED: View = View {
    is_offered: |_, section| section.threads.as_ref().is_some_and(Threads::has_times) && !is_traced(section),
    ..TRACED
};

pub const NOTHING_RUNS: &str = "Nothing runs in this time.";

/// More threads than this would not fit with names on their calls.
const MOST_NAMED_THREADS: usize = 16;

pub fn is_traced(section: &Section) -> bool {
    section.threads.as_ref().and_then(Threads::trace).is_some()
}

#[derive(Hash)]
struct Lanes {
    scope: Scope,
    selected: Option<FunctionKey>,
    search: Option<String>,
    thread: Option<u32>,
    is_dense: bool,
}

fn layout(context: &Context) -> Layout {
    let (state, (scope, selected), picked) =
        (context.state, context.selection(), context.scope.threads.len());
    let shown = if picked > 0 { picked } else { context.overview.threads.len() };
    let is_dense = state.dense.unwrap_or(shown > MOST_NAMED_THREADS);
    let lanes = Lanes { scope, selected, search: state.search.clone(), thread: state.thread, is_dense };
    let options = ChartPanel { selects: true, anchor: state.thread, ..ChartPanel::zooming(ZoomField::Range) };
    let chart = Panel::chart("timeline", lanes, draw).with_options(options);
    let chart = chart.on_hit(context, move |state, hit| match hit.thread {
        Some(thread) => (state.threads, state.thread) = ((picked != 1).then(|| vec![thread]), None),
        None => (state.selected, state.line) = (hit.function, None),
    });
    let reset = |_| Control::Group {
        class: "without-strip",
        controls: vec![context.button("Reset zoom", |state| state.range = None)],
    };
    let thin =
        context.checkbox("Thin rows", is_dense, |state, on| (state.dense, state.thread) = (Some(on), None));
    let functions = Question::new("briefCosts", context.scope.clone(), |session, scope| {
        let mut table = top::cost_table(session, scope, Grouping::Function)?;
        table.columns.truncate(2);
        Ok(table)
    });
    let table =
        Panel::table(functions, TablePanel::titled("Functions").sorted_by("self").or_else(NOTHING_RUNS));
    [chart.with([state.range.map(reset), Some(thin)]), table.with([Some(Control::Search)])].into()
}

fn draw(session: &Session, lanes: &Lanes, viewport: Viewport) -> Result<Box<dyn Chart>> {
    let (scope, symbols) = (&lanes.scope, &session.document.symbols);
    let section = scope.section(&session.document)?;
    let (samples, threads) = timed::parts(section)?;
    let estimate = || {
        session
            .document
            .cache
            .get("estimate", &scope.section, || Ok(Estimate::new(samples, threads, symbols)))
    };
    let estimate = threads.trace().is_none().then(estimate).transpose()?;
    let stacks = estimate.as_ref().map_or(&samples.stacks, |estimate| &estimate.stacks);
    let matches = lanes.search.as_deref().and_then(Search::new).map(|search| search.marks(symbols));
    let mut is_lit = Vec::new();
    if matches.is_some() || scope.filter.removes_functions() {
        is_lit.extend(Rewriter::new(&session.document, scope)?.kept(stacks).into_iter().map(|kept| kept.1));
        for (stack, _, frame) in stacks.iter() {
            let function = symbols.frame(frame).function;
            is_lit[stack.index()] &= matches.as_ref().is_none_or(|matches| matches[function.index()]);
        }
    }
    let options = TimelineOptions {
        is_dense: lanes.is_dense,
        thread: lanes.thread,
        scroll: viewport.scroll,
        selected: session.function(&lanes.selected),
        is_lit,
    };
    Ok(Box::new(TimelineChart::new(scope.section as usize, Window::new(scope, section)?, estimate, options)))
}
