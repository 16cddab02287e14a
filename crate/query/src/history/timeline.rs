//! What the totals say about the run, whichever site is looked at.

use model::Snapshots;

use super::MARGIN;

/// Clearly more, twice over: a gap of this many usual ones is a pause, and a step of this many beside it is one block.
const FAR_MORE: f64 = MARGIN * MARGIN;

/// Massif takes snapshots only when the program allocates or frees, so in a long gap it did neither.
pub fn is_pause(heap: &Snapshots, before: usize) -> bool {
    heap.elapsed(before + 1) - heap.elapsed(before) > FAR_MORE / heap.snapshots.len() as f64
}

/// Where the heap steps from one snapshot to the next: the snapshot whose level it has in between, and the one at whose
/// time it steps. `None` where it changes evenly.
pub fn step_after(heap: &Snapshots, totals: &[f64], before: usize) -> Option<(usize, usize)> {
    let after = before + 1;
    let change = |from: usize| totals.get(from + 1).map_or(0.0, |next| next - totals[from]);
    let beside =
        [before.checked_sub(1).map_or(0.0, change), change(after)].map(|it| it * change(before).signum());
    let is_block = change(before).abs() > beside[0].max(beside[1]).max(0.0) * FAR_MORE;
    // The peak is taken just before the first free, so its level was reached when the program last allocated,
    // and is left at once.
    let is_at_peak =
        heap.marked_peak == Some(after) || heap.marked_peak == Some(before) && change(before) < 0.0;
    (is_block || is_pause(heap, before)).then_some(if is_at_peak { (after, before) } else { (before, after) })
}

/// For each snapshot up to the end, the share of the program's work that is done.
///
/// A leak stands still while the program sorts, or builds a temporary, and has not levelled off for that. So pauses are no
/// work, and neither are the `idle` gaps. But a program that rests for all but the start of its run has loaded its data.
pub fn work_done(heap: &Snapshots, idle: &[bool]) -> Vec<f64> {
    let gap = |before: usize| (heap.elapsed(before + 1) - heap.elapsed(before)).max(f64::EPSILON);
    let is_rest = |before: usize| before + 1 == idle.len() && gap(before) > 1.0 - 1.0 / FAR_MORE;
    let is_work = |before: usize| !idle[before] && (!is_pause(heap, before) || is_rest(before));
    let mut done = vec![0.0];
    (0..idle.len()).for_each(|at| done.push(done[at] + if is_work(at) { gap(at) } else { f64::EPSILON }));
    let all = done[idle.len()].max(f64::EPSILON);
    done.into_iter().map(|done| done / all).collect()
}
