//! The lines of one step.

use model::{StringId, add_to, order};

/// Lines whose costs differ by less than one part in this many are taken for the same line.
const SAME_COST: i64 = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub struct SpentAt {
    pub file: StringId,
    pub line: u32,
    pub cost: i64,
    /// The part of the cost that is an estimate.
    pub estimated: i64,
    pub calls: i64,
}

/// Adds a cost to its line. A step has few lines, and the latest is the likeliest.
pub fn add(lines: &mut Vec<SpentAt>, at: SpentAt) {
    match lines.iter_mut().rfind(|it| (it.file, it.line) == (at.file, at.line)) {
        Some(sum) => {
            add_to(&mut sum.cost, at.cost);
            add_to(&mut sum.estimated, at.estimated);
            add_to(&mut sum.calls, at.calls);
        }
        None => lines.extend((at.line != 0).then_some(at)),
    }
}

/// What each line of the costlier run has more than in the other, largest first.
///
/// An edit moves lines. Those above it keep their distance from the function's first line, and those below it from the
/// last. Each line is held against the costlier of these two counterparts, and against any line that costs the same.
pub fn gained(runs: &[Vec<SpentAt>; 2], side: usize) -> Vec<SpentAt> {
    let (ours, theirs) = (&runs[side], &runs[1 - side]);
    let ends = |lines: &[SpentAt], file| {
        let numbers = || lines.iter().filter(|it| it.file == file).map(|it| i64::from(it.line));
        [numbers().min(), numbers().max()].map(Option::unwrap_or_default)
    };
    let gain = |at: &SpentAt| {
        if theirs.is_empty() {
            return Some(*at);
        }
        let (our_ends, their_ends) = (ends(ours, at.file), ends(theirs, at.file));
        let places = [0, 1].map(|end| i64::from(at.line) - our_ends[end] + their_ends[end]);
        let is_counterpart = |it: &&SpentAt| {
            let is_as_costly = it.cost.abs_diff(at.cost) <= (at.cost / SAME_COST).unsigned_abs();
            it.file == at.file && (places.contains(&it.line.into()) || is_as_costly)
        };
        let before = theirs.iter().filter(is_counterpart).map(|it| it.cost).max().unwrap_or(0);
        let cost = at.cost.saturating_sub(before);
        (cost > 0).then_some(SpentAt { cost, estimated: at.estimated.min(cost), ..*at })
    };
    let mut lines: Vec<_> = ours.iter().filter_map(gain).collect();
    order::sort_by(&mut lines, |a, b| order::by_magnitude(a.cost, b.cost).then(a.line.cmp(&b.line)));
    lines
}
