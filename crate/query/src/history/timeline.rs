//! What the totals of all snapshots say about the run, whichever site is looked at.

use model::{Snapshot, Snapshots};

use super::swings::{Fall, falls};

/// Freeing that starts before this share of the run is part of the program's work.
const EARLIEST_TEARDOWN: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Of the snapshot.
    pub index: usize,
    pub bytes: i64,
}

pub struct Timeline<'a> {
    pub snapshots: &'a [Snapshot],
    /// The last snapshot before the program frees its memory to exit.
    pub working_end: usize,
    active: Vec<f64>,
}

impl<'a> Timeline<'a> {
    pub fn new(heap: &'a Snapshots) -> Self {
        let snapshots = &heap.snapshots[..];
        let mut timeline = Self { snapshots, working_end: snapshots.len() - 1, active: vec![0.0] };
        let longest_gap = 2.0 / snapshots.len() as f64;
        let mut sum = 0.0;
        for index in 1..snapshots.len() {
            sum += (timeline.elapsed(index) - timeline.elapsed(index - 1)).clamp(1e-9, longest_gap);
            timeline.active.push(sum);
        }
        timeline.active.iter_mut().skip(1).for_each(|time| *time /= sum);
        timeline.working_end = timeline.start_of_teardown();
        timeline
    }

    pub fn heap(&self, index: usize) -> f64 {
        self.snapshots[index].heap as f64
    }

    /// The share of the run that has passed.
    pub fn elapsed(&self, index: usize) -> f64 {
        let time = |index: usize| self.snapshots[index].time as f64;
        let last = self.snapshots.len() - 1;
        if time(last) > time(0) {
            (time(index) - time(0)) / (time(last) - time(0))
        } else {
            index as f64 / last.max(1) as f64
        }
    }

    /// Like [`elapsed`](Self::elapsed), with long gaps shortened. Massif takes snapshots only when the
    /// program allocates or frees, and a computation in between says nothing about a site.
    pub fn active(&self, index: usize) -> f64 {
        self.active[index]
    }

    /// The falls of the whole heap by at least `depth`, before the teardown.
    pub(super) fn falls(&self, depth: f64) -> Vec<Fall> {
        falls(&mut (0..=self.working_end).map(|index| self.heap(index)), depth)
    }

    fn start_of_teardown(&self) -> usize {
        let last = self.snapshots.len() - 1;
        let mut top = last;
        for index in (0..last).rev().take_while(|&index| self.elapsed(index + 1) >= EARLIEST_TEARDOWN) {
            if self.heap(index) > self.heap(top) * 1.01 {
                top = index;
            } else if self.heap(index) < self.heap(top) * 0.98 {
                break;
            }
        }
        top
    }
}
