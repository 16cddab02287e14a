//! The workspace of one function: its source, beside the hot lines, its callers and its callees.

use model::{Document, FunctionId, Result, Section, Shape, Symbols};
use query::{Grouping, PlaceCost, Scope};
use report::{Location, Table, Versions};

use super::assembly;
use super::workspace::{Focus, functions, places, workspace};
use crate::parts::{Context, Control, Layout, Panel, Question, TablePanel, View};
use crate::session::Session;

pub const VIEW: View = View {
    centres: true,
    for_selection: |context, is_shown| {
        (!is_shown).then(|| context.button("Show source", |state| state.view = Some("lines".into())))
    },
    ..View::new("lines", "Source", has_lines, layout).comparing()
};

pub fn has_lines(document: &Document, section: &Section) -> bool {
    match &section.shape {
        Shape::CallGraph(graph) => graph.records_lines,
        _ => query::has_calls(section) && query::located(document).lines,
    }
}

fn layout(context: &Context) -> Layout {
    let focus = Focus::new(context);
    // Links from before the Assembly view ask for it in this way.
    let is_by_address = context.state.addresses == Some(true) && assembly::has_addresses(context);
    let listing = if is_by_address { assembly::listing(context, &focus) } else { source(context, &focus) };
    // Lines may have moved between two runs, so their functions are ranked.
    let ranking = if context.against().is_some() { functions(context) } else { hot_lines(context, &focus) };
    let mut layout = workspace(context, &focus, [ranking, listing]);
    layout.panels.extend(context.state.selected.is_some().then(|| lines_of_function(context, &focus)));
    layout
}

/// A terminal cannot mark a function's lines among the others, so it gets them alone.
fn lines_of_function(context: &Context, focus: &Focus) -> Panel {
    if context.against().is_some() {
        return Panel { id: "printed".into(), is_printed: true, ..source(context, focus).hidden() };
    }
    let asked = (focus.clone(), with_calls(context));
    let lines = Question::new("functionLines", asked, |session, (focus, with_calls)| {
        ranked_lines(session, &focus.scope, *with_calls, focus.function(session)?)
    });
    Panel { is_printed: true, ..Panel::table(lines, TablePanel::default()).hidden() }
}

fn ranked_lines(session: &Session, scope: &Scope, with_calls: bool, of: Option<FunctionId>) -> Result<Table> {
    let (analysis, places) = (session.analysis(scope)?, places(session, scope)?);
    Ok(report::hot_lines_table(&session.document, &analysis, &places, with_calls, of))
}

fn with_calls(context: &Context) -> bool {
    context.state.sort.as_deref() == Some("inclusive")
}

fn hot_lines(context: &Context, focus: &Focus) -> Panel {
    let with_calls = with_calls(context);
    let lines =
        Question::new("hotLines", (focus.scope.clone(), with_calls), |session, (scope, with_calls)| {
            ranked_lines(session, scope, *with_calls, None)
        });
    let ranking = context.checkbox("With calls", with_calls, |state, on| {
        (state.sort, state.ascending) = (on.then(|| "inclusive".into()), None)
    });
    let table = TablePanel::titled("Hot lines").sorted_by(if with_calls { "inclusive" } else { "self" });
    let controls = [context.overview.has_calls.then_some(ranking), Some(Control::Search)];
    Panel::table(lines, focus.chosen(table)).with(controls).brief()
}

fn source(context: &Context, focus: &Focus) -> Panel {
    let is_one_build = context.session.baseline().is_none() && context.session.document.sections.len() == 1
        || context.state.sizes.is_some() && context.state.step.is_some();
    let asked = (focus.clone(), is_one_build, context.session.sources_revision);
    let source = Question::new("source", asked, |session, &(ref focus, is_one_build, _)| {
        let Some(at) = focus.location(session)? else { return Ok(Table::default()) };
        let mut table = source_table(session, focus, &at, is_one_build)?;
        if !session.namesakes(&at.file).is_empty() {
            table.caption +=
                " The profile has no folders, so a line is shown in the file that names its function.";
        }
        Ok(table)
    });
    let empty =
        "No source line was recorded for this function. Add its binary, or build with -g and record again.";
    let table = focus.listing(focus.chosen(TablePanel::titled("Source").or_else(empty)));
    let to_assembly = context.button("Assembly", |state| state.view = Some(assembly::VIEW.id.into()));
    let controls = [context.snapshot_picker(), assembly::has_addresses(context).then_some(to_assembly)];
    Panel { by: Grouping::Line, ..Panel::table(source, table) }.with(controls)
}

fn source_table(session: &Session, focus: &Focus, at: &Location, is_one_build: bool) -> Result<Table> {
    let (scope, text) = (&focus.scope, session.source(&at.file));
    let own = |places: &[PlaceCost], symbols: &Symbols| {
        query::without_namesakes(
            places,
            symbols,
            &at.file,
            text.unwrap_or_default(),
            session.namesakes(&at.file),
        )
    };
    let Some(against) = focus.against else {
        let places = own(&places(session, scope)?, &session.document.symbols);
        return Ok(report::source_table(&session.document, &*session.analysis(scope)?, &places, at, text));
    };
    let comparison = session.comparison_by(scope, against, Grouping::Line)?;
    let runs = focus.runs(session, against)?.each_ref().map(|run| own(run, comparison.symbols()));
    let mut texts = [session.earlier_source(&at.file), text];
    if against.swapped == Some(true) && texts[0].is_some() {
        texts.reverse();
    }
    Ok(report::compared_source_table(
        &comparison,
        [&runs[0], &runs[1]],
        at,
        &Versions { texts, is_one_build },
    ))
}
