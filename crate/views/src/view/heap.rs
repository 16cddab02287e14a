//! The heap over time, above the allocation tree of one snapshot.

use query::{Scope, TreeShape};

use super::heap_graph::{NO_TREES, graph, is_heap};
use super::{sites, tree};
use crate::parts::{Context, Control, Layout, List, Panel, PickedRow, Question, TablePanel, View, choice};
use crate::state::ViewState;

pub const VIEW: View =
    View { needs_snapshots: true, ..View::new("heap", "Heap", is_heap, layout).comparing() };

const SHAPE: TreeShape = TreeShape { is_inverted: true, is_by_line: true };

fn layout(context: &Context) -> Layout {
    if context.against().is_some() {
        return [graph(context), sites::table(context)].into();
    }
    let (since, snapshots) =
        (context.detailed_snapshot(context.state.since), context.overview.snapshots.len());
    let titled = |heading, empty| {
        TablePanel::titled(heading).sorted_by("change").or_else(if snapshots > 0 { empty } else { NO_TREES })
    };
    let table = match since {
        Some(since) => {
            Panel::table(changes(context.scope.clone(), since), titled("What changed", "No site changed."))
        }
        None => {
            let table = titled("Allocation tree", "Nothing is allocated in this snapshot.");
            tree::panel("allocations", context, SHAPE, table).on_row(context, pick_frame)
        }
    };
    let picker = context.picker("Compare with", vec![choice("", "None")], since, |state, index| {
        state.since = index.parse().ok()
    });
    let controls = [
        context.snapshot_picker(),
        (snapshots > 1).then(|| picker.followed_by(List::Snapshots)),
        since.map(|_| Control::Search),
    ];
    let whole = since.is_none().then(|| tree::whole(context, SHAPE));
    Layout {
        panels: [graph(context), table.with(controls)].into_iter().chain(whole).collect(),
        ..Layout::default()
    }
}

/// A row is one line of its function, which Source then marks. A second pick clears the selection.
fn pick_frame(state: &mut ViewState, row: PickedRow) {
    let picked = (row.function, row.line);
    let is_again = (&state.selected, &state.line) == (&picked.0, &picked.1);
    (state.selected, state.line) = if is_again { (None, None) } else { picked };
}

fn changes(scope: Scope, since: u32) -> Question<report::Table> {
    Question::new("changes", (scope, since), |session, (scope, since)| {
        let heap = scope.heap(&session.document)?;
        let (a, b) = (*since as usize, scope.snapshot.map_or_else(|| heap.fullest(), |index| index as usize));
        Ok(report::change_table(heap, &session.histories(scope)?.sites, a.min(b), a.max(b)))
    })
}
