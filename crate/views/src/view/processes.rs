//! The processes of one command, largest first.

use model::{Document, Section, Shape};
use query::Scope;
use query::runs::processes;

use crate::parts::{Context, Control, Layout, Panel, Question, TablePanel, View};

pub const VIEW: View = View {
    unfiltered: Some("Filters do not apply to this list."),
    ..View::new("processes", "Processes", has_several, layout)
};

fn has_several(document: &Document, section: &Section) -> bool {
    match &section.shape {
        Shape::CallGraph(graph) => {
            graph.stretches(|part| part.process).filter(|it| it.1.process.is_some()).count() > 1
        }
        _ => {
            let count = || document.sections.iter().filter(|it| it.command.is_some()).count();
            *document.cache.value("commands", &(), count) > 1
        }
    }
}

fn layout(context: &Context) -> Layout {
    let (document, Scope { section, part, metric, .. }) = (&context.session.document, context.scope.clone());
    let table = Question::new("processes", (section, metric.clone()), |session, (section, metric)| {
        let is_heap = Scope { section: *section, metric: metric.clone(), ..Scope::default() }
            .heap(&session.document)
            .is_ok();
        let found = processes(&session.document, metric.as_deref())?;
        Ok(report::process_table(&found, if is_heap { "Peak" } else { "Total" }))
    });
    let places: Vec<_> =
        processes(document, metric.as_deref()).unwrap_or_default().iter().map(|it| it.portion).collect();
    let open =
        places.iter().position(|place| (place.section, place.part) == (section, part)).map(|at| at as u32);
    let panel = Panel::table(table, TablePanel::titled("Processes").sorted_by("cost").marking_row(open));
    let panel = panel.with([Some(Control::Search)]).on_row(context, move |state, row| {
        let Some(place) = places.get(row.index as usize) else { return };
        (state.view, state.section, state.part) = (None, Some(place.section), place.part);
    });
    [panel].into()
}
