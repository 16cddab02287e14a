//! Paints the layers, and the marks over them.

use plotters::prelude::{Color, PathElement, Polygon};
use report::text;

use super::layers::Layers;
use super::layout::Layout;
use crate::plot::SeriesChart;
use crate::{Align, Font, Painter, Rect, Rgb, Theme};

impl Layout {
    /// Whether a layer is thick enough to be seen. Pixels do not decide, since the legend takes its room from the plot.
    pub fn shows(&self, layer: usize) -> bool {
        let bytes = |levels: &[f64]| levels[layer] - layer.checked_sub(1).map_or(0.0, |below| levels[below]);
        self.corners.iter().any(|corner| bytes(&corner.levels) > self.tallest / 200.0)
    }

    pub fn draw_layers(&self, chart: &mut SeriesChart, colors: &[Rgb], outline: Rgb) {
        let top = |layer: usize| self.corners.iter().map(move |corner| (corner.time, corner.levels[layer]));
        let ends = [self.corners.last(), self.corners.first()]
            .into_iter()
            .flatten()
            .map(|corner| (corner.time, 0.0));
        // Each fills down to the axis and is painted over by the next, so that no seam shows between them.
        let layers = (0..colors.len()).rev();
        let _ = chart.draw_series(layers.map(|layer| {
            Polygon::new(top(layer).chain(ends.clone()).collect::<Vec<_>>(), colors[layer].filled())
        }));
        let heap: Vec<_> = top(colors.len() - 2).collect();
        let _ = chart.draw_series([PathElement::new(heap, outline.stroke_width(1))]);
    }

    pub fn draw_marks(&self, painter: &Painter, theme: &Theme, layers: &Layers, marked: [Option<usize>; 2]) {
        let rect = self.plot.rect;
        for column in self.columns.iter().filter(|column| column.detailed.is_some()) {
            painter
                .fill(Rect::new(column.x - 1, rect.bottom + 1, column.x + 1, rect.bottom + 6), theme.accent);
        }
        let top_of = |index: usize| Some((self.column_of(index)?.x, self.plot.y(layers.total(index))));
        for (x, y) in marked.into_iter().flatten().filter_map(top_of) {
            painter.fill(Rect::new(x, y, x + 1, rect.bottom + 6), theme.text);
            painter.dot((x, y), 4, theme.text);
            painter.dot((x, y), 2, theme.background);
        }
        let peak = layers.peak();
        let Some((x, y)) = top_of(peak).filter(|_| layers.total(peak) > 0.0) else { return };
        let label = format!("Peak {}", text::size(layers.total(peak).round() as i64));
        let width = painter.width(&label, Font::BOLD);
        let left = (x - width / 2).min(painter.bounds().right - width - 4).max(rect.left + 2);
        painter.dot((x, y), 2, theme.text);
        painter.text(&label, (left, (y - 12).max(8)), Align::Left, Font::BOLD, theme.text);
    }
}
