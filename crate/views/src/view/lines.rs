//! The hot lines, beside the source or the addresses of one function.

use std::rc::Rc;

use model::{Document, Result, Section, Shape};
use query::{PlaceCost, Scope};
use report::{FunctionKey, Location, PageRow, Table};

use super::View;
use crate::parts::{Context, Control, Layout, Panel, PickedRow, Request, TablePanel, ViewState};
use crate::session::Session;

pub const VIEW: View = View { centres: true, ..View::new("lines", "Source", has_lines, layout) };

fn has_lines(document: &Document, section: &Section) -> bool {
    match &section.shape {
        Shape::CallGraph(graph) => graph.records_lines,
        _ => query::has_calls(section) && document.symbols.frames().iter().any(|frame| frame.line != 0),
    }
}

/// What decides on the line in view.
#[derive(Clone, Debug)]
struct Focus {
    scope: Scope,
    selected: Option<FunctionKey>,
    line: Option<(String, u32)>,
}

impl Focus {
    fn location(&self, session: &Session) -> Result<Option<Location>> {
        if let Some((file, line)) = self.line.clone() {
            return Ok(Some(Location { file, line }));
        }
        let places = places(session, &self.scope)?;
        Ok(report::hottest_line(&places, session.function(&self.selected), &session.document.symbols))
    }
}

fn places(session: &Session, scope: &Scope) -> Result<Rc<Vec<PlaceCost>>> {
    let compute = || Ok(query::places(&session.document, &*session.analysis(scope)?, None));
    session.cache.get("places", scope, compute)
}

fn pick(state: &mut ViewState, row: PickedRow) {
    if row.function.is_some() {
        (state.selected, state.line) = (row.function, row.line);
    }
}

fn layout(context: &Context) -> Layout {
    let (scope, selected) = context.selection();
    let focus = Focus { scope, selected, line: context.state.line.clone() };
    let lines = Request::new("hotLines", context.scope.clone(), |session, scope| {
        Ok(report::hot_lines_table(&session.document, &*session.analysis(scope)?, &places(session, scope)?))
    });
    let chosen = Request::new("line", focus.clone(), |session, focus| {
        let line = focus.location(session)?.map(|at| (at.file, at.line));
        Ok(Box::new(move |row: &PageRow| line.is_some() && row.label.line == line) as _)
    });
    let table = TablePanel::titled("Hot lines").sorted_by("self").marking(chosen);
    let lines = Panel::table(lines, table).with([context.snapshot_picker(), Some(Control::Search)]);
    [lines, listing(context, focus)].map(|panel| panel.on_row(context, pick)).into()
}

fn listing(context: &Context, focus: Focus) -> Panel {
    let has_addresses = matches!(&context.section.shape, Shape::CallGraph(graph)
        if graph.parts.iter().any(|part| part.instructions.is_some()));
    let is_by_address = has_addresses && context.state.addresses == Some(true);
    let chosen = Request::new("line", focus.clone(), |session, focus| {
        let line = focus.location(session)?.map_or(0, |at| at.line);
        Ok(Box::new(move |row: &PageRow| row.label.line.as_ref().is_some_and(|at| at.1 == line)) as _)
    });
    let empty = "No source line was recorded for this function. Build with -g and record again.";
    let table =
        TablePanel { takes_sources: true, ..TablePanel::titled("Source").or_else(empty).marking(chosen) };
    let panel = if is_by_address {
        let addresses = Request::new("addresses", context.selection(), addresses);
        Panel::table(addresses, TablePanel { heading: "Addresses", ..table })
    } else {
        let file = Request::new("file", focus.clone(), |session, focus| {
            Ok(focus.location(session)?.map(|at| at.file))
        });
        let source =
            Request::new("source", (focus, context.session.sources_revision), |session, (focus, _)| {
                let Some(at) = focus.location(session)? else { return Ok(Table::default()) };
                let (analysis, places) = (session.analysis(&focus.scope)?, places(session, &focus.scope)?);
                Ok(report::source_table(&session.document, &analysis, &places, &at, session.source(&at.file)))
            });
        Panel::table(source, TablePanel { source_file: Some(file), ..table })
    };
    let checkbox =
        context.checkbox("By address", is_by_address, |state, on| state.addresses = on.then_some(true));
    panel.with([has_addresses.then_some(checkbox)])
}

fn addresses(session: &Session, (scope, selected): &(Scope, Option<FunctionKey>)) -> Result<Table> {
    let (document, analysis) = (&session.document, session.analysis(scope)?);
    let Ok(node) = session.centre(scope, selected) else { return Ok(Table::default()) };
    let function = analysis.graph(&document.symbols).nodes[node].function;
    Ok(report::address_table(document, &analysis, &query::places(document, &analysis, Some(function))))
}
