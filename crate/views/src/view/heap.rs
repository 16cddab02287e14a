//! The heap over time, above the allocation tree of one snapshot.

use chart::{HeapChart, HeapOptions, HeapOverlay};
use model::{Document, Section, Shape};
use query::{Scope, TreeShape};

use super::{View, sites, tree};
use crate::parts::{
    ChartPanel, Context, Control, Layout, List, Panel, PickedHit, PickedRow, Request, TablePanel, ViewState,
    Zoom, ZoomField, choice,
};

pub const VIEW: View =
    View { needs_snapshots: true, ..View::new("heap", "Heap", is_heap, layout).comparing() };

pub const NO_TREES: &str = "No snapshot of this profile has an allocation tree. Record with --detailed-freq=1 and without --heap=no.";

pub fn is_heap(_: &Document, section: &Section) -> bool {
    matches!(section.shape, Shape::Snapshots(_))
}

fn layout(context: &Context) -> Layout {
    if context.against.is_some() {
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
            let shape = TreeShape { is_inverted: true, is_by_line: true };
            let table = titled("Allocation tree", "Nothing is allocated in this snapshot.");
            tree::panel("allocations", context, shape, table).on_row(context, pick_frame)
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
    [graph(context), table.with(controls)].into()
}

/// A row is one line of its function, which Source then marks. A second pick clears the selection.
fn pick_frame(state: &mut ViewState, row: PickedRow) {
    let picked = (row.function, row.line);
    let is_again = (&state.selected, &state.line) == (&picked.0, &picked.1);
    (state.selected, state.line) = if is_again { (None, None) } else { picked };
}

fn changes(scope: Scope, since: u32) -> Request<report::Table> {
    Request::new("changes", (scope, since), |session, (scope, since)| {
        let heap = scope.heap(&session.document)?;
        let (a, b) = (*since as usize, scope.snapshot.map_or_else(|| heap.peak(), |index| index as usize));
        Ok(report::change_table(heap, &session.histories(scope)?.sites, a.min(b), a.max(b)))
    })
}

pub fn graph(context: &Context) -> Panel {
    let (scope, zoom) = (context.scope.clone(), context.state.zoom);
    let panel = if let Some(against) = context.against {
        let overlay =
            Panel::chart("heap", (scope, against, Zoom(zoom)), |session, (scope, against, Zoom(zoom)), _| {
                Ok(Box::new(HeapOverlay::new(session.comparison(scope, *against)?, *zoom)))
            });
        overlay.on_hit(context, |_, _| {})
    } else {
        let marked =
            [scope.snapshot.or(context.overview.peak), context.detailed_snapshot(context.state.since)];
        let asked = (scope, marked, Zoom(zoom), context.state.selected.clone());
        let graph = Panel::chart("heap", asked, |session, (scope, marked, Zoom(zoom), selected), _| {
            let (marked, selected) = (marked.map(|index| Some(index? as usize)), session.function(selected));
            let options = HeapOptions { marked, selected, zoom: *zoom };
            Ok(Box::new(HeapChart::new(
                scope.section as usize,
                scope.heap(&session.document)?,
                session.histories(scope)?,
                options,
            )))
        });
        graph.on_hit(context, pick_snapshot)
    };
    let panel = panel.with_options(ChartPanel { has_legend: true, ..ChartPanel::zooming(ZoomField::Zoom) });
    panel.with([zoom.map(|_| context.button("Reset zoom", |state| state.zoom = None))])
}

fn pick_snapshot(state: &mut ViewState, hit: PickedHit) {
    match hit.snapshot {
        None => return,
        since if hit.is_extending => state.since = since,
        snapshot => (state.snapshot, state.since) = (snapshot, None),
    }
    if hit.function.is_some() && !hit.is_extending {
        (state.selected, state.line) = (hit.function, None);
    }
    state.view = Some(VIEW.id.into());
}
