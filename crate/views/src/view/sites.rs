//! Each allocation site over the whole run.

use query::Scope;
use report::tables::compare;

use super::{View, heap};
use crate::parts::{Context, Control, Panel, Request, TablePanel};

pub const VIEW: View = View {
    needs_snapshots: true,
    ..View::new("sites", "Sites", heap::is_heap, |context| {
        [table(context), heap::graph(context).hidden()].into()
    })
    .comparing()
};

pub fn table(context: &Context) -> Panel {
    let scope = Scope { snapshot: None, ..context.scope.clone() };
    let (request, heading, column) = match context.against {
        Some(against) => {
            let changes = Request::new("sites", (scope, against), |session, (scope, against)| {
                compare::site_table(&*session.comparison(scope, *against)?)
            });
            (changes, "Change by site", "")
        }
        None => {
            let sites = Request::new("sites", scope, |session, scope| {
                Ok(report::site_table(scope.heap(&session.document)?, &*session.histories(scope)?))
            });
            (sites, "Sites over the whole run", "history")
        }
    };
    Panel::table(request, TablePanel::titled(heading).sorted_by(column).or_else(heap::NO_TREES))
        .with([Some(Control::Search)])
}
