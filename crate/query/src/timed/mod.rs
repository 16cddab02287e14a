//! Questions about threads and time.

mod durations;
mod estimate;
mod stacks;

pub use durations::{CallPlace, Distribution, Durations, distribution, durations};
pub use estimate::Estimate;
use stacks::picked;
pub(super) use stacks::tree;
pub use stacks::{indexed_sums, scanned_sums, traced};

use model::{Activity, Error, Result, Samples, Section, Shape, Threads};

use crate::Window;

/// The parts of a section that has timestamps.
pub fn parts(section: &Section) -> Result<(&Samples, &Threads)> {
    match (&section.shape, &section.threads) {
        (Shape::Samples(samples), Some(threads)) if threads.has_times() => Ok((samples, threads)),
        _ => Err(Error::new("This profile has no timestamps.")),
    }
}

/// How many calls start, or samples fall, in each of `slots` equal parts of the run. Only the window's
/// threads count, and its time is ignored.
pub fn activity(threads: &Threads, window: &Window, slots: usize) -> Vec<u32> {
    let mut counts = vec![0; slots];
    let scale = slots as f64 / threads.end().unwrap_or(0).max(1) as f64;
    let mut count = |time: i64| counts[((time as f64 * scale) as usize).min(slots - 1)] += 1;
    match &threads.activity {
        Activity::Sampled { thread, time } => {
            let kept = thread.iter().zip(time).filter(|&(&thread, _)| window.has_thread(thread));
            kept.for_each(|(_, &time)| count(time));
        }
        Activity::Traced(trace) => {
            picked(trace, window).flat_map(|track| &track.start).for_each(|&time| count(time));
        }
    }
    counts
}
