//! How often each byte of a row's blocks was read or written.

use educe::Educe;
use model::{AccessRun, sum};

use super::{Quantity, Records, Row};

/// DHAT counts by the byte only up to this size, unless the program asks for more.
const LARGEST_COUNTED_BLOCK: f64 = 1024.0;
const COUNTS_WRAP_AT: i64 = 1 << 16;

#[derive(Debug, Educe, PartialEq)]
#[educe(Default(expression = Self::Missing(Missing::NoBlocks)))]
pub enum Accesses {
    Counted {
        /// For each byte of a block, its reads and writes in all the row's blocks; `None` if saturated.
        counts: Vec<Option<i64>>,
        /// DHAT writes sums modulo 65,536, and these fall short of the bytes read and written.
        has_wrapped: bool,
    },
    Missing(Missing),
}

/// Why a row has no counts by the byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    NoBlocks,
    NotRecorded,
    UnrelatedSites,
    SeveralSizes,
    TooLarge,
    NotCounted,
}

pub fn accesses(records: &Records, row: &Row) -> Accesses {
    let runs = || row.samples.iter().map(|&sample| records.blocks.accesses(sample));
    let size = |runs: &[AccessRun]| runs.iter().map(|run| run.length as usize).sum::<usize>();
    let first_size = runs().next().map_or(0, size);
    let reason = if !records.has(Quantity::Read) {
        Missing::NotRecorded
    } else if row.frames.is_empty() {
        Missing::UnrelatedSites
    } else if first_size > 0 && runs().all(|runs| size(runs) == first_size) {
        let counts = added(first_size, runs());
        let accessed = sum([Quantity::Read, Quantity::Written].map(|access| row.tally.get(access)));
        let counted = (!counts.contains(&None)).then(|| sum(counts.iter().flatten().copied()));
        let has_wrapped = counted.is_some_and(|counted| accessed - counted >= COUNTS_WRAP_AT);
        return Accesses::Counted { counts, has_wrapped };
    } else if runs().any(|runs| !runs.is_empty()) {
        Missing::SeveralSizes
    } else if row.tally.average_size().is_some_and(|size| size > LARGEST_COUNTED_BLOCK) {
        Missing::TooLarge
    } else {
        Missing::NotCounted
    };
    Accesses::Missing(reason)
}

/// Notes only where each run starts and ends, so the work does not grow with the runs' lengths.
fn added<'a>(size: usize, samples: impl Iterator<Item = &'a [AccessRun]>) -> Vec<Option<i64>> {
    // The change in the count, and in the number of samples that are saturated.
    let mut steps = vec![(0_i64, 0_i64); size + 1];
    for runs in samples {
        let mut offset = 0;
        for run in runs {
            let (count, saturated) = (i64::from(run.count), i64::from(run.count == AccessRun::SATURATED));
            steps[offset] = (steps[offset].0 + count, steps[offset].1 + saturated);
            offset += run.length as usize;
            steps[offset] = (steps[offset].0 - count, steps[offset].1 - saturated);
        }
    }
    let (mut count, mut saturated) = (0, 0);
    let at_byte = |step: &(i64, i64)| {
        (count, saturated) = (count + step.0, saturated + step.1);
        (saturated == 0).then_some(count)
    };
    steps[..size].iter().map(at_byte).collect()
}
