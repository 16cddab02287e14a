//! The colours of all charts of two runs. Orange against blue stays apart for every kind of colour vision.

use model::Measure;
use query::compare::Change;
use report::text;
use report::text::ChangeText;

use crate::{LegendItem, Palette, Rgb, Theme, TipLine};

pub const RUN_NAMES: [&str; 2] = ["before", "after"];

pub fn run_colors(theme: &Theme) -> [Rgb; 2] {
    [theme.grey(0.6), Palette::nth(8, theme)]
}

pub fn change_color(delta: i64, theme: &Theme) -> Rgb {
    Palette::nth(if delta > 0 { 5 } else { 0 }, theme)
}

pub fn run_legend(theme: &Theme) -> Vec<LegendItem> {
    [0, 1].map(|side| LegendItem::plain(RUN_NAMES[side], run_colors(theme)[side])).into()
}

pub fn tip_lines(change: Change, measure: Measure, mark: &str) -> Vec<TipLine> {
    vec![
        TipLine::new("Before", format!("{mark}{}", text::exact(change.before, measure))),
        TipLine::new("After", format!("{mark}{}", text::exact(change.after, measure))),
        TipLine { strong: true, ..TipLine::new("Change", format!("{mark}{}", change.summary(measure))) },
    ]
}
