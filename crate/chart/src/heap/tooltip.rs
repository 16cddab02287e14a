//! The exact values of the snapshot under the pointer. Estimates never appear here.

use model::Unit;
use report::{Label, text};

use super::appearance;
use super::layers::{Layer, Layers};
use super::layout::{Column, Layout, is_near};
use crate::{Context, Hit, Point, Rect, TipLine};

/// A detailed snapshot wins over a plain one that is this much nearer.
const DETAILED_PULL: i32 = 5;

pub fn hit(layout: &Layout, layers: &Layers, (x, y): Point, context: &Context) -> Option<Hit> {
    let (plot, heap) = (layout.plot.rect, layers.heap);
    if !is_near(plot, (x, y)) {
        return None;
    }
    let distance = |column: &&Column| (column.x - x).abs() - column.detailed.map_or(0, |_| DETAILED_PULL);
    let column = layout.visible().min_by_key(distance)?;
    let is_below_pointer = |index: usize| layout.y(heap.snapshots[index].total()) > y + DETAILED_PULL;
    let is_covered = |index: usize| heap.snapshots[column.largest].total() > heap.snapshots[index].total();
    let detailed = column.detailed.filter(|&index| !(is_covered(index) && is_below_pointer(index)));
    let index = detailed.unwrap_or(column.largest);
    let snapshot = &heap.snapshots[index];

    let bytes = |value| text::exact(value, Unit::Bytes.into());
    let mut lines = vec![
        TipLine::new("Time", text::exact(snapshot.time, heap.time)),
        TipLine::new("Total", bytes(snapshot.total())),
        TipLine::new("Heap", bytes(snapshot.heap)),
    ];
    let mut parts = if snapshot.is_detailed() { layers.measured(index) } else { Vec::new() };
    let kinds = layers.kinds();
    parts.resize(kinds.len() - 2, 0);
    parts.extend([snapshot.extra, snapshot.stacks]);
    let mut level = 0_i64;
    for (layer, part) in kinds.into_iter().zip(parts).filter(|&(_, part)| part > 0) {
        let look = appearance(layer, context);
        let span = layout.y(level.saturating_add(part))..layout.y(level);
        let strong = matches!(layer, Layer::Site(_) | Layer::OtherSites) && span.contains(&y);
        let line = TipLine { color: Some(look.color), strong, ..TipLine::new(look.label.short, bytes(part)) };
        // Top first, as drawn.
        lines.insert(3, line);
        level = level.saturating_add(part);
    }

    let gap = |other: &usize| heap.snapshots[*other].time.abs_diff(snapshot.time);
    let picked = layers.detailed_around(index).into_iter().flatten().min_by_key(gap);
    let hint = match picked {
        Some(picked) if picked == index => "Click for its tree; Shift-click to compare. Drag to zoom.",
        Some(picked) => {
            let number = heap.snapshots[picked].number;
            &format!("No tree was recorded. Click for snapshot {number}, the nearest with one.")
        }
        None => "No tree was recorded.",
    };
    let role = match index {
        _ if index == heap.peak() => " (peak)",
        _ if index == heap.largest() => " (true maximum)",
        _ => "",
    };
    let rect = Rect::new(column.x - 4, layout.y(snapshot.total()) - 4, column.x + 4, plot.bottom);
    let label = Label::plain(&format!("Snapshot {}{role}", snapshot.number));
    Some(Hit { snapshot: picked.map(|picked| picked as u32), ..Hit::new(rect, label, lines, hint) })
}
