//! Follows what each stack holds through the allocations and frees, and takes snapshots of that.

use educe::Educe;
use model::{Measure, Metric, Section, Shape, Snapshot, Snapshots, StackId, Stacks, Unit, sum};

/// With more, every other snapshot is dropped.
const MOST_SNAPSHOTS: usize = 128;
/// heaptrack reads the clock this often, in milliseconds.
const TICK: u64 = 10;
/// A run that allocates in fewer ticks has its snapshots taken by its calls.
const FEWEST_TIMES: usize = 48;

#[derive(Clone, Copy, Default)]
struct Account {
    path: StackId,
    live: i64,
    most: i64,
    /// What it held when `peak_call` was that of the ledger.
    at_peak: i64,
    peak_call: u64,
    bytes: i64,
    blocks: i64,
    temporary: i64,
}

#[derive(Clone, Copy)]
struct Kind {
    size: i64,
    account: u32,
    /// So that a damaged file frees nothing that is not there.
    live: u32,
}

struct Moment {
    call: u64,
    time: u64,
    entries: Vec<(StackId, i64)>,
}

/// Snapshots at even steps, which double whenever there are too many.
#[derive(Educe)]
#[educe(Default)]
struct Series {
    moments: Vec<Moment>,
    #[educe(Default = 1)]
    step: u64,
    next: u64,
}

impl Series {
    fn push(&mut self, moment: Moment, position: u64) {
        if self.moments.len() == MOST_SNAPSHOTS {
            self.moments = self.moments.drain(..).step_by(2).collect();
            self.step = self.step.saturating_mul(2);
        }
        self.moments.push(moment);
        self.next = position.saturating_add(self.step);
    }
}

#[derive(Default)]
pub struct Ledger {
    /// The site first.
    pub paths: Stacks,
    accounts: Vec<Account>,
    kinds: Vec<Kind>,
    /// Counts allocations and frees.
    pub calls: u64,
    time: u64,
    live: i64,
    peak: i64,
    peak_call: u64,
    peak_time: u64,
    /// The kind of the last call, if that was an allocation.
    latest: Option<u32>,
    by_call: Series,
    by_time: Series,
}

impl Ledger {
    pub fn open_account(&mut self, path: StackId) -> u32 {
        self.accounts.push(Account { path, ..Account::default() });
        self.accounts.len() as u32 - 1
    }

    pub fn add_kind(&mut self, size: i64, account: u32) {
        self.kinds.push(Kind { size, account, live: 0 });
    }

    /// Gives false for a kind that is unknown, or a free of which no block is live.
    #[inline(always)]
    pub fn record(&mut self, is_allocation: bool, index: u32) -> bool {
        if self.kinds.get(index as usize).is_none_or(|kind| !is_allocation && kind.live == 0) {
            return false;
        }
        if self.calls >= self.by_call.next {
            self.snapshot_by_call();
        }
        let kind = &mut self.kinds[index as usize];
        let account = &mut self.accounts[kind.account as usize];
        // Copying every account at each new peak would take quadratic time.
        if account.peak_call != self.peak_call {
            (account.at_peak, account.peak_call) = (account.live, self.peak_call);
        }
        self.calls += 1;
        let change = if is_allocation { kind.size } else { -kind.size };
        account.live = account.live.wrapping_add(change);
        self.live = self.live.wrapping_add(change);
        if is_allocation {
            kind.live = kind.live.saturating_add(1);
            account.bytes = account.bytes.saturating_add(kind.size);
            account.blocks += 1;
            account.most = account.most.max(account.live);
            self.latest = Some(index);
            if self.live > self.peak {
                (self.peak, self.peak_call, self.peak_time) = (self.live, self.calls, self.time);
            }
        } else {
            kind.live -= 1;
            account.temporary += i64::from(self.latest.take() == Some(index));
        }
        true
    }

    #[inline(never)]
    fn snapshot_by_call(&mut self) {
        self.by_call.push(self.now(), self.calls);
    }

    pub fn set_time(&mut self, time: u64) {
        self.time = self.time.max(time);
        let has_changed = self.by_time.moments.last().is_none_or(|last| last.call < self.calls);
        if self.time >= self.by_time.next && has_changed {
            self.by_time.push(self.now(), self.time);
        }
        if self.by_time.moments.len() >= FEWEST_TIMES {
            self.by_call = Series { next: u64::MAX, ..Series::default() };
        }
    }

