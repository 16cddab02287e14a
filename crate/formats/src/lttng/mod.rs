//! LTTng's function entry and exit events as babeltrace2 prints them, and the `nm` listing that names them.

mod clock;
mod event;
pub mod listing;
mod naming;
mod reader;

use crate::common::{Format, Match};
use crate::input::Lines;

pub const FORMAT: Format = Format::new::<reader::Reader>("lttng", "LTTng (babeltrace2)", detect);

/// After this many lines of other text, a file is no listing.
const PATIENCE: usize = 30;

/// A listing is no profile, but the files that are opened together must be of one format.
fn detect(head: &[u8]) -> Match {
    let (mut symbols, mut others, mut has_code) = (0, 0, false);
    for line in Lines::new(head).map(|line| line.text).filter(|text| !text.is_empty()) {
        if event::Event::parse(line).is_some_and(|event| event.name.starts_with(b"lttng_")) {
            return Match::Certain;
        } else if others > symbols + PATIENCE {
            continue;
        }
        match listing::Row::parse(line) {
            Some(row) => (symbols, has_code) = (symbols + 1, has_code || row.is_code()),
            None => others += usize::from(!listing::is_remark(line)),
        }
    }
    // Sorted by name, a long listing may start with nothing but data.
    Match::certain_if((has_code || symbols > 100) && symbols > 2 * others)
}
