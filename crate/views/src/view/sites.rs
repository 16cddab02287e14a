//! Each allocation site over the whole run.

use query::Scope;
use report::tables::compare;

use super::heap_graph;
use crate::parts::{Context, Control, Panel, Question, TablePanel, View};

pub const VIEW: View = View {
    needs_snapshots: true,
    ..View::new("sites", "Sites", heap_graph::is_heap, |context| {
        [table(context), heap_graph::graph(context).hidden()].into()
    })
    .comparing()
};

pub fn table(context: &Context) -> Panel {
    let scope = Scope { snapshot: None, ..context.scope.clone() };
    let request =
        Question::new("sites", (scope, context.against()), |session, (scope, against)| match *against {
            Some(against) => compare::site_table(&*session.comparison(scope, against)?),
            None => Ok(report::site_table(scope.heap(&session.document)?, &*session.histories(scope)?)),
        });
    let (heading, column) = match context.against() {
        Some(_) => ("Change by site", ""),
        None => ("Sites over the whole run", "history"),
    };
    Panel::table(request, TablePanel::titled(heading).sorted_by(column).or_else(heap_graph::NO_TREES))
        .with([Some(Control::Search)])
}
