//! The heap over time, which two views show.

use chart::{HeapChart, HeapOptions, HeapOverlay};
use model::{Document, Section, Shape};

use crate::parts::{ChartPanel, Context, Panel, PickedHit, Zoom, ZoomField};
use crate::state::ViewState;

pub const NO_TREES: &str = "No snapshot of this profile has an allocation tree. Record with --detailed-freq=1 and without --heap=no.";

pub fn is_heap(_: &Document, section: &Section) -> bool {
    matches!(section.shape, Shape::Snapshots(_))
}

pub fn graph(context: &Context) -> Panel {
    let (scope, zoom) = (context.scope.clone(), context.state.zoom);
    let panel = if let Some(against) = context.against() {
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
    state.view = Some("heap".into());
}
