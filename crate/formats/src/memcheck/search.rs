//! A process's last search for leaks: its records and its summary, which become samples.

use model::{Builder, FrameId, Metric, Placeholder, Samples, StringId, Unit, sum};
use rustc_hash::FxHashMap;

use super::grammar::{DEFINITE, INDIRECT, KINDS, Loss};

struct Record {
    loss: Loss,
    /// Innermost first.
    frames: Vec<FrameId>,
    /// Counts the series of ascending numbers before its own.
    series: usize,
}

#[derive(Default)]
pub struct Search {
    records: Vec<Record>,
    pub totals: [Option<i64>; 4],
    pub suppressed: i64,
    pub is_in_record: bool,
    /// It began after the program's exit, so no other search follows.
    pub is_at_exit: bool,
    /// It tells what changed since an earlier search, as only one in the middle of a run does.
    pub has_changes: bool,
}

impl Search {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.totals.iter().all(Option::is_none)
    }

    pub fn has_records(&self) -> bool {
        !self.records.is_empty()
    }

    pub fn has_summary(&self) -> bool {
        self.totals.iter().all(Option::is_some)
    }

    /// Under `-q` nothing but the records' numbers shows where the next search begins: in `2 of 5`, the first
    /// rises within a search and the second stays.
    pub fn begin_record(&mut self, loss: Loss) {
        let last = self.records.last().map(|last| (last.loss, last.series));
        let has_other_count =
            last.and_then(|(last, _)| last.count.zip(loss.count)).is_some_and(|(a, b)| a != b);
        let is_after_summary = self.totals[DEFINITE].is_some();
        if !self.is_at_exit && (is_after_summary || has_other_count && !loss.is_change) {
            *self = Self::default();
        }
        let series = last.map_or(0, |(last, series)| {
            let is_next = last.number < loss.number && last.is_change == loss.is_change && !has_other_count;
            series + usize::from(!is_next)
        });
        self.records.push(Record { loss, frames: Vec::new(), series });
        (self.is_in_record, self.has_changes) = (true, loss.is_change);
    }

    /// The frames of other errors are not even stored.
    pub fn add_frame(&mut self, is_innermost: bool, frame: &mut dyn FnMut() -> FrameId) {
        let Some(record) = self.records.last_mut() else { return };
        self.is_in_record &= !is_innermost || record.frames.is_empty();
        record.frames.extend(self.is_in_record.then(frame));
    }

    pub fn set_total(&mut self, kind: usize, bytes: i64) {
        if self.totals[kind].is_some() && !self.is_at_exit {
            *self = Self::default();
        }
        self.totals[kind] = self.totals[kind].max(Some(bytes));
    }

    /// A search for changes leaves out what stayed the same, and a paste may hold records in any order or
    /// twice. So a record of an earlier series counts too if it must still hold, unless its stack comes again.
    fn counted(&self) -> Vec<&Record> {
        let latest: FxHashMap<_, _> =
            self.records.iter().map(|it| ((it.loss.kind, &it.frames), it.series)).collect();
        let last = self.records.last().map(|record| record.series);
        let holds = |it: &Record| Some(it.series) == last || self.is_at_exit || it.loss.kind == DEFINITE;
        self.records
            .iter()
            .filter(|it| holds(it) && latest[&(it.loss.kind, &it.frames)] == it.series)
            .collect()
    }

    /// Memcheck tells indirectly lost bytes twice: in the record of the lost blocks that hold them, and on request
    /// in records of their own. The first is where to mend the leak, so the second is a metric apart.
    pub fn samples(&self, out: &mut Builder) -> (Vec<Metric>, Samples) {
        let records = self.counted();
        let of_kind = |kind| -> Vec<_> {
            records.iter().filter(|it| it.loss.kind == kind).map(|it| (&it.frames, it.loss.bytes)).collect()
        };
        let bytes = |rows: &[(_, i64)]| sum(rows.iter().map(|row| row.1));
        let mut columns: Vec<_> = (0..KINDS.len()).map(|kind| (kind, of_kind(kind))).collect();
        let holders = records.iter().filter(|it| it.loss.indirect > 0);
        let holders: Vec<_> = holders.map(|it| (&it.frames, it.loss.indirect)).collect();
        let mut totals = self.totals;
        let indirect = *totals[INDIRECT].get_or_insert(bytes(&holders).max(bytes(&columns[INDIRECT].1)));
        // A record also counts suppressed blocks among those that it holds, and does not say how many.
        if !holders.is_empty() && bytes(&holders) <= indirect {
            let own = std::mem::replace(&mut columns[INDIRECT].1, holders);
            columns.extend((!own.is_empty()).then_some((INDIRECT, own)));
        }
        if records.iter().any(|record| record.frames.is_empty()) {
            out.warn(model::Loss::Data, None, "A loss record has no stack.");
        }
        let mut samples = Samples::new(columns.len());
        for (column, (kind, rows)) in columns.iter().enumerate() {
            let mut push = |frames: &[FrameId], bytes: i64| {
                let (stack, mut values) = (samples.stacks.add(frames.iter().rev().copied()), [0; 5]);
                values[column] = bytes;
                samples.push(stack, StringId::EMPTY, &values);
            };
            for &(frames, bytes) in rows {
                match frames.is_empty() {
                    true => push(&[out.symbols.add_named_frame(b"???", b"")], bytes),
                    false => push(frames, bytes),
                }
            }
            match totals[*kind].map_or(0, |total| total - bytes(rows)) {
                0 => {}
                unlisted @ 1.. => push(&[Placeholder::NoStack.frame()], unlisted),
                _ => out.warn(model::Loss::Data, None, "The loss records add up to more than the summary."),
            }
        }
        let metric = |(words, column): (&str, &Vec<i64>)| {
            let title = [words[..1].to_ascii_uppercase(), words[1..].to_owned()].concat();
            Metric::new(words.replace(' ', "_"), title, Unit::Bytes, out.total(column))
        };
        let names = KINDS.into_iter().chain(["indirectly lost by allocation"]);
        (names.zip(&samples.values).map(metric).collect(), samples)
    }
}
