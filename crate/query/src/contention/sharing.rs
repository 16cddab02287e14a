//! Whether the threads on a line want the same bytes, or only lie next to each other.

use model::{Count, FrameId};
use rustc_hash::FxHashMap;

use super::accesses::Accesses;

/// With fewer samples on a line, a thread may use offsets at which it was not seen.
const ENOUGH_SAMPLES: f64 = 16.0;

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

/// A set of threads, reduced to what `has_other_than` needs.
#[derive(Clone, Copy, Default, PartialEq)]
enum ThreadSet {
    #[default]
    Nobody,
    One(FrameId),
    Several,
}

impl ThreadSet {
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

/// What one thread does to a line.
#[derive(Default)]
struct ThreadUse {
    /// A bit for each offset.
    offsets: u128,
    accesses: f64,
    writes: f64,
}

impl ThreadUse {
    /// The share of the other threads' writes that go to offsets which this one uses too.
    fn wanted_share(&self, writes_at: &[f64]) -> f64 {
        if self.accesses < ENOUGH_SAMPLES {
            return 1.0;
        }
        let wanted = writes_at.iter().enumerate().filter(|(offset, _)| self.offsets >> offset & 1 != 0);
        let wanted = wanted.map(|(_, writes)| writes).sum::<f64>() - self.writes;
        let all = writes_at.iter().sum::<f64>() - self.writes;
        if all <= 0.0 { 1.0 } else { wanted / all }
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

    let (mut users, mut writers, mut written) = (ThreadSet::Nobody, ThreadSet::Nobody, 0_u128);
    let (mut writers_at, mut writes_at) = ([ThreadSet::Nobody; 128], [0.0; 128]);
    let mut by_thread = FxHashMap::<_, ThreadUse>::default();
    for (sample, offset, thread) in placed() {
        let (usage, counts) = (by_thread.entry(thread).or_default(), counts(sample));
        users.add(thread);
        usage.offsets |= 1 << offset;
        usage.accesses += counts.accesses() as f64;
        let writes = if has_sampled_write { is_write(sample) } else { counts.transfers() > 0 };
        if writes {
            writers.add(thread);
            writers_at[offset as usize].add(thread);
            written |= 1 << offset;
            usage.writes += counts.accesses() as f64;
            writes_at[offset as usize] += counts.accesses() as f64;
        }
    }
    let wanted: FxHashMap<_, _> =
        by_thread.iter().map(|(&thread, it)| (thread, it.wanted_share(&writes_at))).collect();

    // The evidence for true and for false sharing: loads from another core, or all accesses if there are none.
    let (mut transfers, mut others, mut shared) = ([0.0; 2], [0.0; 2], 0);
    for (sample, offset, thread) in placed().filter(|&(.., thread)| writers.has_other_than(thread)) {
        let is_shared = match has_threads {
            true => writers_at[offset as usize].has_other_than(thread),
            false => written == 1 << offset,
        };
        shared |= u128::from(is_shared) << offset;
        let (share, counts) = (if is_shared { wanted[&thread] } else { 0.0 }, counts(sample));
        for (side, share) in [share, 1.0 - share].into_iter().enumerate() {
            transfers[side] += share * counts.transfers() as f64;
            others[side] += share * counts.accesses() as f64;
        }
    }
    let [same, apart] = if transfers == [0.0; 2] { others } else { transfers };
    let all = accesses.sum(samples).counts;
    let verdict = match users {
        ThreadSet::One(_) => Verdict::OneThread,
        _ if all.transfers() == 0 && all[Count::Stores] == 0 && !has_sampled_write => Verdict::ReadOnly,
        _ if all.transfers() == 0 => Verdict::Quiet,
        _ if same + apart == 0.0 => Verdict::Unknown,
        _ if apart >= 4.0 * same => Verdict::False,
        _ if same >= 4.0 * apart => Verdict::True,
        _ if apart >= same => Verdict::MostlyFalse,
        _ => Verdict::MostlyTrue,
    };
    Sharing { verdict, has_threads, has_sampled_write, written, shared }
}
