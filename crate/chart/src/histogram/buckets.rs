//! The plot of a histogram, in which bucket `i` lies from `i` to `i + 1`.

use model::{Bucket, Measure};

use crate::axis::{Axis, extent};
use crate::bar::Bar;
use crate::plot::{Plot, Spacing};
use crate::{Font, Painter, Point, Rect, Rgb};

/// `format` writes a bucket's lower edge. Edges get a label where there is room.
pub fn plot(
    buckets: &[Bucket],
    format: fn(i64) -> String,
    values: &[i64],
    measure: Measure,
    top: i32,
    painter: &Painter,
) -> Plot {
    let edges = |rect| {
        let mut axis = Axis { range: 0.0..buckets.len().max(1) as f64, ticks: Vec::new() };
        let mut free_from = 0;
        for (index, bucket) in buckets.iter().enumerate() {
            let x = axis.x(index as f64, rect);
            if x < free_from {
                continue;
            }
            let label = bucket.low.map_or("-∞".to_owned(), format);
            let half = painter.width(&label, Font::SMALL) / 2;
            if x - half >= free_from && x + half <= painter.bounds().right {
                axis.ticks.push((index as f64, label));
                free_from = x + half + 12;
            }
        }
        axis
    };
    let spacing = Spacing { top, right: 10, bottom: 0, grid: 22 };
    Plot::new(painter, spacing, extent(values.iter().copied()), measure, &edges)
}

/// One bar for each value, over the part `from..to` of its bucket, less `inset` pixels on each side.
/// plotters' `Histogram` series would draw in hash order, and lose the rare outlier that a reader looks for.
pub fn bars(plot: &Plot, values: &[i64], (from, to): (f64, f64), inset: i32, color: Rgb) -> Vec<Bar> {
    let with_sign = |sign| values.iter().enumerate().filter(move |(_, value)| value.signum() == sign);
    let bars = with_sign(1).chain(with_sign(-1)).map(|(index, &value)| Bar {
        corners: [(index as f64 + from, 0.0), (index as f64 + to, value as f64)],
        color,
        padding: (-inset, 0),
        least: (1, 2),
    });
    let mut bars: Vec<_> = bars.collect();
    // Bars that start in one pixel are drawn as one, unless their signs differ.
    bars.dedup_by(|Bar { corners: next, .. }, Bar { corners: kept, .. }| {
        let joins = plot.x(next[0].0) == plot.x(kept[0].0) && next[1].1 * kept[1].1 > 0.0;
        if joins && next[1].1.abs() > kept[1].1.abs() {
            *kept = *next;
        }
        joins
    });
    bars
}

/// The bucket at a point, and its whole column.
pub fn find(plot: &Plot, count: usize, point: Point) -> Option<(usize, Rect)> {
    let column = |index| Rect { left: plot.x(index as f64), right: plot.x(index as f64 + 1.0), ..plot.rect };
    (0..count).map(|index| (index, column(index))).find(|(_, column)| column.contains(point))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_bounded_by_pixels_and_keep_an_outlier() {
        let axis = |end| Axis { range: 0.0..end, ticks: Vec::new() };
        let plot = Plot { rect: Rect::new(0, 0, 100, 50), x: axis(10_000.0), y: axis(9.0) };
        let values: Vec<_> = (0..10_000).map(|index| if index == 4321 { 9 } else { index % 3 - 1 }).collect();
        let bars = bars(&plot, &values, (0.0, 1.0), 0, Rgb::hex(0));
        assert!(bars.len() <= 202 && bars.iter().any(|bar| bar.corners[1].1 == 9.0));
    }
}
