//! The header and snapshots of one process, which become one section.

use model::{Builder, Loss, Measure, Metric, Section, Shape, Snapshot, Snapshots, StackId, Unit, sum};

use super::grammar::Header;
use super::time::Time;
use super::tree::TreeBuilder;
use super::xtree;
use crate::common::sections::{add_command, run_title};

/// Massif's instruction count can step back a little. A larger step than this share is another process.
const CLOCK_SLACK: f64 = 0.01;
/// The options that change which bytes count, whose they are, or where the peak is.
const SETTINGS: [&str; 5] = ["pages-as-heap=yes", "heap=no", "stacks=yes", "ignore-fn=", "alloc-fn="];

#[derive(Default)]
pub struct Timeline {
    pub snapshots: Snapshots,
    pub tree: TreeBuilder,
    /// One for each snapshot. The scale that they share is known only at the end.
    times: Vec<Time>,
    pub time_unit: Option<Unit>,
    command: Option<String>,
    xtree: xtree::Found,
    pub is_heaptrack: bool,
    pub counts_pages: bool,
    /// Where a node first announced children that did not follow.
    pub missing_children_at: Option<u64>,
}

impl Timeline {
    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    pub fn has_header(&self) -> bool {
        self.time_unit.is_some()
    }

    pub fn last_number(&self) -> Option<u64> {
        self.snapshots.snapshots.last().map(|last| last.number)
    }

    /// Whether a snapshot can be this run's next.
    pub fn continues_with(&self, number: u64, time: Time) -> bool {
        self.last_number().is_none_or(|last| last < number)
            && self.times.last().is_none_or(|last| time.roughly() >= last.roughly() * (1.0 - CLOCK_SLACK))
    }

    /// The start of another run whose header was lost, and is taken to be the same.
    pub fn sibling(&self) -> Self {
        Self { time_unit: self.time_unit, is_heaptrack: self.is_heaptrack, ..Self::default() }
    }

    pub fn read_header(&mut self, header: Header, line: u64, out: &mut Builder) {
        match header {
            Header::Description(text @ b"heaptrack") => {
                self.is_heaptrack = true;
                out.add_detail("Recorded by", text);
            }
            Header::Description(b"" | b"(none)" | b"xtree.produce_report") => {}
            Header::Description(text) => {
                out.add_detail("Options", text);
                for option in format!(" {}", String::from_utf8_lossy(text)).split(" --") {
                    if SETTINGS.iter().any(|setting| option.starts_with(setting)) {
                        out.add_setting(&format!("--{}", option.trim_end()), &[]);
                    }
                }
            }
            Header::Command(text) => self.command = Some(add_command(text, out)),
            Header::TimeUnit(unit) => {
                if unit.is_none() {
                    let message = "The time unit is unknown, so times are shown as plain numbers.";
                    out.warn(Loss::None, Some(line), message);
                }
                self.time_unit = Some(unit.unwrap_or(Unit::Count));
            }
        }
    }

    pub fn push(&mut self, snapshot: Snapshot, time: Time) {
        self.snapshots.snapshots.push(snapshot);
        self.times.push(time);
    }

    /// Makes the latest snapshot the peak. Massif marks only one.
    pub fn mark_peak(&mut self, line: u64, out: &mut Builder) {
        let Snapshots { snapshots, marked_peak, .. } = &mut self.snapshots;
        let latest = snapshots.len() - 1;
        if marked_peak.is_some() {
            let message = "Several snapshots are marked as the peak. The largest of them is used.";
            out.warn(Loss::None, Some(line), message);
        }
        if marked_peak.is_none_or(|earlier| snapshots[earlier].total() < snapshots[latest].total()) {
            *marked_peak = Some(latest);
        }
    }

    /// Says that the latest snapshot is one of an xtree's measures.
    pub fn mark_measure(&mut self, measure: usize, line: u64, out: &mut Builder) {
        if self.xtree[measure].replace(self.times.len() - 1).is_some() {
            out.warn(Loss::None, Some(line), "The report gives a measure twice. The last one is used.");
        }
    }

    /// The run must not be empty. `nth` counts the runs of its file from 1.
    pub fn add_section(mut self, nth: usize, out: &mut Builder) {
        let file = out.file_prefix.strip_suffix(": ");
        let title = match (file, nth) {
            (Some(file), 2..) => format!("{file}, run {nth}"),
            _ => run_title("Heap", out),
        };
        let process = file.and_then(crate::common::names::process_in_name);
        let section = Section { command: self.command.take(), process, ..self.into_section(title, out) };
        out.sections.push(section);
    }