    fn now(&self) -> Moment {
        Moment { call: self.calls, time: self.time, entries: self.entries(&|account| account.live) }
    }

    fn entries(&self, bytes: &dyn Fn(&Account) -> i64) -> Vec<(StackId, i64)> {
        self.accounts
            .iter()
            .map(|account| (account.path, bytes(account)))
            .filter(|entry| entry.1 != 0)
            .collect()
    }

    /// No sum of live bytes is larger than this one.
    pub fn allocated_bytes(&self) -> Vec<i64> {
        self.accounts.iter().map(|account| account.bytes).collect()
    }

    pub fn into_section(mut self, title: String) -> Section {
        let has_times = self.by_call.next == u64::MAX;
        let mut moments =
            std::mem::take(if has_times { &mut self.by_time.moments } else { &mut self.by_call.moments });
        if moments.first().is_none_or(|first| first.call > 0) {
            moments.insert(0, Moment { call: 0, time: 0, entries: Vec::new() });
        }
        moments.retain(|moment| moment.call != self.peak_call);
        let peak = moments.partition_point(|moment| moment.call < self.peak_call);
        let entries = self.entries(&|it| if it.peak_call == self.peak_call { it.at_peak } else { it.live });
        moments.insert(peak, Moment { call: self.peak_call, time: self.peak_time, entries });
        moments.extend(moments.last().is_none_or(|last| last.call < self.calls).then(|| self.now()));

        // By its calls, a program that allocates and then idles would seem to allocate until its end.
        let halfway = moments[moments.len() / 2].time;
        let is_spread = !has_times && self.time.saturating_sub(halfway) >= TICK * FEWEST_TIMES as u64;
        if is_spread {
            moments.extend(moments.last().is_some_and(|last| last.time < self.time).then(|| self.now()));
            spread_over_ticks(&mut moments);
        }
        let has_times = has_times || is_spread;
        let unit = if has_times { Unit::Milliseconds } else { Unit::Calls };
        let mut heap = Snapshots {
            time: Measure { unit, decimals: if is_spread { 2 } else { 0 } },
            marked_peak: Some(peak),
            is_converted: true,
            ..Snapshots::default()
        };
        for (number, Moment { call, time, entries }) in (0..).zip(moments) {
            let first = heap.entry_path.len();
            heap.entry_path.extend(entries.iter().map(|entry| entry.0));
            heap.entry_bytes.extend(entries.iter().map(|entry| entry.1));
            heap.snapshots.push(Snapshot {
                number,
                time: (if has_times { time } else { call }).min(i64::MAX as u64) as i64,
                heap: sum(entries.iter().map(|entry| entry.1)),
                entries: Some(first..heap.entry_path.len()),
                ..Snapshot::default()
            });
        }
        let mut metrics =
            vec![Metric::new("heap", "Heap at the peak", Unit::Bytes, heap.snapshots[peak].heap)];
        let mut add = |name, title, unit: Unit, value: fn(&Account) -> i64| {
            let column: Vec<_> = self.accounts.iter().map(value).collect();
            metrics.push(Metric::new(name, title, unit, sum(column.iter().copied())));
            heap.run_values.push(column);
        };
        add("end_bytes", "Bytes at exit", Unit::Bytes, |account| account.live);
        add("total_bytes", "Bytes allocated", Unit::Bytes, |account| account.bytes);
        add("total_blocks", "Blocks allocated", Unit::Blocks, |account| account.blocks);
        add("temporary_blocks", "Temporary blocks", Unit::Blocks, |account| account.temporary);
        heap.run_most = self.accounts.iter().map(|account| account.most).collect();
        (heap.run_paths, heap.paths) =
            (self.accounts.iter().map(|account| account.path).collect(), self.paths);
        Section::of_allocations(title, metrics, Shape::Snapshots(heap))
    }
}

/// Gives the snapshots that share a reading of the clock even steps within its tick, in hundredths of a millisecond.
fn spread_over_ticks(moments: &mut [Moment]) {
    let mut earliest = 0;
    for shared in moments.chunk_by_mut(|a, b| a.time == b.time) {
        let count = shared.len() as u64;
        for (place, moment) in (0..).zip(shared) {
            earliest =
                earliest.max(moment.time.saturating_mul(100).saturating_add(place * TICK * 100 / count));
            moment.time = earliest;
        }
    }
}
