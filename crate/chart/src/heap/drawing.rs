//! Paints the layers, and the marks over them.

use model::{Snapshots, Unit};
use report::text;

use super::layers::{Layer, Layers};
use super::layout::{Column, Layout};
use crate::{Align, Context, Font, LegendItem, Painter, Rect};

/// How far an estimate's colour fades towards the background.
const PALENESS: f32 = 0.5;

impl Layout {
    /// Says for each layer whether it has any bytes.
    pub fn draw_layers(
        &self,
        painter: &Painter,
        context: &Context,
        heap: &Snapshots,
        layers: &Layers,
        looks: &[LegendItem],
    ) -> Vec<bool> {
        let kinds = layers.kinds();
        let mut is_drawn = vec![false; looks.len()];
        let mut stack = |index: usize, left: i32, right: i32, paleness: f32| {
            let mut level = 0_i64;
            for (layer, bytes) in layers.bytes(index).into_iter().enumerate() {
                let rect = Rect::new(left, self.y(level.saturating_add(bytes)), right, self.y(level));
                let paleness = if kinds[layer] == Layer::Unattributed { 0.0 } else { paleness };
                painter.fill(rect, looks[layer].color.mix(context.theme.background, paleness));
                is_drawn[layer] |= bytes > 0;
                level = level.saturating_add(bytes);
            }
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
            stack(lower, pair[0].x.max(self.plot.left), pair[1].x.min(self.plot.right), paleness);
        }
        for column in self.visible().filter(|column| column.detailed != Some(column.largest)) {
            stack(column.largest, column.x - 1, column.x + 1, PALENESS);
        }
        for column in self.visible() {
            if let Some(index) = column.detailed {
                stack(index, column.x - half, column.x + half, 0.0);
            }
        }
        is_drawn
    }

    pub fn draw_marks(
        &self,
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
        let is_dense = self.visible().count() as i32 > self.plot.width() / 5;
        for column in self.visible() {
            let top = |index: usize| (column.x, self.y(heap.snapshots[index].total()));
            if column.detailed != Some(column.largest) {
                painter.dot(top(column.largest), if is_dense { 1 } else { 2 }, theme.grey(0.8));
            }
            if let Some(index) = column.detailed {
                painter.dot(top(index), if is_dense { 1 } else { self.half_column().max(2) }, theme.text);
            }
        }
        for (x, y) in selected.into_iter().flatten().filter_map(top_of) {
            let (half, bottom) = (self.half_column() + 2, self.plot.bottom);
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
            let label = format!(
                "{name}: {} in all",
                text::readable(heap.snapshots[index].total(), Unit::Bytes.into())
            );
            let width = painter.width(&label, Font::BOLD) + 8;
            let beside = |left: i32, y: i32| Rect::new(left, y - 22, left + width, y - 6);
            let places = [
                beside(x + 7, y),
                beside(x - 7 - width, y),
                beside(x - 7 - width, y + 24),
                beside(x + 7, y + 24),
            ];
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
                    && place.left >= self.plot.left
                    && place.right <= painter.bounds().right
            };
            taken =
                places.into_iter().find(is_free).unwrap_or(beside(self.plot.left, y.max(taken.bottom + 22)));
            painter.polygon(&[(x - 5, y - 17), (x + 5, y - 17), (x, y - 8)], theme.text);
            painter.fill(taken, theme.background);
            painter.text(&label, (taken.left + 4, taken.top + 8), Align::Left, Font::BOLD, theme.text);
        }
    }
}
