//! What cache lines, and those who access them, are called.

use model::{Count, FrameId};
use query::contention::lines::Line;
use query::contention::{Accesses, Tally};

use crate::findings::words::{clipped, name};
use crate::text::grouped;

/// "≈ 12,400"
pub fn count_text(tally: &Tally, count: Count) -> String {
    format!("{}{}", if tally.is_estimated(count) { "≈ " } else { "" }, grouped(tally.counts[count]))
}

pub fn frame_name(accesses: &Accesses, frame: FrameId) -> String {
    name(accesses.symbols.frame(frame).function, accesses.symbols)
}

pub fn thread_name(accesses: &Accesses, frame: FrameId) -> String {
    clipped(accesses.symbols.name(accesses.symbols.frame(frame).function))
}

pub fn line_name(line: &Line, accesses: &Accesses) -> String {
    match accesses.symbols.text(line.pid) {
        pid if pid.is_empty() || line.namesake == 0 => line.id(),
        pid => format!("{} (pid {})", line.id(), clipped(pid)),
    }
}
