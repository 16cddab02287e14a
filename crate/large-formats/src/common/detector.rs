//! Asks the formats what a text is.

use super::{Format, Layout, Match};

/// Chooses among these formats. Of two that are equally sure, the earlier one wins.
#[derive(Clone, Copy)]
pub struct Detector(pub &'static [Format]);

#[derive(Clone, Copy)]
pub struct Verdict {
    pub certainty: Match,
    pub format: Option<&'static Format>,
}

impl Detector {
    pub fn judge(self, head: &[u8]) -> Verdict {
        let mut best = Verdict { certainty: Match::No, format: None };
        for format in self.0 {
            let certainty = (format.detect)(head);
            if certainty > best.certainty {
                best = Verdict { certainty, format: Some(format) };
            }
            if certainty == Match::Certain {
                break;
            }
        }
        best
    }
}

impl Verdict {
    pub fn is_same_format(self, other: Self) -> bool {
        self.format.map(|format| format.name) == other.format.map(|format| format.name)
    }

    pub fn has_mark(self) -> bool {
        self.certainty == Match::Certain && !self.is(Layout::Unmarked)
    }

    pub fn is(self, layout: Layout) -> bool {
        self.format.is_some_and(|format| format.layout == layout)
    }
}
