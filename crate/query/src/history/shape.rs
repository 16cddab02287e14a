//! The shape of one history. `docs/findings.md` states the rules.

use model::Snapshot;

use super::swings::falls;
use super::timeline::elapsed;

/// Shares of the program's work: how long a growth may have stood still, and how long a plateau must have.
const LONGEST_REST: f64 = 0.15;
const LEAST_LEVEL: f64 = 0.25;
/// The share of a site's life after which it must be known to have risen.
const LATE: f64 = 0.55;
/// Sizes that differ by less than this share count as one.
const TOLERANCE: f64 = 0.05;
/// What is freed at exit has grown only if it did so over this share of the run, and up to the second.
const FREED_GROWTH: (f64, f64) = (0.5, 0.7);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Growth,
    Spike,
    Plateau,
    Sawtooth,
}

impl Trend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Growth => "growth",
            Self::Spike => "spike",
            Self::Plateau => "plateau",
            Self::Sawtooth => "sawtooth",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub trend: Trend,
    /// The snapshot that shows it best: the last that measures a growth or a plateau, or else the highest.
    pub at: usize,
    /// Where a plateau is reached, or the measurement that a growth's callers are compared with.
    pub since: usize,
    /// Where a growth last rose.
    pub until: usize,
}

/// A history up to the end of the program's work.
pub struct Course<'a> {
    pub snapshots: &'a [Snapshot],
    /// The least and the most that it can hold at each snapshot.
    pub least: &'a [f64],
    pub most: Vec<f64>,
    /// The snapshots that measure it. Never empty.
    pub known: &'a [usize],
    /// For each snapshot, the bytes that have no site.
    pub unattributed: &'a [f64],
    /// For each snapshot, what all sites together have gained since the last that measures them.
    pub gains: &'a [f64],
    /// The share of it that the teardown frees, as far as that shows.
    pub torn_down: f64,
    /// What the teardown frees of sites that it does not show.
    pub unexplained_teardown: f64,
    /// A fall that may have been its own, though it was never seen to shrink.
    pub doubt: f64,
}

