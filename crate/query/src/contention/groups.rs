//! Accesses grouped by an ordered choice of keys.

use std::cmp::Reverse;

use model::order;

use super::keys::Value;
use super::{Accesses, Key, Lines, Tally};
use crate::numbers::Keyed;

pub struct Group {
    pub samples: Vec<u32>,
    pub tally: Tally,
    /// Sums the groups below the filter's minimum, which have no key in common.
    pub is_other: bool,
}

pub struct Grouper<'a> {
    pub accesses: &'a Accesses<'a>,
    pub lines: &'a Lines,
    pub keys: &'a [Key],
}

impl Grouper<'_> {
    pub fn value(&self, key: Key, group: &Group) -> Value {
        key.value(group.samples[0] as usize, self.accesses, self.lines)
    }

    pub fn groups(&self, samples: Vec<u32>) -> Vec<Group> {
        let all = vec![Group { samples, tally: Tally::default(), is_other: false }];
        self.keys.iter().fold(all, |groups, &key| groups.iter().flat_map(|it| self.split(it, key)).collect())
    }

    fn split(&self, group: &Group, key: Key) -> Vec<Group> {
        let (accesses, mut parts) = (self.accesses, Keyed::new());
        for &sample in &group.samples {
            parts.entry(key.value(sample as usize, accesses, self.lines), Vec::new).push(sample);
        }
        let sum = if self.keys == [Key::CacheLine] { Accesses::sum_of_lines } else { Accesses::sum };
        let group = |samples: Vec<u32>| Group { tally: sum(accesses, &samples), samples, is_other: false };
        let mut parts: Vec<_> = parts.values.into_iter().map(group).collect();
        let rank = |group: &Group| {
            let (counts, value) = (&group.tally.counts, self.value(key, group));
            let is_known = value.1 != u32::MAX;
            (is_known, counts[accesses.ranked], counts.transfers(), counts.accesses(), Reverse(value))
        };
        order::sort_by(&mut parts, |a, b| rank(b).cmp(&rank(a)));
        parts
    }

    /// The id of the line that has most of a group's cost, or nothing.
    pub fn worst_line(&self, group: &Group) -> String {
        let mut sums = rustc_hash::FxHashMap::<u32, (i64, usize)>::default();
        for sample in group.samples.iter().map(|&sample| sample as usize).filter(|_| !group.is_other) {
            if let Some(line) = self.lines.of_sample[sample] {
                let sum = sums.entry(line).or_default();
                *sum = (sum.0.saturating_add(self.accesses.value(sample)), sum.1 + 1);
            }
        }
        let worst = sums.into_iter().max_by_key(|&(line, sum)| (sum, Reverse(line)));
        worst.map(|(line, _)| self.lines.list[line as usize].id()).unwrap_or_default()
    }
}

pub fn sum_small(mut groups: Vec<Group>, accesses: &Accesses) -> Vec<Group> {
    let least = accesses.analysis.least_cost();
    let is_small = |group: &mut Group| group.tally.counts[accesses.ranked].unsigned_abs() < least;
    let mut other = Group { samples: Vec::new(), tally: Tally::default(), is_other: true };
    for group in groups.extract_if(.., is_small) {
        other.tally.add(&group.tally);
        other.samples.extend(group.samples);
    }
    groups.extend((!other.samples.is_empty()).then_some(other));
    groups
}
