//! Whether the threads on a line want the same bytes, or only lie next to each other.

use model::{Count, FrameId};
use rustc_hash::FxHashMap;

use super::accesses::Accesses;
use crate::numbers::Few;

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

/// An unnamed thread could be any.
fn set_of(thread: Option<FrameId>) -> Few<FrameId> {
    thread.map_or(Few::Several, Few::One)
}

fn has_other_than(threads: Few<FrameId>, thread: Option<FrameId>) -> bool {
    threads != Few::None && Some(threads) != thread.map(Few::One)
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
    let has_threads = placed().all(|(.., thread)| thread.is_some());
    let has_sampled_write = placed().any(|(sample, ..)| accesses.is_write(sample));

    let (mut users, mut writers, mut written) = (Few::None, Few::None, 0_u128);
    let (mut writers_at, mut writes_at) = ([Few::None; 128], [0.0; 128]);
    let mut by_thread = FxHashMap::<_, ThreadUse>::default();
    for (sample, offset, thread) in placed() {
        let (usage, counts) = (by_thread.entry(thread).or_default(), counts(sample));
        users.add(set_of(thread));
        usage.offsets |= 1 << offset;
        usage.accesses += counts.accesses() as f64;
        let writes = if has_sampled_write { accesses.is_write(sample) } else { counts.transfers() > 0 };
        if writes {
            writers.add(set_of(thread));
            writers_at[offset as usize].add(set_of(thread));
            written |= 1 << offset;
            usage.writes += counts.accesses() as f64;
            writes_at[offset as usize] += counts.accesses() as f64;
        }
    }
    let wanted: FxHashMap<_, _> =
        by_thread.iter().map(|(&thread, it)| (thread, it.wanted_share(&writes_at))).collect();

    // The evidence for true and for false sharing: loads from another core, or all accesses if there are none.
    let (mut transfers, mut others, mut shared) = ([0.0; 2], [0.0; 2], 0);
    for (sample, offset, thread) in placed().filter(|&(.., thread)| has_other_than(writers, thread)) {
        let is_shared = match has_threads {
            true => has_other_than(writers_at[offset as usize], thread),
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
        Few::One(_) => Verdict::OneThread,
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
