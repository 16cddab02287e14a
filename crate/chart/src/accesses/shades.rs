//! The colour of an access count.

use report::text;

use crate::{LegendItem, Palette, Rgb, Theme};

/// Slots of the palette.
const BLUE: usize = 0;
const ORANGE: usize = 1;
const WINE: usize = 7;

/// A log scale from 1 to the largest count.
pub struct Shades<'a> {
    counts: &'a [Option<i64>],
    largest: i64,
    theme: &'a Theme,
}

impl<'a> Shades<'a> {
    pub fn new(counts: &'a [Option<i64>], theme: &'a Theme) -> Self {
        Self { counts, largest: counts.iter().flatten().copied().max().unwrap_or(0), theme }
    }

    /// `None` is a saturated count.
    pub fn color(&self, count: Option<i64>) -> Rgb {
        let (theme, hue) = (self.theme, |slot| Palette::nth(slot, self.theme));
        match count {
            None => hue(WINE),
            Some(0) => theme.background.mix(hue(ORANGE), 0.45),
            Some(count) => {
                let scale = (self.largest as f64).log10();
                let level = if self.largest > 1 { (count as f64).log10() / scale } else { 1.0 };
                theme.background.mix(hue(BLUE).mix(theme.text, 0.15), 0.15 + 0.85 * level as f32)
            }
        }
    }

    pub fn legend(&self) -> Vec<LegendItem> {
        let item = |count, words: &str| LegendItem::plain(words, self.color(count));
        let mut items = Vec::new();
        if self.counts.contains(&Some(0)) {
            items.push(item(Some(0), "Never accessed"));
        }
        let mut steps = vec![1, self.largest.isqrt(), self.largest];
        steps.dedup();
        for count in steps.into_iter().filter(|_| self.largest > 0) {
            let plural = if count == 1 { "" } else { "es" };
            items.push(item(Some(count), &format!("{} access{plural}", text::grouped(count))));
        }
        if self.counts.contains(&None) {
            items.push(item(None, "∞: 65,535 or more"));
        }
        items
    }
}
