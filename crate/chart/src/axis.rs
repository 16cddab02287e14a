//! Axes whose ticks are round numbers in real units: 5 MiB, not 5,000,000.

use std::ops::Range;

use model::Measure;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::Ranged;
use report::text::Scale;

use crate::{Align, Font, Painter, Rect, Theme};

/// Room for the labels under a plot.
pub const LABEL_HEIGHT: i32 = 22;

#[derive(Clone, Debug)]
pub struct Axis {
    pub range: Range<f64>,
    /// Each with its label.
    pub ticks: Vec<(f64, String)>,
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
        let label = |tick: f64| if tick == 0.0 { "0".to_owned() } else { scale.format(tick, decimals) };
        let ticks = ticks.filter(|tick| *tick <= range.end).map(|tick| (tick, label(tick))).collect();
        Self { range, ticks }
    }

    /// Its range and its ticks are powers of ten.
    pub fn logarithmic(range: Range<f64>, measure: Measure, most_ticks: i32) -> Self {
        let decades = range.end - range.start;
        let factors: &[f64] = if decades * 3.0 <= f64::from(most_ticks) { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let tick = |(power, factor): (i32, f64)| {
            // A thousand bytes are 1 KiB on this axis.
            let scale = Scale::suiting(measure, 10_f64.powi(power) * 2.0);
            let round = factor * 10_f64.powf((10_f64.powi(power) / scale.divisor).log10().round());
            ((round * scale.divisor).log10(), scale.format(round * scale.divisor, 0))
        };
        let powers = (0..19).step_by((decades / f64::from(most_ticks)).ceil().max(1.0) as usize);
        let ticks = powers.flat_map(|power| factors.iter().map(move |&factor| (power, factor))).map(tick);
        Self { ticks: ticks.filter(|tick| range.contains(&tick.0)).collect(), range }
    }

    /// A horizontal axis with as many ticks as have room for their labels.
    pub fn across(range: Range<f64>, measure: Measure, width: i32, painter: &Painter) -> Self {
        let dense = Self::new(range.clone(), measure, width / 70);
        Self::new(range, measure, width / (dense.widest_label(painter) + 30).max(70))
    }

    pub fn widest_label(&self, painter: &Painter) -> i32 {
        self.ticks.iter().map(|(_, label)| painter.width(label, Font::SMALL)).max().unwrap_or(0)
    }

    /// For a plot without margins: each label stands right of its tick, where it has room.
    pub fn draw_above(&self, plot: Rect, painter: &Painter, theme: &Theme) {
        for (tick, label) in &self.ticks {
            let x = self.x(*tick, plot);
            painter.fill(Rect::new(x, plot.top - 14, x + 1, plot.top), theme.grey(0.4));
            if x + 4 + painter.width(label, Font::SMALL) <= plot.right {
                painter.text(label, (x + 4, plot.top - 8), Align::Left, Font::SMALL, theme.muted);
            }
        }
    }

    pub fn x(&self, value: f64, plot: Rect) -> i32 {
        self.map(&value, (plot.left, plot.right - 1))
    }
}

/// The least range that holds zero and these values.
pub fn extent(values: impl Iterator<Item = i64>) -> Range<f64> {
    let (least, most) = values.fold((0, 0), |(least, most), value| (value.min(least), value.max(most)));
    least as f64..most as f64
}

/// The part of `whole` that a zoom shows.
pub fn zoomed(zoom: Option<(f64, f64)>, whole: (f64, f64)) -> (f64, f64) {
    let clipped = zoom.map(|(from, to)| (from.max(whole.0), to.min(whole.1)));
    clipped.filter(|(from, to)| from < to).unwrap_or(whole)
}

/// plotters passes the first and the last pixel, but values lie on the edges between pixels.
fn edges((first, last): (i32, i32)) -> (i32, i32) {
    if first <= last { (first, last + 1) } else { (first + 1, last) }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let (from, to) = edges(pixels);
        // Far outside the plot is as good as any distance, and keeps pixel sums from overflowing.
        let share = ((value - self.range.start) / (self.range.end - self.range.start)).clamp(-100.0, 100.0);
        from + (f64::from(to - from) * share).round() as i32
    }

    fn axis_pixel_range(&self, pixels: (i32, i32)) -> Range<i32> {
        let (from, to) = edges(pixels);
        from.min(to)..from.max(to)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().filter(|_| !hint.weight().allow_light_points()).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
