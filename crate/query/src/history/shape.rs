//! The shape of one history. `docs/findings.md` states the rules.

use super::course::{Course, Episode, HeapShape, LEAST_LEVEL, LONGEST_REST, TOLERANCE};
use super::swings::falls;

impl Course<'_> {
    /// `work` is how much of the program's work is done at each snapshot. `None` where the data cannot tell.
    pub fn shape(&self, work: &[f64]) -> Option<Episode> {
        let end = self.most.len() - 1;
        let highest = *self.known.iter().rev().max_by(|&&a, &&b| self.most[a].total_cmp(&self.most[b]))?;
        let top = Some(self.most[highest]).filter(|&top| top > 0.0)?;
        let at_top = |shape| Some(Episode { shape, at: highest, since: highest, until: highest });
        let emptied = falls(&mut self.most.iter().copied(), top / 2.0).len();
        let is_held = self.most[end] >= top / 2.0;
        let recurs = || self.recurs(top / 2.0);
        // A site that was still rising shortly before the end cannot have had a plateau between two snapshots.
        let before_end = work.partition_point(|&done| done < 1.0 - LEAST_LEVEL).min(end);
        let is_seen_late = work[self.known[self.known.len() - 1]] >= 1.0 - LONGEST_REST
            && self.earliest(before_end, &self.most) < self.most[end] * (1.0 - TOLERANCE);
        match self.growth(work) {
            Some(growth) => Some(growth),
            None if emptied >= 2 => at_top(HeapShape::Sawtooth),
            None if !is_held => at_top(HeapShape::Spike).filter(|_| !recurs()),
            None => self.plateau(work).or_else(|| {
                at_top(HeapShape::Spike)
                    .filter(|_| emptied == 0 && is_seen_late && self.torn_down >= 0.5 && !recurs())
            }),
        }
    }

    fn plateau(&self, work: &[f64]) -> Option<Episode> {
        let (at, end) = (self.known[self.known.len() - 1], self.most.len() - 1);
        let level = self.most[at];
        let is_level = |index: usize| (self.most[index] - level).abs() <= level * TOLERANCE;
        let measured = self.known.iter().rev().take_while(|&&index| is_level(index)).count();
        let first = self.known[self.known.len() - measured];
        // After the last detailed snapshot, a site is known to stay level only while the total does.
        let stays = |&index: &usize| is_level(index) && self.unattributed[index] <= level * TOLERANCE;
        let last = (at..=end).take_while(stays).last().unwrap_or(at);
        let has_fallen = self.known.windows(2).any(|pair| self.most[pair[1]] < self.most[pair[0]] * 0.85);
        let swings = falls(&mut self.most[first..].iter().copied(), level / 4.0).len() >= 2
            || has_fallen && self.recurs(level / 4.0);
        if self.most[end] > level * (1.0 + TOLERANCE) || swings {
            return None;
        }
        let since = (0..=first).rev().take_while(|&index| index == first || is_level(index)).last()?;
        let is_held =
            self.least[end] >= level / 2.0 || self.torn_down == 0.0 && work[at] >= 1.0 - LONGEST_REST;
        (level > 0.0 && is_held && work[last] - work[since] >= LEAST_LEVEL).then_some(Episode {
            shape: HeapShape::Plateau,
            at,
            since,
            until: last,
        })
    }
}
