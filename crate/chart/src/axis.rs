//! Axes whose ticks are round numbers in real units: 5 MiB, not 5,000,000.

use std::ops::Range;

use model::Measure;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;
use report::text::Scale;

use crate::painter::text_style;
use crate::{Align, Font, Painter, Rect, Theme};

/// Room for the labels under a plot.
pub const LABEL_HEIGHT: i32 = 22;

#[derive(Clone, Debug)]
pub struct Axis {
    pub range: Range<f64>,
    scale: Scale,
    decimals: u8,
    ticks: Vec<f64>,
}

impl Axis {
    pub fn new(range: Range<f64>, measure: Measure, most_ticks: i32) -> Self {
        let range = range.start..range.end.max(range.start + 1.0);
        let scale = Scale::suiting(measure, range.start.abs().max(range.end.abs()));
        // Stored values are whole, so a finer step would label values that cannot occur.
        let rough = ((range.end - range.start) / f64::from(most_ticks.max(1))).max(1.0) / scale.divisor;
        let decade = 10_f64.powi(rough.log10().floor() as i32);
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= rough).unwrap_or(10.0) * decade;
        let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 15.0) as u8;
        let step = step * scale.divisor;
        let first = (range.start / step).ceil();
        let ticks = (0..=most_ticks.max(1)).map(|index| (first + f64::from(index)) * step);
        Self { ticks: ticks.filter(|tick| *tick <= range.end).collect(), range, scale, decimals }
    }

    /// For a chart that labels this direction itself.
    pub fn blank() -> Self {
        Self { ticks: Vec::new(), ..Self::new(0.0..1.0, Measure::default(), 1) }
    }

    /// A horizontal axis with as many ticks as have room for their labels.
    pub fn across(range: Range<f64>, measure: Measure, width: i32, painter: &Painter) -> Self {
        let dense = Self::new(range.clone(), measure, width / 70);
        Self::new(range, measure, width / (dense.widest_label(painter) + 30).max(70))
    }

    pub fn widest_label(&self, painter: &Painter) -> i32 {
        self.ticks.iter().map(|tick| painter.width(&self.format_ext(tick), Font::SMALL)).max().unwrap_or(0)
    }

    /// Each tick's place and text.
    pub fn labels(&self, plot: Rect) -> impl Iterator<Item = (i32, String)> {
        self.ticks.iter().map(move |tick| (self.x(*tick, plot), self.format_ext(tick)))
    }

    /// For a plot without margins: each label stands right of its tick, where it has room.
    pub fn draw_above(&self, plot: Rect, painter: &Painter, theme: &Theme) {
        for (x, label) in self.labels(plot) {
            painter.fill(Rect::new(x, plot.top - 14, x + 1, plot.top), theme.grey(0.4));
            if x + 4 + painter.width(&label, Font::SMALL) <= plot.right {
                painter.text(&label, (x + 4, plot.top - 8), Align::Left, Font::SMALL, theme.muted);
            }
        }
    }

    pub fn x(&self, value: f64, plot: Rect) -> i32 {
        self.map(&value, (plot.left, plot.right))
    }

    pub fn y(&self, value: f64, plot: Rect) -> i32 {
        self.map(&value, (plot.bottom, plot.top))
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        // Far outside the plot is as good as any distance, and keeps pixel sums from overflowing.
        let share = ((value - self.range.start) / (self.range.end - self.range.start)).clamp(-100.0, 100.0);
        from + (f64::from(to - from) * share).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        if *value == 0.0 { "0".to_owned() } else { self.scale.format(*value, self.decimals) }
    }
}

/// Draws the labels left of and under `plot`, and its horizontal grid.
pub fn draw_axes(painter: &Painter, plot: Rect, x: &Axis, y: &Axis, theme: &Theme) {
    let bounds = painter.bounds();
    // plotters counts the last pixel as inside, so its plot is one larger.
    let built = ChartBuilder::on(&painter.area)
        .margin_top(plot.top)
        .margin_right(bounds.right - plot.right - 1)
        .y_label_area_size(plot.left)
        .x_label_area_size(bounds.bottom - plot.bottom - 1)
        .build_cartesian_2d(x.clone(), y.clone());
    if let Ok(mut chart) = built {
        let _ = chart
            .configure_mesh()
            .disable_x_mesh()
            .bold_line_style(RGBColor::from(theme.grid()))
            .axis_style(TRANSPARENT)
            .set_all_tick_mark_size(3)
            .label_style(text_style(Font::SMALL, theme.muted))
            .draw();
    }
    for &tick in &x.ticks {
        let at = x.x(tick, plot);
        painter.line(&[(at, plot.bottom), (at, plot.bottom + 3)], theme.grey(0.5), 1);
    }
    painter.line(&[(plot.left, plot.bottom), (plot.right, plot.bottom)], theme.grey(0.5), 1);
}
