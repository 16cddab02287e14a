//! Places the snapshots in view on the plot, and joins them into one outline.

use model::{Measure, Unit};
use query::history::step_after;

use super::layers::Layers;
use crate::axis::{Axis, zoomed};
use crate::plot::{Plot, Spacing};
use crate::{Painter, Point, Rect};

/// The pointer picks a snapshot from a little outside the plot too.
pub fn is_near(plot: Rect, point: Point) -> bool {
    Rect::new(plot.left - 8, 0, plot.right + 8, plot.bottom + 8).contains(point)
}

/// Bytes over time, with room above for the peak's label.
pub fn heap_plot((from, to): (f64, f64), clock: Measure, tallest: i64, painter: &Painter) -> Plot {
    let spacing = Spacing { top: 22, right: 24, bottom: 16, grid: 32 };
    let time = |rect: Rect| Axis::across(from..to, clock, rect.width(), painter);
    Plot::new(painter, spacing, 0.0..tallest as f64, Unit::Bytes.into(), &time)
}

pub struct Layout {
    pub plot: Plot,
    /// The times of the first and the last snapshot.
    pub whole: (f64, f64),
    /// One for each pixel column that has snapshots, left to right.
    pub columns: Vec<Column>,
    /// The corners of the outline, left to right and within the plot.
    pub corners: Vec<Corner>,
    /// The bytes at the highest corner.
    pub tallest: f64,
}

pub struct Column {
    pub x: i32,
    pub first: usize,
    pub last: usize,
    pub largest: usize,
    /// The largest of the detailed ones.
    pub detailed: Option<usize>,
}

#[derive(Clone)]
pub struct Corner {
    pub time: f64,
    /// The top of each layer.
    pub levels: Vec<f64>,
}

impl Layout {
    pub fn new(layers: &Layers, zoom: Option<(f64, f64)>, painter: &Painter) -> Self {
        let snapshots = &layers.heap.snapshots;
        let time_of = |index: usize| snapshots[index].time as f64;
        let (start, end) = (time_of(0), time_of(snapshots.len() - 1));
        let whole = if start == end { (start.min(0.0), (end * 2.0).max(1.0)) } else { (start, end) };
        let (from, to) = zoomed(zoom, whole);
        // One more on each side gives the level at the edges.
        let first = snapshots.partition_point(|snapshot| (snapshot.time as f64) < from).saturating_sub(1);
        let last = snapshots.partition_point(|snapshot| snapshot.time as f64 <= to).min(snapshots.len() - 1);
        // The plot's width is known only once its height is, so the whole width bounds the corners.
        let slot = |index: usize| {
            ((time_of(index) - from) / (to - from) * f64::from(painter.bounds().right)).floor() as i32
        };
        let slots = columns(layers, first..=last, &slot);
        let mut corners = clipped(corners(layers, &slots), (from, to));
        if start == end {
            corners = [from, to].map(|time| Corner { time, ..corner(layers, layers.peak(), time) }).into();
        }
        let tallest =
            corners.iter().filter_map(|corner| corner.levels.last()).fold(0.0, |a: f64, &b| a.max(b));
        let plot = heap_plot((from, to), layers.heap.time, tallest as i64, painter);
        let in_view = (first..=last).filter(|&index| (from..=to).contains(&time_of(index)));
        let columns = columns(layers, in_view, &|index| plot.x(time_of(index)));
        Self { plot, whole, columns, corners, tallest }
    }

    pub fn column_of(&self, index: usize) -> Option<&Column> {
        self.columns.iter().find(|column| (column.first..=column.last).contains(&index))
    }

    /// The top of each layer at a pixel column.
    pub fn levels_at(&self, x: i32) -> Option<Vec<f64>> {
        let next = self.corners.iter().position(|corner| self.plot.x(corner.time) > x)?;
        let (before, after) = (&self.corners[next.checked_sub(1)?], &self.corners[next]);
        let [left, right] = [before, after].map(|corner| self.plot.x(corner.time));
        Some(between(before, after, f64::from(x - left) / f64::from(right - left)).levels)
    }
}

fn columns(
    layers: &Layers,
    indices: impl Iterator<Item = usize>,
    x_of: &dyn Fn(usize) -> i32,
) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for index in indices {
        let (x, detailed) = (x_of(index), layers.heap.snapshots[index].is_detailed().then_some(index));
        let Some(column) = columns.last_mut().filter(|column| column.x == x) else {
            columns.push(Column { x, first: index, last: index, largest: index, detailed });
            continue;
        };
        column.last = index;
        if layers.total(index) > layers.total(column.largest) {
            column.largest = index;
        }
        if column.detailed.is_none_or(|best| layers.total(index) > layers.total(best)) {
            column.detailed = detailed.or(column.detailed);
        }
    }
    columns
}

fn corner(layers: &Layers, index: usize, time: f64) -> Corner {
    let mut levels = layers.bytes(index);
    (1..levels.len()).for_each(|layer| levels[layer] += levels[layer - 1]);
    Corner { time, levels }
}

fn corners(layers: &Layers, columns: &[Column]) -> Vec<Corner> {
    let snapshots = &layers.heap.snapshots;
    let time_of = |index: usize| snapshots[index].time as f64;
    let mut corners = Vec::new();
    for (at, column) in columns.iter().enumerate() {
        if at > 0
            && let Some((level, time)) = step_after(layers.heap, &layers.histories.totals, column.first - 1)
        {
            corners.push(corner(layers, level, time_of(time)));
        }
        let mut indices = vec![column.first, column.largest, column.last];
        indices.dedup();
        corners.extend(indices.into_iter().map(|index| corner(layers, index, time_of(index))));
    }
    corners
}

fn between(before: &Corner, after: &Corner, share: f64) -> Corner {
    let mix = |a: f64, b: f64| a + (b - a) * share;
    let levels = before.levels.iter().zip(&after.levels).map(|(&a, &b)| mix(a, b)).collect();
    Corner { time: mix(before.time, after.time), levels }
}

fn clipped(corners: Vec<Corner>, (from, to): (f64, f64)) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (at, corner) in corners.iter().enumerate() {
        kept.extend((from..=to).contains(&corner.time).then(|| corner.clone()));
        let Some(next) = corners.get(at + 1) else { break };
        for edge in [from, to].into_iter().filter(|&edge| corner.time < edge && edge < next.time) {
            kept.push(Corner {
                time: edge,
                ..between(corner, next, (edge - corner.time) / (next.time - corner.time))
            });
        }
    }
    kept
}
