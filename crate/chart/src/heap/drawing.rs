//! Paints the layers, and the marks over them.

use model::Snapshots;
use plotters::prelude::{Circle, Color, RGBColor};
use report::text;

use super::layers::{Layer, Layers};
use super::layout::{Column, Layout};
use crate::bar::Bar;
use crate::plot::SeriesChart;
use crate::{Align, Context, Font, LegendItem, Painter, Rect, Rgb};

/// How far an estimate's colour fades towards the background.
const PALENESS: f32 = 0.5;

impl Layout {
    /// Says for each layer whether it has any bytes.
    pub fn draw_layers(
        &self,
        chart: &mut SeriesChart,
        context: &Context,
        layers: &Layers,
        looks: &[LegendItem],
    ) -> Vec<bool> {
        let (heap, kinds) = (layers.heap, layers.kinds());
        let mut is_drawn = vec![false; looks.len()];
        let mut stack = |index: usize, (from, to): (f64, f64), padding: i32, paleness: f32| {
            let mut level = 0_i64;
            let _ = chart.draw_series(layers.bytes(index).into_iter().enumerate().map(|(layer, bytes)| {
                let paleness = if kinds[layer] == Layer::Unattributed { 0.0 } else { paleness };
                let base = (from, level as f64);
                is_drawn[layer] |= bytes > 0;
                level = level.saturating_add(bytes);
                Bar {
                    corners: [base, (to, level as f64)],
                    color: looks[layer].color.mix(context.theme.background, paleness),
                    padding: (padding, 0),
                    least: (0, 0),
                }
            }));
        };
        let half = self.half_column();
        let is_covered = |pair: &[Column]| {
            pair[1].x - pair[0].x <= half && pair.iter().all(|end| end.detailed == Some(end.largest))
        };
        for pair in self.columns.windows(2).filter(|pair| !is_covered(pair)) {
            let lower =
                std::cmp::min_by_key(pair[0].last, pair[1].first, |&index| heap.snapshots[index].total());
            // A narrow gap hides little, and full contrast would turn the graph into stripes.
            let by_width = (0.1 + (pair[1].x - pair[0].x) as f32 / 100.0).min(PALENESS);
            let paleness = if pair.iter().all(|end| end.detailed.is_some()) { by_width } else { PALENESS };
            stack(lower, (pair[0].time, pair[1].time), 0, paleness);
        }
        for column in self.visible().filter(|column| column.detailed != Some(column.largest)) {
            stack(column.largest, (column.time, column.time), 1, PALENESS);
        }
        for column in self.visible() {
            if let Some(index) = column.detailed {
                stack(index, (column.time, column.time), half, 0.0);
            }
        }
        is_drawn
    }

    pub fn draw_marks(
        &self,
        chart: &mut SeriesChart,
        painter: &Painter,
        context: &Context,
        heap: &Snapshots,
        selected: [Option<usize>; 2],
    ) {
        let theme = context.theme;
        let top_of = |index: usize| {
            let column = self.visible().find(|column| (column.first..=column.last).contains(&index))?;
            Some((column.x, self.y(heap.snapshots[index].total())))
        };
        let is_dense = self.visible().count() as i32 > self.plot.rect.width() / 5;
        let [small, large] = if is_dense { [1, 1] } else { [2, self.half_column().max(2)] };
        let _ = chart.draw_series(self.visible().flat_map(|column| {
            let dot = |index: usize, radius: i32, color: Rgb| {
                let top = (column.time, heap.snapshots[index].total() as f64);
                Circle::new(top, radius, RGBColor::from(color).filled())
            };
            let plain = Some(column.largest).filter(|_| column.detailed != Some(column.largest));
            let plain = plain.map(|index| dot(index, small, theme.grey(0.8)));
            plain.into_iter().chain(column.detailed.map(|index| dot(index, large, theme.text)))
        }));
        for (x, y) in selected.into_iter().flatten().filter_map(top_of) {
            let (half, bottom) = (self.half_column() + 2, self.plot.rect.bottom);
            painter.fill(Rect::new(x - half, y, x - half + 1, bottom), theme.text);
            painter.fill(Rect::new(x + half - 1, y, x + half, bottom), theme.text);
            painter.dot((x, y), half + 1, theme.text);
            painter.dot((x, y), half - 1, theme.background);
        }

        let (peak, largest) = (heap.peak(), heap.largest());
        let is_exceeded = heap.snapshots[largest].total() > heap.snapshots[peak].total();
        let marks = [(largest, "True maximum", is_exceeded), (peak, "Peak", true)];
        let mut taken = Rect::default();
        for (index, name, _) in marks.into_iter().filter(|mark| mark.2) {
            let Some((x, y)) = top_of(index) else { continue };
            let label = format!("{name}: {} in all", text::size(heap.snapshots[index].total()));
            let width = painter.width(&label, Font::BOLD) + 8;
            let beside = |left: i32, y: i32| Rect::new(left, y - 22, left + width, y - 6);
            let (right, left) = (x + 7, x - 7 - width);
            let places = [beside(right, y), beside(left, y), beside(left, y + 24), beside(right, y + 24)];
            let is_free = |place: &Rect| {
                let is_apart = place.left > taken.right + 12
                    || place.right < taken.left - 12
                    || place.top >= taken.bottom;
                let hides_peak = top_of(peak).filter(|_| index != peak).is_some_and(|(x, y)| {
                    (place.left - 6..place.right + 6).contains(&x)
                        && place.top < y - 8
                        && place.bottom > y - 17
                });
                is_apart
                    && !hides_peak
                    && place.left >= self.plot.rect.left
                    && place.right <= painter.bounds().right
            };
            let fallback = beside(self.plot.rect.left, y.max(taken.bottom + 22));
            taken = places.into_iter().find(is_free).unwrap_or(fallback);
            painter.polygon(&[(x - 5, y - 17), (x + 5, y - 17), (x, y - 8)], theme.text);
            painter.fill(taken, theme.background);
            painter.text(&label, (taken.left + 4, taken.top + 8), Align::Left, Font::BOLD, theme.text);
        }
    }
}
