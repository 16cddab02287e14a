//! One line's accesses, by offset.

use std::cmp::Reverse;

use model::{FrameId, order};

use super::{Accesses, Key, Line, Sharing, Tally};
use crate::numbers::Keyed;

/// What one place in the code does to one offset in one row.
#[derive(Clone, Copy)]
pub struct Use {
    pub row: u32,
    pub offset: u32,
    pub site: FrameId,
    pub tally: Tally,
    pub writes: bool,
}

pub struct LineUses {
    pub has_threads: bool,
    /// The frame of each thread, or without threads of each function, in order of their first offset.
    pub rows: Vec<FrameId>,
    /// By row, then by offset.
    pub uses: Vec<Use>,
    /// What a report gives to no offset.
    pub rest: Tally,
}

impl LineUses {
    pub fn new(accesses: &Accesses, line: &Line) -> Self {
        let has_threads = Key::Tid.is_recorded(accesses.section);
        let mut samples = line.samples.clone();
        let place = |sample: usize| (accesses.offset(sample), accesses.named_thread(sample).map(|it| it.0));
        order::sort_indices(&mut samples, &mut |a, b| place(a).cmp(&place(b)));

        let (mut rows, mut uses, mut rest) = (Keyed::new(), Keyed::new(), Tally::default());
        for sample in samples.into_iter().map(|sample| sample as usize) {
            let Some(offset) = accesses.offset(sample) else {
                rest.add(&accesses.tally(sample));
                continue;
            };
            let (site, thread) = (accesses.site(sample), accesses.thread(sample).filter(|_| has_threads));
            let owner = thread.map_or(accesses.function(sample).0, |thread| thread.frame.0);
            let row = rows.index(owner, || thread.map_or(site, |thread| thread.frame)) as u32;
            let unused = || Use { row, offset, site, tally: Tally::default(), writes: false };
            let found = uses.entry((row, offset, site), unused);
            found.tally.add(&accesses.tally(sample));
            found.writes |= accesses.is_write(sample);
        }
        order::sort_by(&mut uses.values, |a, b| a.row.cmp(&b.row));
        Self { has_threads, rows: rows.values, uses: uses.values, rest }
    }
}

/// Each used offset with its samples: one that is written, then the most contended. `offsets` has a bit for
/// each offset to look at.
pub fn busiest_offsets(
    accesses: &Accesses,
    line: &Line,
    sharing: &Sharing,
    offsets: u128,
) -> Vec<(u32, Vec<u32>)> {
    let mut at = vec![Vec::new(); accesses.line_size as usize];
    for &sample in &line.samples {
        if let Some(offset) = accesses.offset(sample as usize).filter(|offset| offsets >> offset & 1 != 0) {
            at[offset as usize].push(sample);
        }
    }
    let is_written = |offset: usize| sharing.written >> offset & 1 != 0;
    let sums: Vec<_> = at.iter().map(|samples| accesses.sum(samples).counts).collect();
    let size = |offset: usize| Reverse((sums[offset].transfers(), sums[offset].accesses()));
    let mut busiest: Vec<_> =
        (0..at.len() as u32).filter(|&offset| !at[offset as usize].is_empty()).collect();
    order::sort_indices(&mut busiest, &mut |a, b| size(a).cmp(&size(b)));
    // A writer causes the contention even if it has few HITMs, so it goes first.
    if let Some(writer) = busiest.iter().position(|&offset| is_written(offset as usize)) {
        busiest[..=writer].rotate_right(1);
    }
    busiest.into_iter().map(|offset| (offset, std::mem::take(&mut at[offset as usize]))).collect()
}