    fn into_section(mut self, title: String, out: &mut Builder) -> Section {
        // heaptrack counts the children that hold nothing, but does not write them.
        if let (Some(line), false) = (self.missing_children_at, self.is_heaptrack) {
            let message = "A tree lacks lines that it announces, so some callers or sites are missing.";
            out.warn(Loss::Data, Some(line), message);
        }
        if self.xtree.iter().any(Option::is_some) {
            return xtree::section(title, &self.snapshots, self.xtree);
        }
        let decimals = self.times.iter().map(|time| time.decimals()).max().unwrap_or(0);
        let unit = self.time_unit.unwrap_or_else(|| {
            let message = "The header is missing, so the command and the time unit are unknown.";
            out.warn(Loss::None, None, message);
            Unit::Count
        });
        self.snapshots.time = Measure { unit, decimals };
        for (snapshot, time) in self.snapshots.snapshots.iter_mut().zip(self.times) {
            snapshot.time = time.scaled(decimals);
            if snapshot.time == i64::MAX || snapshot.total() == i64::MAX {
                out.warn_overflow(None);
            }
        }
        if level_times(&mut self.snapshots) {
            out.add_detail(
                "Times",
                b"The clock stepped back slightly; the snapshots concerned share one time.",
            );
        }
        if self.is_heaptrack && self.snapshots.paths.count() == 1 {
            let message =
                "This export names no functions, a fault of heaptrack 1.4. Only the totals are shown.";
            out.warn(Loss::None, None, message);
        }
        (self.snapshots.is_converted, self.snapshots.counts_pages) = (self.is_heaptrack, self.counts_pages);
        self.snapshots.entry_path.shrink_to_fit();
        self.snapshots.entry_bytes.shrink_to_fit();
        let peak = &self.snapshots.snapshots[self.snapshots.peak()];
        let what = if self.counts_pages { "Mapped pages" } else { "Heap" };
        let metric =
            |name, when, bytes| Metric::new(name, format!("{what} at the {when}"), Unit::Bytes, bytes);
        let metrics =
            vec![metric("heap", "peak", peak.heap), metric("end_bytes", "end", add_end(&mut self.snapshots))];
        Section::of_allocations(title, metrics, Shape::Snapshots(self.snapshots))
    }
}

/// Gives the heap at the end its stacks, and returns its size. They are those of the last tree, unless the heap has
/// fallen below that since. The rest has none.
fn add_end(heap: &mut Snapshots) -> i64 {
    let (end, snapshots) = (heap.end(), &heap.snapshots);
    let tree = snapshots[..=end].iter().rposition(Snapshot::is_detailed);
    // A steady heap varies a little, which must not cost it all its names.
    let is_kept = |&tree: &usize| {
        snapshots[tree..=end].iter().all(|it| it.heap >= snapshots[tree].heap - snapshots[tree].heap / 100)
    };
    let entries = tree.filter(is_kept).into_iter().flat_map(|tree| heap.entries(&snapshots[tree]));
    let (mut paths, mut bytes): (Vec<_>, Vec<_>) = entries.unzip();
    let mut rest = snapshots[end].heap.saturating_sub(sum(bytes.iter().copied()));
    let fall = rest.min(0);
    for held in &mut bytes {
        let kept = held.saturating_add(fall).max(0);
        (rest, *held) = (rest.saturating_add(held.saturating_sub(kept)), kept);
    }
    paths.push(StackId::EMPTY);
    bytes.push(rest);
    (heap.run_paths, heap.run_values) = (paths, vec![bytes]);
    heap.snapshots[end].heap
}

/// Makes times rise with the snapshots' order, and leaves the peak's as it is. Says whether any changed.
fn level_times(heap: &mut Snapshots) -> bool {
    let peak = heap.peak();
    let snapshots = &mut heap.snapshots;
    let steps_back = snapshots.windows(2).any(|pair| pair[0].time > pair[1].time);
    for index in (0..peak).rev() {
        snapshots[index].time = snapshots[index].time.min(snapshots[index + 1].time);
    }
    for index in peak + 1..snapshots.len() {
        snapshots[index].time = snapshots[index].time.max(snapshots[index - 1].time);
    }
    steps_back
}
