//! Questions about threads and time.

mod activity;
mod durations;
mod estimate;
mod stacks;

pub use activity::activity;
pub use durations::{CallPlace, Distribution, Durations, distribution, durations};
pub use estimate::Estimate;
pub(super) use stacks::tree;
pub use stacks::{indexed_sums, scanned_sums, traced};

use model::{Error, Result, Samples, Section, Shape, Threads};

/// The parts of a section that has timestamps.
pub fn parts(section: &Section) -> Result<(&Samples, &Threads)> {
    match (&section.shape, &section.threads) {
        (Shape::Samples(samples), Some(threads)) if threads.has_times() => Ok((samples, threads)),
        _ => Err(Error::new("This profile has no timestamps.")),
    }
}
