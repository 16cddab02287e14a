//! Turns a report's percentages back into counts, so that they add up to the counts that it prints.

use model::{Access, Builder, Count, Counts, Interner, Level, Placeholder, Snoop, StackId, StringId};
use rustc_hash::FxHashMap;

use super::columns::Class;
use super::rows::{AccessRow, ByClass, CacheLine};
use crate::common::access_log::{AccessLog, Entry};

/// From this count on, two decimals of a percentage no longer tell one sample from the next.
const INEXACT_FROM: i64 = 10_000;

#[derive(Default)]
pub struct Report {
    /// The summary's counts for the whole recording.
    pub totals: Counts,
    pub lines: Vec<CacheLine>,
    pub is_double: bool,
    pub shows_peers: bool,
}

impl Report {
    pub fn finish(self, out: &mut Builder) {
        let line_size = if self.is_double { 128 } else { 64 };
        let (mut log, mut listed) = (AccessLog::default(), Counts::default());
        let (mut spaces, mut seen) = (Interner::default(), FxHashMap::<_, u32>::default());
        for line in &self.lines {
            // perf has told the lines apart already: one that repeats an address is other memory.
            let is_kernel = line.address >> 63 != 0;
            let pid = line.rows.first().filter(|_| !is_kernel).map_or(StringId::EMPTY, |row| row.pid);
            let repeats = seen.entry((pid, line.address)).or_default();
            *repeats += 1;
            let space = spaces.intern((pid, *repeats));
            let access = Access { address: line.address, space, ..Access::default() };
            let mut giver = Giver { log: &mut log, left: line.counts };
            let wholes = line.wholes.unwrap_or_default();
            line.rows.iter().for_each(|row| giver.give_row(row, &wholes, access, line_size));
            let is_estimated = wholes.iter().any(|&whole| whole >= INEXACT_FROM);
            giver.give_rest(Access { is_estimated, ..access }, Placeholder::NoStack);
            listed.add(&line.counts);
        }
        let mut left = Counts::default();
        for count in Count::ALL.into_iter().filter(|count| self.shows_peers || !count.is_peer()) {
            left[count] = (self.totals[count] - listed[count]).max(0);
        }
        Giver { log: &mut log, left }.give_rest(Access::default(), Placeholder::BelowThreshold);
        if self.lines.iter().flat_map(|line| line.wholes).flatten().any(|whole| whole >= INEXACT_FROM) {
            out.add_detail(
                "Accuracy",
                b"Counts by cache line are exact; others come from rounded percentages",
            );
        }
        let is_offered = |count: Count| count != Count::Weight && (self.shows_peers || !count.is_peer());
        log.finish(Some(line_size as u32), &is_offered, out);
    }
}

/// Hands out exact counts in parts, and never more than there is.
struct Giver<'a> {
    log: &'a mut AccessLog,
    left: Counts,
}

impl Giver<'_> {
    fn take(&mut self, count: Count, wanted: i64) -> i64 {
        let taken = wanted.clamp(0, self.left[count]);
        self.left[count] -= taken;
        taken
    }

    /// Each class is a sample of its own, so that local and remote are never one kind. `None` is for the
    /// loads of no class.
    fn give(&mut self, class: Option<Class>, wanted: i64, mut entry: Entry) {
        let count = class.map_or(Count::Loads, Class::count);
        let given = self.take(count, wanted);
        if given == 0 {
            return;
        }
        entry.counts[count] = given;
        if !matches!(count, Count::Loads | Count::Stores) {
            entry.counts[Count::Loads] = self.take(Count::Loads, given);
        }
        (entry.access.level, entry.access.snoop) = match class {
            Some(Class::LocalHitm) => (Level::L3, Snoop::LocalHitm),
            Some(Class::RemoteHitm) => (Level::RemoteCache, Snoop::RemoteHitm),
            Some(Class::LocalPeer) => (Level::Cache, Snoop::LocalPeer),
            Some(Class::RemotePeer) => (Level::RemoteCache, Snoop::RemotePeer),
            Some(Class::StoreHit | Class::StoreMiss) => (Level::L1, Snoop::Unknown),
            Some(Class::OtherStore) | None => (Level::Unknown, Snoop::Unknown),
        };
        entry.access.is_miss = class == Some(Class::StoreMiss);
        self.log.push(entry);
    }

    fn give_row(&mut self, row: &AccessRow, wholes: &ByClass, line: Access, line_size: u64) {
        let thread = row.tid.map(|(tid, name)| {
            let thread = self.log.threads.add(row.pid, tid);
            self.log.threads.name(thread, name);
            thread
        });
        let address = line.address | (row.offset % line_size);
        let mut entry = Entry {
            access: Access { address, code: row.code, pid: row.pid, ..line },
            stack: self.log.stacks.child(StackId::EMPTY, row.frame),
            thread,
            ..Entry::default()
        };
        let (mut other_loads, mut is_any_estimated) = (row.records.unwrap_or(0), false);
        for class in Class::ALL {
            let (whole, share) = (wholes[class as usize], row.shares[class as usize]);
            let count = ((i128::from(whole) * i128::from(share) + 5_000) / 10_000) as i64;
            entry.access.is_estimated = whole >= INEXACT_FROM;
            is_any_estimated |= entry.access.is_estimated && count > 0;
            other_loads = other_loads.saturating_sub(count);
            self.give(Some(class), count, entry);
        }
        entry.access.is_estimated = is_any_estimated;
        self.give(None, other_loads, entry);
    }

    fn give_rest(&mut self, access: Access, placeholder: Placeholder) {
        let stack = self.log.stacks.child(StackId::EMPTY, placeholder.frame());
        let entry = Entry { access: Access { is_rest: true, ..access }, stack, ..Entry::default() };
        let classes =
            Class::ALL.into_iter().filter(|class| !matches!(class, Class::StoreHit | Class::StoreMiss));
        classes.map(Some).chain([None]).for_each(|class| self.give(class, i64::MAX, entry));
    }
}
