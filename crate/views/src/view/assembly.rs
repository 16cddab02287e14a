//! The workspace of one function, with its instructions in place of its source.

use model::{Document, Section, Shape};
use report::Table;

use super::workspace::{Focus, functions, workspace};
use crate::parts::{Context, Layout, Panel, Question, TablePanel, View};

pub const VIEW: View = View { centres: true, ..View::new("assembly", "Assembly", is_native, layout) };

/// Callgrind can record its instructions.
fn is_native(document: &Document, section: &Section) -> bool {
    let Shape::CallGraph(graph) = &section.shape else { return false };
    graph.parts.iter().any(|part| part.instructions.is_some())
        || graph.records_lines && graph.counts_calls && query::located(document).modules
}

pub fn has_addresses(context: &Context) -> bool {
    matches!(&context.section.shape, Shape::CallGraph(graph)
        if context.against().is_none() && graph.parts.iter().any(|part| part.instructions.is_some()))
}

fn layout(context: &Context) -> Layout {
    let focus = Focus::on_function(context);
    workspace(context, &focus, [listing(context, &focus), functions(context)])
}

pub fn listing(context: &Context, focus: &Focus) -> Panel {
    let code = Question::new(
        "assembly",
        (focus.clone(), context.session.sources_revision),
        |session, (focus, _)| {
            let Some(function) = focus.function(session)? else { return Ok(Table::default()) };
            let (analysis, at) = (session.analysis(&focus.scope)?, focus.location(session)?);
            Ok(report::assembly_table(&session.document, &analysis, function, at.as_ref(), &|file| {
                session.source(file)
            }))
        },
    );
    let table = TablePanel::titled("Assembly").or_else("This profile has no costs by instruction.");
    let table = if has_addresses(context) { focus.listing(focus.chosen(table)) } else { table };
    let to_source =
        context.button("Source", |state| (state.view, state.addresses) = (Some("lines".into()), None));
    Panel::table(code, table).with([Some(to_source)])
}
