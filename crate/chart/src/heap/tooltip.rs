//! The values of the snapshot under the pointer.

use model::Unit;
use query::Subject;
use report::{Label, text};

use super::appearance;
use super::layers::{Layer, Layers};
use super::layout::{Column, Layout, is_near};
use crate::{Context, Hit, Point, Rect, TipLine};

/// A detailed snapshot wins over a plain one that is this much nearer.
const DETAILED_PULL: i32 = 5;

pub fn hit(layout: &Layout, layers: &Layers, (x, y): Point, context: &Context) -> Option<Hit> {
    let (plot, heap, histories) = (&layout.plot, layers.heap, layers.histories);
    if !is_near(plot.rect, (x, y)) {
        return None;
    }
    let distance = |column: &&Column| (column.x - x).abs() - column.detailed.map_or(0, |_| DETAILED_PULL);
    let column = layout.columns.iter().min_by_key(distance)?;
    let is_below_pointer = |index: usize| plot.y(layers.total(index)) > y + DETAILED_PULL;
    let is_covered = |index: usize| layers.total(column.largest) > layers.total(index);
    let detailed = column.detailed.filter(|&index| !(is_covered(index) && is_below_pointer(index)));
    let index = detailed.unwrap_or(column.largest);
    let snapshot = &heap.snapshots[index];
    let pointed = layout.levels_at(x).and_then(|levels| levels.iter().position(|&level| plot.y(level) < y));
    let site = pointed.and_then(|layer| layers.bands.get(layer)).map(|&site| &histories.sites[site]);

    let exact = |value| text::exact(value, Unit::Bytes.into());
    let mut lines = vec![
        TipLine::new("Time", text::exact(snapshot.time, heap.time)),
        TipLine::new("Heap", exact(snapshot.heap)),
    ];
    let parts = layers.bytes(index).into_iter().map(|bytes| bytes.round() as i64);
    for (at, (layer, part)) in
        layers.kinds().into_iter().zip(parts).enumerate().filter(|(_, (_, part))| *part > 0)
    {
        let look = appearance(layer, heap, context);
        let is_exact = snapshot.is_detailed() || layer == Layer::Overhead;
        let value = if is_exact { exact(part) } else { format!("{}{}", text::mark(true), text::size(part)) };
        // Top first, as drawn.
        lines.insert(
            2,
            TipLine {
                color: Some(look.color),
                strong: pointed == Some(at),
                ..TipLine::new(look.label.short, value)
            },
        );
    }

    // A click on a band leads to a tree that has its site.
    let rank = |other: &usize| {
        (
            site.is_some_and(|site| site.bytes_at(*other) == 0),
            heap.snapshots[*other].time.abs_diff(snapshot.time),
        )
    };
    let picked = histories.detailed_around(index).into_iter().flatten().min_by_key(rank);
    let hint = match picked {
        Some(picked) if picked == index => "Click for its tree; Shift-click to compare. Drag to zoom.",
        Some(picked) => &format!(
            "No tree was recorded. Click for snapshot {}, which has one.",
            heap.snapshots[picked].number
        ),
        None => "No tree was recorded.",
    };
    let role = if index == layers.peak() { " (peak)" } else { "" };
    let rect = Rect::new(column.x - 4, plot.y(layers.total(index)) - 4, column.x + 4, plot.rect.bottom);
    let function = site.and_then(|site| context.label(Subject::Function(site.function)).function);
    let label = Label { function, ..Label::plain(&format!("Snapshot {}{role}", snapshot.number)) };
    Some(Hit { snapshot: picked.map(|picked| picked as u32), ..Hit::new(rect, label, lines, hint) })
}
