//! Running sums for each stack at chosen times. The sum of a range is the difference of two of them,
//! plus the few calls between each end of the range and its checkpoint.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Track;
use crate::stored::raw;
use crate::{add_to, order};

/// Calls between two checkpoints, for each stack and row. A checkpoint takes 12 bytes a stack and 4 a row,
/// so the index takes at most 3 bytes a call, and a query's work is a few times the size of its answer.
const CALLS_PER_ENTRY: usize = 4;
/// How many start times are sampled for each checkpoint, to space the checkpoints evenly.
const OVERSAMPLING: usize = 4;

/// For each row of the section's stacks: the time in its calls, callees included, and their number.
#[derive(Clone, Debug, PartialEq)]
pub struct Sums {
    pub time: Vec<i64>,
    pub calls: Vec<i64>,
}

impl Sums {
    pub fn new(stacks: usize) -> Self {
        Self { time: vec![0; stacks], calls: vec![0; stacks] }
    }

    #[inline]
    pub fn add(&mut self, stack: u32, time: i64, calls: i64) {
        add_to(&mut self.time[stack as usize], time);
        self.calls[stack as usize] += calls;
    }

    fn add_whole(&mut self, track: &Track, calls: Range<usize>) {
        calls.for_each(|call| self.add(track.stack[call], track.duration(call), 1));
    }
}

fn rows_of(tracks: &[Track]) -> impl Iterator<Item = (&Track, Range<usize>)> {
    tracks.iter().flat_map(|track| track.rows().map(move |row| (track, row)))
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoints {
    /// The stacks that occur in the tracks.
    #[serde(with = "raw")]
    pub stacks: Vec<u32>,
    /// Ascending. The first is before every call and the last after, so that the whole run is two lookups.
    times: Vec<i64>,
    /// For each of `times` but the first, and then each of `stacks`: the calls that started before.
    #[serde(with = "raw")]
    time: Vec<i64>,
    #[serde(with = "raw")]
    calls: Vec<u32>,
    /// For each of `times`, and then each row of the tracks: the first call that starts then or later.
    /// Searching every row instead would be most of a query's time.
    #[serde(with = "raw")]
    next_calls: Vec<u32>,
}

impl Checkpoints {
    /// `scratch` is all zeros, before and after.
    pub(super) fn new(tracks: &[Track], stacks: Vec<u32>, scratch: &mut Sums) -> Self {
        let rows: usize = tracks.iter().map(Track::depth).sum();
        let spacing = (stacks.len() + rows).max(1) * CALLS_PER_ENTRY;
        let starts = tracks.iter().flat_map(|track| &track.start);
        let mut sampled: Vec<i64> = starts.step_by(spacing / OVERSAMPLING).copied().collect();
        order::sort_by(&mut sampled, i64::cmp);
        let inner = sampled.into_iter().skip(OVERSAMPLING).step_by(OVERSAMPLING);
        let mut times: Vec<i64> = [i64::MIN].into_iter().chain(inner).chain([i64::MAX]).collect();
        times.dedup();
        let size = (times.len() - 1) * stacks.len();
        let (mut time, mut calls) = (Vec::with_capacity(size), Vec::with_capacity(size));
        let mut next_calls = Vec::with_capacity(times.len() * rows);
        next_calls.extend(rows_of(tracks).map(|(_, row)| row.start as u32));
        for &checkpoint in &times[1..] {
            for (track, row) in rows_of(tracks) {
                let first = next_calls[next_calls.len() - rows] as usize;
                let count =
                    track.start[first..row.end].iter().take_while(|&&start| start < checkpoint).count();
                scratch.add_whole(track, first..first + count);
                next_calls.push((first + count) as u32);
            }
            time.extend(stacks.iter().map(|&stack| scratch.time[stack as usize]));
            calls.extend(stacks.iter().map(|&stack| scratch.calls[stack as usize] as u32));
        }
        for &stack in &stacks {
            (scratch.time[stack as usize], scratch.calls[stack as usize]) = (0, 0);
        }
        Self { stacks, times, time, calls, next_calls }
    }

    /// Adds the calls of `tracks`, which this covers, clipped to a range of time.
    pub fn add_range(&self, tracks: &[Track], time: &Range<i64>, sums: &mut Sums) {
        if time.is_empty() {
            return;
        }
        let first = self.times.partition_point(|&at| at < time.start);
        let last = self.times.partition_point(|&at| at <= time.end).saturating_sub(1);
        if first < last {
            self.add_between(first, last, sums);
        }
        let (rows, latest) = (self.next_calls.len() / self.times.len(), self.times.len() - 1);
        for (column, (track, row)) in rows_of(tracks).enumerate() {
            let next = |checkpoint: usize| self.next_calls[checkpoint.min(latest) * rows + column] as usize;
            let from = track.first_from(&(next(first.saturating_sub(1))..next(first)), time.start);
            let to = track.first_from(&(next(last)..next(last + 1)), time.end);
            if first < last {
                sums.add_whole(track, from..next(first));
                sums.add_whole(track, next(last)..to);
            } else {
                sums.add_whole(track, from..to);
            }
            // The calls that run across each end of the range.
            if from > row.start && track.end[from - 1] > time.start {
                sums.add(track.stack[from - 1], track.end[from - 1] - time.start, 1);
            }
            if to > row.start && track.end[to - 1] > time.end {
                sums.add(track.stack[to - 1], time.end - track.end[to - 1], 0);
            }
        }
    }

    fn add_between(&self, first: usize, last: usize, sums: &mut Sums) {
        let at = |checkpoint: usize, column: usize| match checkpoint.checked_sub(1) {
            Some(stored) => {
                let entry = stored * self.stacks.len() + column;
                (self.time[entry], i64::from(self.calls[entry]))
            }
            None => (0, 0),
        };
        for (column, &stack) in self.stacks.iter().enumerate() {
            let (before, after) = (at(first, column), at(last, column));
            sums.add(stack, after.0 - before.0, after.1 - before.1);
        }
    }
}
