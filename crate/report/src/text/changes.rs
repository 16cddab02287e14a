//! Changes between two runs, in words.

use model::{Bucket, Measure};
use query::compare::{Change, HistogramPair, Relative, Status};
use query::history::Bounds;

use super::numbers::{bucket_range, percent, readable};

pub trait ChangeText {
    /// "+1.50 MiB, +12.0%", or "no change".
    fn summary(self, measure: Measure) -> String;
    /// "12 → 15 (+3, +25.0%)".
    fn phrase(self, measure: Measure) -> String;
}

impl ChangeText for Change {
    fn summary(self, measure: Measure) -> String {
        match self.relative(Status::Both) {
            Relative::Ratio(0, _) => "no change".to_owned(),
            Relative::FromZero => signed(self.delta(), measure),
            relative => format!("{}, {}", signed(self.delta(), measure), relative_text(relative)),
        }
    }

    fn phrase(self, measure: Measure) -> String {
        let after = readable(self.after, measure);
        match self.delta() {
            0 => format!("{after} (no change)"),
            _ => format!("{} → {after} ({})", readable(self.before, measure), self.summary(measure)),
        }
    }
}

pub fn signed(value: i64, measure: Measure) -> String {
    format!("{}{}", if value > 0 { "+" } else { "" }, readable(value, measure))
}

/// A change's bounds, the one nearer to zero first. Only one if they read the same.
pub fn change_range(Bounds { least, most }: Bounds, measure: Measure) -> Vec<String> {
    let mut ends =
        Vec::from(if most < 0 { [most, least] } else { [least, most] }.map(|it| signed(it, measure)));
    ends.dedup();
    ends
}

pub fn relative_text(relative: Relative) -> String {
    match relative {
        Relative::Unknown => String::new(),
        Relative::Ratio(0, _) => "0%".to_owned(),
        Relative::Ratio(change, before) => {
            let size = percent(change.saturating_abs(), before).unwrap_or_default();
            let sign = if change > 0 { '+' } else { '-' };
            if size.starts_with(['<', '>']) { format!("{sign} {size}") } else { format!("{sign}{size}") }
        }
        Relative::FromZero => "from 0".to_owned(),
        Relative::New => "new".to_owned(),
        Relative::Gone => "gone".to_owned(),
    }
}

/// "8–15 → 16–31", or one range if it stayed.
pub fn percentile_text(pair: HistogramPair, percent: u8) -> String {
    let range = |bucket: Option<Bucket>| bucket.as_ref().map_or("–".to_owned(), bucket_range);
    let [before, after] = pair.percentile(percent).map(range);
    if before == after { after } else { format!("{before} → {after}") }
}
