//! Places the snapshots in view on pixel columns.

use model::{Measure, Snapshots, Unit};

use crate::axis::{Axis, zoomed};
use crate::plot::{Plot, Spacing};
use crate::{Painter, Point, Rect};

/// The pointer picks a snapshot from a little outside the plot too.
pub fn is_near(plot: Rect, point: Point) -> bool {
    Rect::new(plot.left - 8, 0, plot.right + 8, plot.bottom + 8).contains(point)
}

/// Bytes over time, with room above for the peak's label.
pub fn heap_plot((from, to): (f64, f64), clock: Measure, tallest: i64, painter: &Painter) -> Plot {
    let spacing = Spacing { top: 26, right: 24, bottom: 16, grid: 32 };
    let time = |rect: Rect| Axis::across(from..to, clock, rect.width(), painter);
    Plot::new(painter, spacing, 0.0..tallest as f64, Unit::Bytes.into(), &time)
}

pub struct Layout {
    pub plot: Plot,
    /// The times of the first and the last snapshot.
    pub whole: (f64, f64),
    /// One for each pixel column that has snapshots, left to right.
    pub columns: Vec<Column>,
}

pub struct Column {
    pub x: i32,
    /// Of its first snapshot.
    pub time: f64,
    pub first: usize,
    pub last: usize,
    pub largest: usize,
    /// The largest of the detailed ones.
    pub detailed: Option<usize>,
}

impl Layout {
    pub fn new(heap: &Snapshots, zoom: Option<(f64, f64)>, painter: &Painter) -> Self {
        let snapshots = &heap.snapshots;
        let time_of = |index: usize| snapshots[index].time as f64;
        let (start, end) = (time_of(0), time_of(snapshots.len() - 1));
        let whole = if start == end { (start.min(0.0), (end * 2.0).max(1.0)) } else { (start, end) };
        let (from, to) = zoomed(zoom, whole);
        // One more on each side gives the level of the gaps at the edges.
        let first = snapshots.partition_point(|snapshot| (snapshot.time as f64) < from).saturating_sub(1);
        let last = snapshots.partition_point(|snapshot| snapshot.time as f64 <= to).min(snapshots.len() - 1);
        let total = |index: usize| snapshots[index].total();
        let height = |index: usize| match time_of(index) {
            time if time < from => total(index).min(total((index + 1).min(last))),
            time if time > to => total(index).min(total(index.saturating_sub(1))),
            _ => total(index),
        };
        let tallest = (first..=last).map(height).max().unwrap_or(0);
        let plot = heap_plot((from, to), heap.time, tallest, painter);

        let mut columns: Vec<Column> = Vec::new();
        for index in first..=last {
            let x = match time_of(index) {
                at if at < from => plot.rect.left - 1,
                at if at > to => plot.rect.right + 1,
                at => plot.x(at),
            };
            let detailed = heap.snapshots[index].is_detailed().then_some(index);
            let Some(column) = columns.last_mut().filter(|column| column.x == x) else {
                let time = time_of(index);
                columns.push(Column { x, time, first: index, last: index, largest: index, detailed });
                continue;
            };
            column.last = index;
            if total(index) > total(column.largest) {
                column.largest = index;
            }
            if column.detailed.is_none_or(|best| total(index) > total(best)) {
                column.detailed = detailed.or(column.detailed);
            }
        }
        Self { plot, whole, columns }
    }

    pub fn visible(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| (self.plot.rect.left..=self.plot.rect.right).contains(&column.x))
    }

    pub fn half_column(&self) -> i32 {
        let detailed = self.visible().filter(|column| column.detailed.is_some()).count() as i32;
        (self.plot.rect.width() / detailed.max(1) / 4).clamp(1, 3)
    }

    pub fn y(&self, bytes: i64) -> i32 {
        self.plot.y(bytes as f64)
    }
}
