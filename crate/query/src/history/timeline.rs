//! What the totals of all snapshots say about the run, whichever site is looked at.

use model::{Snapshot, Snapshots};

/// A fall that starts before this share of the run is part of the program's work.
const EARLIEST_TEARDOWN: f64 = 0.7;

/// The share of the run that has passed at a snapshot.
pub fn elapsed(snapshots: &[Snapshot], index: usize) -> f64 {
    let (time, last) = (|index: usize| snapshots[index].time as f64, snapshots.len() - 1);
    match time(last) > time(0) {
        true => (time(index) - time(0)) / (time(last) - time(0)),
        false => index as f64 / last.max(1) as f64,
    }
}

/// Massif takes snapshots only when the program allocates or frees, so in a long gap it did neither.
pub fn is_pause(snapshots: &[Snapshot], before: usize) -> bool {
    elapsed(snapshots, before + 1) - elapsed(snapshots, before) > 4.0 / snapshots.len() as f64
}

/// "The end": the last snapshot before the teardown, which is an unbroken fall up to the exit.
pub fn end_of_work(heap: &Snapshots) -> usize {
    let snapshots = &heap.snapshots;
    let most = snapshots[heap.largest()].heap;
    let falls_into = |index: usize| {
        let (before, after) = (snapshots[index - 1].heap, snapshots[index].heap);
        // The few bytes that the C library frees last do not make a teardown.
        let is_over = after <= snapshots[snapshots.len() - 1].heap && before < most / 50;
        (after < before - before / 1000 || is_over && after <= before)
            && elapsed(snapshots, index) >= EARLIEST_TEARDOWN
    };
    (1..snapshots.len()).rev().find(|&index| !falls_into(index)).unwrap_or(0)
}

/// For each snapshot, how much of the program's work is done, from 0 to 1. Pauses do not count, and neither do
/// the gaps that are `idle`, by the snapshot before them.
pub fn work_done(snapshots: &[Snapshot], end: usize, is_idle: &dyn Fn(usize) -> bool) -> Vec<f64> {
    let mut done = vec![0.0];
    for before in 0..end {
        let gap = elapsed(snapshots, before + 1) - elapsed(snapshots, before);
        let counts = !is_pause(snapshots, before) && !is_idle(before);
        done.push(done[before] + if counts { gap.max(1e-9) } else { 1e-9 });
    }
    let all = done[end].max(1e-9);
    done.into_iter().map(|done| done / all).collect()
}
