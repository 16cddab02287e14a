//! Running sums for each stack at chosen times. The sum of a range is the difference of two of them,
//! plus the few calls between each end of the range and its checkpoint.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Track;
use crate::model::stored::raw;
use crate::order;
use crate::query::add_to;

/// Calls between two checkpoints, for each stack and row. A checkpoint takes 12 bytes a stack, so the
/// index takes at most 3 bytes a call, and a query's work is a few times the size of its answer.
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

    /// Adds the whole of each call that starts in a range of time.
    fn add_started(&mut self, tracks: &[Track], time: Range<i64>) {
        for track in tracks {
            for row in track.rows() {
                for call in track.first_from(&row, time.start)..track.first_from(&row, time.end) {
                    self.add(track.stack[call], track.duration(call), 1);
                }
            }
        }
    }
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
        for interval in times.windows(2) {
            scratch.add_started(tracks, interval[0]..interval[1]);
            time.extend(stacks.iter().map(|&stack| scratch.time[stack as usize]));
            calls.extend(stacks.iter().map(|&stack| scratch.calls[stack as usize] as u32));
        }
        for &stack in &stacks {
            (scratch.time[stack as usize], scratch.calls[stack as usize]) = (0, 0);
        }
        Self { stacks, times, time, calls }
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
            sums.add_started(tracks, time.start..self.times[first]);
            sums.add_started(tracks, self.times[last]..time.end);
        } else {
            sums.add_started(tracks, time.clone());
        }
        for track in tracks {
            let across = |time| track.rows().map_while(move |row| track.across(&row, time));
            across(time.start).for_each(|call| sums.add(track.stack[call], track.end[call] - time.start, 1));
            across(time.end).for_each(|call| sums.add(track.stack[call], time.end - track.end[call], 0));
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