impl Course<'_> {
    /// `work` is how much of the program's work is done at each snapshot. `None` where the data cannot tell.
    pub fn shape(&self, work: &[f64]) -> Option<Shape> {
        let end = self.most.len() - 1;
        let highest = *self.known.iter().rev().max_by(|&&a, &&b| self.most[a].total_cmp(&self.most[b]))?;
        let top = Some(self.most[highest]).filter(|&top| top > 0.0)?;
        let at_top = |trend| Some(Shape { trend, at: highest, since: highest, until: highest });
        let emptied = falls(&mut self.most.iter().copied(), top / 2.0).len();
        let is_held = self.most[end] >= top / 2.0;
        let recurs = || self.recurs(top / 2.0);
        // It was still being built near the end, so it is no plateau that the snapshots missed.
        let before_end = work.partition_point(|&done| done < 1.0 - LEAST_LEVEL).min(end);
        let is_seen_late = work[self.known[self.known.len() - 1]] >= 1.0 - LONGEST_REST
            && self.earliest(before_end, &self.most) < self.most[end] * (1.0 - TOLERANCE);
        match self.growth(work) {
            Some(growth) => Some(growth),
            None if emptied >= 2 => at_top(Trend::Sawtooth),
            None if !is_held => at_top(Trend::Spike).filter(|_| !recurs()),
            None => self.plateau(work).or_else(|| {
                at_top(Trend::Spike)
                    .filter(|_| emptied == 0 && is_seen_late && self.torn_down >= 0.5 && !recurs())
            }),
        }
    }

    /// It goes by the floor: the least that the site holds from each snapshot on.
    fn growth(&self, work: &[f64]) -> Option<Shape> {
        // A container briefly holds its old and its new buffer, which is no tooth.
        let most = &self.most;
        let lasting = |index: usize| {
            most[index].min(most[index.saturating_sub(1)].max(most[(index + 1).min(most.len() - 1)]))
        };
        let top = (0..most.len()).map(lasting).fold(0.0, f64::max);
        let troughs = falls(&mut (0..most.len()).map(lasting), top / 4.0);
        if troughs.len() >= 2 || !troughs.is_empty() && self.recurs(top / 4.0) {
            return self.rising_troughs(&falls(&mut most.iter().copied(), top / 4.0), top);
        }
        let mut floor = most.clone();
        (1..floor.len()).rev().for_each(|index| floor[index - 1] = floor[index - 1].min(floor[index]));
        let at = self.known[self.known.len() - 1];
        let known = &self.known[self.known.iter().position(|&index| floor[index] > 0.0)?..];
        let (start, level) = (self.most.iter().position(|&bytes| bytes > 0.0)?.saturating_sub(1), floor[at]);
        let third = |count: f64| {
            let time = work[start] + (work[at] - work[start]) * count / 3.0;
            floor[work.partition_point(|&done| done < time).clamp(start, at)]
        };
        let (middle, last) = (third(2.0) - third(1.0), level - third(2.0));
        let gain = middle + last;
        let rises: Vec<_> = known
            .windows(2)
            .filter(|pair| floor[pair[1]] - floor[pair[0]] > gain / known.len() as f64 / 10.0)
            .collect();
        let &&[before, risen] = rises.last().filter(|_| rises.len() >= 2)? else { return None };
        // A rise that a level measurement follows may have ended anywhere since the one before.
        let stopped = if risen == at { work[at] } else { (work[before] + work[risen]) / 2.0 };
        // A container that doubles rests twice as long each time.
        let longest_rest =
            rises.windows(2).map(|pair| work[pair[1][0]] - work[pair[0][1]]).fold(0.0, f64::max);
        // After the last measurement the heap must rise by more than the other sites alone would make it.
        let (unseen, previous) = (1.0 - work[at], known[known.len() - 2]);
        let own = level - floor[previous];
        let all = (self.snapshots[at].heap as f64 - self.snapshots[previous].heap as f64).max(own);
        let expected = (all - own / 3.0) * unseen / (work[at] - work[previous]).max(1e-9);
        let goes_on = unseen <= LONGEST_REST || own > 0.0 && self.unattributed[floor.len() - 1] >= expected;
        let is_steady = work[at] - stopped <= LONGEST_REST && last >= middle / 2.5 && middle >= last / 8.0;
        let is_stepping = rises.len() >= 3
            && longest_rest > 0.05
            && work[at] - stopped <= longest_rest * 2.2
            && floor[risen] >= floor[before] * 1.3;
        let until =
            (before..=risen).find(|&index| floor[index] >= floor[risen] - gain / 100.0).unwrap_or(risen);
        let ran = |index| elapsed(self.snapshots, index);
        let outlasts_exit = self.torn_down + self.unexplained_teardown / level < 0.25
            || ran(until) - ran(start) >= FREED_GROWTH.0
                && (ran(until) >= FREED_GROWTH.1
                    || risen == at && unseen > 0.0 && ran(floor.len() - 2) >= FREED_GROWTH.1);
        let late = work.partition_point(|&done| done < work[start] + (work[at] - work[start]) * LATE);
        let rises_late = level - self.earliest(late.clamp(start, at), &floor) > gain * TOLERANCE;
        let grows = gain > (level * TOLERANCE).max(self.doubt * 2.0)
            && work[at] - work[start] >= LEAST_LEVEL
            && level * 2.0 >= top
            && (is_steady && rises_late && goes_on || is_stepping)
            && outlasts_exit;
        grows.then_some(Shape { trend: Trend::Growth, at, since: known[known.len() / 3], until })
    }

    /// A site that frees most of each batch grows if it keeps more in each third of its teeth.
    fn rising_troughs(&self, troughs: &[usize], top: f64) -> Option<Shape> {
        let (count, at) = (troughs.len(), self.known[self.known.len() - 1]);
        let lowest = |third: usize| {
            troughs[count * third / 3..count * (third + 1) / 3]
                .iter()
                .map(|&index| self.most[index])
                .reduce(f64::min)
        };
        let [first, middle, last] = [lowest(0)?, lowest(1)?, lowest(2)?];
        // The lowest snapshot of a tooth can be one step above its trough.
        let step = (top - last) * count as f64 / (troughs[count - 1] + 1 - count).max(1) as f64;
        let rises = (middle - first).min(last - middle) >= top * TOLERANCE && last - first > step;
        let since = self.known[self.known.len() / 3];
        (rises && self.most[at] > 0.0 && !self.recurs(top / 4.0)).then_some(Shape {
            trend: Trend::Growth,
            at,
            since,
            until: troughs[count - 1],
        })
    }

    /// Measurements that lie far apart do not say when it rose. This is its size if it had the heap's gains first.
    fn earliest(&self, index: usize, sizes: &[f64]) -> f64 {
        let earlier = self.known.iter().rfind(|&&known| known <= index).map_or(0.0, |&known| sizes[known]);
        let later = self.known.iter().find(|&&known| known >= index).map_or(f64::MAX, |&known| sizes[known]);
        later.min(earlier + self.gains[index])
    }

    /// Swings of its size that no site explains may be its own.
    fn recurs(&self, depth: f64) -> bool {
        falls(&mut self.unattributed[..self.most.len()].iter().copied(), depth).len() >= 2
    }

    fn plateau(&self, work: &[f64]) -> Option<Shape> {
        let (at, end) = (self.known[self.known.len() - 1], self.most.len() - 1);
        let level = self.most[at];
        let is_level = |index: usize| (self.most[index] - level).abs() <= level * TOLERANCE;
        let measured = self.known.iter().rev().take_while(|&&index| is_level(index)).count();
        let first = self.known[self.known.len() - measured];
        // After its last measurement, only a total that stays shows that the site does.
        let stays = |&index: &usize| is_level(index) && self.unattributed[index] <= level * TOLERANCE;
        let last = (at..=end).take_while(stays).last().unwrap_or(at);
        let falls =
            self.known.windows(2).filter(|pair| self.most[pair[1]] < self.most[pair[0]] * 0.85).count();
        let swings = falls > 1 || falls > 0 && self.recurs(level / 4.0);
        if self.most[end] > level * (1.0 + TOLERANCE) || swings {
            return None;
        }
        let since = (0..=first).rev().take_while(|&index| index == first || is_level(index)).last()?;
        let is_held =
            self.least[end] >= level / 2.0 || self.torn_down == 0.0 && work[at] >= 1.0 - LONGEST_REST;
        (level > 0.0 && is_held && work[last] - work[since] >= LEAST_LEVEL).then_some(Shape {
            trend: Trend::Plateau,
            at,
            since,
            until: last,
        })
    }
}
