//! Whether the threads on a line want the same bytes, or only lie next to each other.

use super::accesses::Accesses;
use crate::model::{Count, FrameId};
use crate::query::add_to;

/// From the least to the most worth fixing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    OneThread,
    ReadOnly,
    /// No load had to fetch the line from another core.
    Quiet,
    /// A report gives the line no offsets.
    Unknown,
    True,
    MostlyTrue,
    MostlyFalse,
    False,
}

impl Verdict {
    pub fn text(self) -> &'static str {
        match self {
            Self::OneThread => "One thread",
            Self::ReadOnly => "Read-only",
            Self::Quiet => "Not contended",
            Self::Unknown => "Cannot tell",
            Self::True => "True sharing",
            Self::MostlyTrue => "Mostly true sharing",
            Self::MostlyFalse => "Mostly false sharing",
            Self::False => "False sharing",
        }
    }
}

/// Enough of a set of threads to tell whether it holds any but a given one.
#[derive(Clone, Copy, Default, PartialEq)]
enum Party {
    #[default]
    Nobody,
    One(FrameId),
    Several,
}

impl Party {
    /// An unnamed thread could be any.
    fn add(&mut self, thread: Option<FrameId>) {
        *self = match (*self, thread) {
            (Self::Nobody, Some(thread)) => Self::One(thread),
            (Self::One(known), Some(thread)) if known == thread => *self,
            _ => Self::Several,
        };
    }

    fn has_other_than(self, thread: Option<FrameId>) -> bool {
        self != Self::Nobody && Some(self) != thread.map(Self::One)
    }
}

pub struct Sharing {
    pub verdict: Verdict,
    pub has_threads: bool,
    /// Without one, the writers are inferred from the loads that found the line modified.
    pub has_sampled_write: bool,
    /// A bit for each offset that is written.
    pub written: u128,
    /// A bit for each offset that one thread writes and another uses.
    pub shared: u128,
}

pub fn judge(accesses: &Accesses, samples: &[u32]) -> Sharing {
    let placed = || {
        let samples = samples.iter().map(|&sample| sample as usize);
        samples.filter_map(|sample| Some((sample, accesses.offset(sample)?, accesses.named_thread(sample))))
    };
    let counts = |sample| accesses.tally(sample).counts;
    let is_write = |sample: usize| accesses.is_write(sample);
    let has_threads = placed().all(|(.., thread)| thread.is_some());
    let has_sampled_write = placed().any(|(sample, ..)| is_write(sample));

    let (mut users, mut writers, mut written) = (Party::Nobody, Party::Nobody, 0_u128);
    let mut writers_at = [Party::Nobody; 128];
    for (sample, offset, thread) in placed() {
        users.add(thread);
        let writes = if has_sampled_write { is_write(sample) } else { counts(sample).transfers() > 0 };
        if writes {
            writers.add(thread);
            writers_at[offset as usize].add(thread);
            written |= 1 << offset;
        }
    }

    // What speaks for true and for false sharing: loads from another core, and failing those any access.
    let (mut transfers, mut others, mut shared) = ([0; 2], [0; 2], 0);
    for (sample, offset, thread) in placed().filter(|&(.., thread)| writers.has_other_than(thread)) {
        let is_true = match has_threads {
            true => writers_at[offset as usize].has_other_than(thread),
            false => written == 1 << offset,
        };
        shared |= u128::from(is_true) << offset;
        add_to(&mut transfers[usize::from(!is_true)], counts(sample).transfers());
        add_to(&mut others[usize::from(!is_true)], counts(sample).accesses());
    }
    let [same, apart] = if transfers == [0; 2] { others } else { transfers }.map(i128::from);
    let all = accesses.sum(samples).counts;
    let verdict = match users {
        Party::One(_) => Verdict::OneThread,
        _ if all.transfers() == 0 && all[Count::Stores] == 0 && !has_sampled_write => Verdict::ReadOnly,
        _ if all.transfers() == 0 => Verdict::Quiet,
        _ if same + apart == 0 => Verdict::Unknown,
        _ if apart >= 4 * same => Verdict::False,
        _ if same >= 4 * apart => Verdict::True,
        _ if apart >= same => Verdict::MostlyFalse,
        _ => Verdict::MostlyTrue,
    };
    Sharing { verdict, has_threads, has_sampled_write, written, shared }
}
