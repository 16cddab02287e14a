//! Tells steps and slow creep in a trend from its noise.

use model::order;

use super::{Series, SeriesRow};
use crate::compare::Change;

/// A total must change by this part of itself.
const LEAST_CHANGE: f64 = 0.05;
/// A step is this many times the usual change between two runs, and a creep's sum `CREEP` times.
const STEP: f64 = 5.0;
const CREEP: f64 = 3.0;
/// Fewer changes tell nothing of what is usual, and make no creep.
const LEAST_CHANGES: usize = 4;
/// A function is named as the cause if it has this part of the change.
const LEAST_CAUSE: f64 = 0.3;

pub struct Movement {
    /// Places in the trend's runs.
    pub from: usize,
    pub to: usize,
    /// It took several runs, none of which is a step.
    pub is_creep: bool,
    pub total: Change,
}

fn relative(from: i64, to: i64) -> f64 {
    (to as f64 - from as f64) / from.unsigned_abs().max(1) as f64
}

/// Rises first, each kind by its size.
pub fn movements(series: &Series) -> Vec<Movement> {
    let totals = series.totals();
    let changes: Vec<_> = totals.windows(2).map(|pair| relative(pair[0].1, pair[1].1)).collect();
    let mut sizes: Vec<_> = changes.iter().map(|change| change.abs()).collect();
    order::sort_by(&mut sizes, f64::total_cmp);
    let usual = if sizes.len() < LEAST_CHANGES { 0.0 } else { sizes[(sizes.len() - 1) / 2] };
    let (mut found, mut start) = (Vec::new(), 0);
    for at in 0..=changes.len() {
        let is_step = changes.get(at).map(|change| change.abs() >= LEAST_CHANGE.max(usual * STEP));
        if is_step == Some(false) {
            continue;
        }
        let creep = creep(&totals[start..totals.len().min(at + 1)], usual);
        found.extend(creep.map(|ends| Movement::new(ends, true)));
        found.extend(is_step.map(|_| Movement::new([totals[at], totals[at + 1]], false)));
        start = at + 1;
    }
    let rank = |it: &Movement| (it.total.delta() > 0, it.total.delta().unsigned_abs());
    order::sort_by(&mut found, |a, b| rank(b).cmp(&rank(a)));
    found
}

/// Between the lowest and the highest of these runs, if four of five changes go that way and none is half of it.
fn creep(totals: &[(usize, i64)], usual: f64) -> Option<[(usize, i64); 2]> {
    let (least, most) = (totals.iter().map(|it| it.1).min()?, totals.iter().map(|it| it.1).max()?);
    let places = [least, most].map(|total| totals.iter().position(|it| it.1 == total).unwrap_or(0));
    let (first, last) = (places[0].min(places[1]), places[0].max(places[1]));
    let first = totals[..last].iter().rposition(|it| it.1 == totals[first].1).unwrap_or(first);
    let whole = totals[last].1 as f64 - totals[first].1 as f64;
    let parts = totals[first..=last].windows(2).map(|pair| (pair[1].1 as f64 - pair[0].1 as f64) / whole);
    let (along, against) =
        (parts.clone().filter(|&it| it > 0.0).count(), parts.clone().filter(|&it| it < 0.0).count());
    let is_large = relative(totals[first].1, totals[last].1).abs() >= LEAST_CHANGE.max(usual * CREEP);
    let is_steady = along >= LEAST_CHANGES.max(against * 4) && parts.into_iter().all(|part| part < 0.5);
    (is_large && is_steady).then_some([totals[first], totals[last]])
}

impl Movement {
    fn new([(from, before), (to, after)]: [(usize, i64); 2], is_creep: bool) -> Self {
        Self { from, to, is_creep, total: Change { before, after } }
    }

    /// The user's function whose cost, with that of its libraries, changed most that way.
    pub fn cause<'a>(&self, series: &'a Series) -> Option<(&'a SeriesRow, Change)> {
        let share = |change: Change| change.delta() as f64 / self.total.delta() as f64;
        let change = |row: &SeriesRow| Change::from([self.from, self.to].map(|run| row.cost_in(run, true)));
        let changes =
            series.rows.iter().filter(|row| !row.function.is_placeholder()).map(|row| (row, change(row)));
        changes.max_by(|a, b| share(a.1).total_cmp(&share(b.1))).filter(|it| share(it.1) >= LEAST_CAUSE)
    }
}
