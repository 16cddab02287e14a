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

fn place_of(lines: &[SpentAt], file: StringId, line: i64) -> Result<usize, usize> {
    lines.binary_search_by_key(&(file.index(), line), |it| (it.file.index(), it.line.into()))
}

/// Adds a cost to its line, and keeps the lines in their order.
pub fn add(lines: &mut Vec<SpentAt>, at: SpentAt) {
    match place_of(lines, at.file, at.line.into()) {
        Ok(index) => {
            let sum = &mut lines[index];
            add_to(&mut sum.cost, at.cost);
            add_to(&mut sum.estimated, at.estimated);
            add_to(&mut sum.calls, at.calls);
        }
        Err(index) if at.line != 0 => lines.insert(index, at),
        Err(_) => {}
    }
}

/// What each line of the costlier run has more than in the other, largest first.
///
/// Both are as [`add`] leaves them. An edit moves lines. Those above it keep their distance from the function's first line, and those below it from the
/// last. Each line is held against the costlier of these two counterparts, and against any line that costs the same.
pub fn gained(runs: &[Vec<SpentAt>; 2], side: usize) -> Vec<SpentAt> {
    let (ours, theirs) = (&runs[side], &runs[1 - side]);
    let ends = |lines: &[SpentAt], file| {
        let [start, end] = [0, i64::MAX].map(|line| place_of(lines, file, line).unwrap_or_else(|at| at));
        [lines[start..end].first(), lines[start..end].last()].map(|it| it.map_or(0, |it| i64::from(it.line)))
    };
    let mut costs: Vec<_> = theirs.iter().map(|it| (it.file.index(), it.cost)).collect();
    order::sort_by(&mut costs, Ord::cmp);
    let gain = |at: &SpentAt| {
        if theirs.is_empty() {
            return Some(*at);
        }
        let (our_ends, their_ends) = (ends(ours, at.file), ends(theirs, at.file));
        let places =
            [0, 1].map(|end| place_of(theirs, at.file, i64::from(at.line) - our_ends[end] + their_ends[end]));
        let [least, most] =
            [-1, 1].map(|sign| (at.file.index(), at.cost.saturating_add(sign * (at.cost / SAME_COST).abs())));
        let as_costly = costs[..costs.partition_point(|&it| it <= most)].last().filter(|&&it| it >= least);
        let counterparts = places.into_iter().flatten().map(|index| theirs[index].cost);
        let before = counterparts.chain(as_costly.map(|it| it.1)).max().unwrap_or(0);
        let cost = at.cost.saturating_sub(before);
        (cost > 0).then_some(SpentAt { cost, estimated: at.estimated.min(cost), ..*at })
    };
    let mut lines: Vec<_> = ours.iter().filter_map(gain).collect();
    order::sort_by(&mut lines, |a, b| order::by_magnitude(a.cost, b.cost).then(a.line.cmp(&b.line)));
    lines
}
