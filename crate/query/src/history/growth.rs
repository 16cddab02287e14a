//! Whether a site keeps growing.

use super::course::{Course, Episode, HeapShape, LEAST_LEVEL, LONGEST_REST, TOLERANCE};
use super::swings::falls;
use super::timeline::elapsed;

/// The share of a site's life after which it must be known to have risen.
const LATE: f64 = 0.55;
/// A site that is freed at exit counts as growing only if it rose for the first share of the run, and until the second.
const FREED_GROWTH: (f64, f64) = (0.5, 0.7);

impl Course<'_> {
    /// A growth is a rise of the site's floor, which is the least that the site holds from each snapshot on.
    pub fn growth(&self, work: &[f64]) -> Option<Episode> {
        // A growing container briefly holds its old and its new buffer. That short peak is not a sawtooth.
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
        // If snapshots 10, 20 and 30 measure 1, 5 and 5 MB, the site stopped rising somewhere between 10 and 20.
        let stopped = if risen == at { work[at] } else { (work[before] + work[risen]) / 2.0 };
        // A container that doubles its buffer waits twice as long before each rise, so a long wait is no end of growth.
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
        grows.then_some(Episode { shape: HeapShape::Growth, at, since: known[known.len() / 3], until })
    }

    /// A site that frees most of each batch grows if it keeps more in each third of its teeth.
    fn rising_troughs(&self, troughs: &[usize], top: f64) -> Option<Episode> {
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
        (rises && self.most[at] > 0.0 && !self.recurs(top / 4.0)).then_some(Episode {
            shape: HeapShape::Growth,
            at,
            since,
            until: troughs[count - 1],
        })
    }
}
