//! Puts rows and trees together into runs, and says what a paste lacks.

use model::{Builder, Loss, Snapshot, Unit, sum};

use super::depths::{Depths, depths, ends_stack};
use super::grammar;
use super::preamble::Preamble;
use super::tree_text::{Node, TreeText, is_whole, whole_part};
use crate::massif::grammar::Header;
use crate::massif::time::Time;
use crate::massif::timeline::Timeline;
use crate::massif::xtree;

#[derive(Default)]
pub struct Report {
    pub preamble: Preamble,
    pub skipped_at: Option<u64>,
    pub damaged_row_at: Option<u64>,
    timeline: Timeline,
    runs: usize,
    /// The row just above, as an index into the run's snapshots.
    latest_row: Option<usize>,
    /// Where the indentation of a tree was first found lost.
    guessed_at: Option<u64>,
    wrapped_at: Option<u64>,
    has_siteless_tree: bool,
}

impl Report {
    pub fn end_run_at_preamble(&mut self, out: &mut Builder) {
        if !self.timeline.is_empty() {
            self.end_run(out);
        }
    }

    pub fn set_time_unit(&mut self, unit: Unit, out: &mut Builder) {
        if self.timeline.time_unit.is_some_and(|known| known != unit) && !self.timeline.is_empty() {
            self.end_run(out);
        }
        self.timeline.time_unit = Some(unit);
    }

    pub fn add_row(&mut self, row: Snapshot, line: u64, out: &mut Builder) {
        // People quote the row that they talk about once more.
        let figures = |row: &Snapshot| (row.time, row.heap, row.extra, row.stacks);
        let known = self.find_row(row.number);
        self.latest_row = known.filter(|&index| figures(&self.rows()[index]) == figures(&row));
        if self.latest_row.is_some() {
            return;
        }
        let time = Time::new(row.time, b"");
        if !self.timeline.continues_with(row.number, time) {
            let message = "The rows are of more than one run, or out of order. Each series is a section.";
            out.warn(Loss::None, Some(line), message);
            self.end_run(out);
        }
        self.latest_row = Some(self.rows().len());
        self.timeline.push(row, time);
    }

    fn rows(&self) -> &[Snapshot] {
        &self.timeline.snapshots.snapshots
    }

    fn find_row(&self, number: u64) -> Option<usize> {
        self.rows().binary_search_by_key(&number, |row| row.number).ok()
    }

    pub fn add_tree(&mut self, text: TreeText, out: &mut Builder) {
        let line = text.first_line;
        let mended = text.mend();
        self.skipped_at = self.skipped_at.or(mended.skipped_at);
        self.wrapped_at = self.wrapped_at.or(mended.was_wrapped.then_some(line));
        let (root, mut nodes) = mended.nodes();
        let root = grammar::size(root).map_or(root, |(label, _)| label.trim_ascii_start());
        let is_cut = self.trim_end(&text, &mut nodes);
        if text.root_bytes.is_none() && !drop_siteless(&mut nodes, line, out) {
            self.has_siteless_tree = true;
            return;
        }
        let Depths { depths, is_guessed } = depths(&nodes, text.root_bytes);
        self.guessed_at = self.guessed_at.or(is_guessed.then_some(line));
        let sites =
            sum(nodes.iter().zip(&depths).filter(|(_, depth)| **depth == 1).map(|(node, _)| node.bytes));

        let row = self.row_of_tree(text.root_bytes, sites);
        if row.is_some_and(|index| self.rows()[index].is_detailed()) {
            let message = "A snapshot's tree is given twice. The first one is used.";
            return out.warn(Loss::None, Some(line), message);
        }
        let outer = row.is_none().then(|| self.start_lone_tree(&text, sites, out));
        let index = row.unwrap_or(0);
        let bytes = self.rows()[index].heap;
        self.fill(index, &nodes, &depths, line, out);
        self.timeline.counts_pages |= root.starts_with(b"(page allocation");
        if let Some(measure) = xtree::measure(root).filter(|_| index + 1 == self.rows().len()) {
            self.timeline.mark_measure(measure, line, out);
        }
        if is_cut {
            let message = "The text ends inside a tree, so some callers or sites are missing.";
            out.warn(Loss::End, Some(line), message);
        } else if sites < bytes {
            let message = "A tree lists less than its snapshot holds. The rest is shown as \"other\".";
            out.warn(Loss::Data, Some(line), message);
        }
        if let Some(outer) = outer {
            let lone = std::mem::replace(&mut self.timeline, outer);
            self.runs += 1;
            lone.add_section(self.runs, out);
        }
    }

    /// Takes off the prose after the last label, or a label that was cut. Returns whether the tree was cut.
    fn trim_end(&mut self, text: &TreeText, nodes: &mut Vec<Node>) -> bool {
        let Some(last) = nodes.last_mut() else { return false };
        if !is_whole(last.label) {
            if let Some(label) = whole_part(last.label) {
                last.label = label;
                self.skipped_at.get_or_insert(text.first_line);
            } else if text.lacks_line_end && !text.ends_in_spacer() {
                nodes.pop();
                return true;
            }
        }
        text.ends_file && !text.ends_in_spacer() && !nodes.last().is_some_and(ends_stack)
    }

    /// The row just above, or else the peak if rows were left out between the two.
    fn row_of_tree(&mut self, root_bytes: Option<i64>, sites: i64) -> Option<usize> {
        let latest = self.latest_row.take();
        let peak = self.preamble.peak.and_then(|number| self.find_row(number));
        let heap = |index: &usize| self.rows()[*index].heap;
        match root_bytes {
            Some(bytes) => [latest, peak].into_iter().flatten().find(|index| heap(index) == bytes),
            None => latest.filter(|index| heap(index) >= sites),
        }
    }

    /// Makes a run of the tree alone, and gives back the run that it interrupts.
    fn start_lone_tree(&mut self, text: &TreeText, sites: i64, out: &mut Builder) -> Timeline {
        let line = Some(text.first_line);
        let message = "A tree comes without its row of the table, so its time and overhead are unknown.";
        out.warn(Loss::Data, line, message);
        if text.root_bytes.is_none() {
            let message = "A tree lacks its first line, so its total is only that of the sites shown.";
            out.warn(Loss::End, line, message);
        }
        let outer = std::mem::take(&mut self.timeline);
        self.timeline.time_unit = Some(Unit::Count);
        let heap = text.root_bytes.unwrap_or(sites);
        self.timeline.push(Snapshot { heap, ..Snapshot::default() }, Time::default());
        outer
    }

    fn fill(&mut self, index: usize, nodes: &[Node], depths: &[usize], line: u64, out: &mut Builder) {
        let Timeline { snapshots, tree, .. } = &mut self.timeline;
        tree.start(snapshots.snapshots[index].heap, snapshots);
        for (node, &depth) in nodes.iter().zip(depths) {
            tree.add(depth, node.bytes, node.label, snapshots, out);
        }
        snapshots.snapshots[index].entries = Some(tree.finish(snapshots, line, out));
    }

    fn end_run(&mut self, out: &mut Builder) {
        let peak = self.preamble.peak.and_then(|number| self.find_row(number));
        self.warn_of_gaps(peak, out);
        let Preamble { command, options, .. } = std::mem::take(&mut self.preamble);
        let next = self.timeline.sibling();
        let mut timeline = std::mem::replace(&mut self.timeline, next);
        self.latest_row = None;
        if !command.is_empty() {
            timeline.read_header(Header::Command(&command), 0, out);
        }
        timeline.read_header(Header::Description(&options), 0, out);
        if !timeline.is_empty() {
            timeline.snapshots.marked_peak = peak;
            self.runs += 1;
            timeline.add_section(self.runs, out);
        }
    }

    fn warn_of_gaps(&self, peak: Option<usize>, out: &mut Builder) {
        let (Preamble { count, peak: named_peak, .. }, rows) = (&self.preamble, self.rows().len());
        if rows == 0 {
            return;
        }
        match count {
            Some(count) if rows as i64 >= *count => {}
            Some(count) => {
                out.warn(Loss::End, None, &format!("The text holds {rows} of the {count} snapshots."))
            }
            None => {
                let message =
                    "The report's list of snapshots is missing, so the peak is only that of these rows.";
                out.warn(Loss::Data, None, message);
            }
        }
        match (named_peak, peak) {
            (Some(number), None) => {
                let message = format!("The peak, snapshot {number}, is missing. The largest here stands in.");
                out.warn(Loss::Data, None, &message);
            }
            (_, Some(index)) if !self.rows()[index].is_detailed() => {
                out.warn(Loss::Data, None, "The peak's tree is missing, so what it holds is unknown.");
            }
            _ => {}
        }
    }

    /// Fails with the reason why there is nothing to show.
    pub fn finish(mut self, out: &mut Builder) -> Result<(), &'static str> {
        self.end_run(out);
        let notes = [
            (self.skipped_at, "Text that is no part of the report was skipped."),
            (self.damaged_row_at, "A row that is incomplete, or does not add up to its total, was skipped."),
            (self.wrapped_at, "Wrapped lines were joined. A name may have gained or lost a space."),
            (
                self.guessed_at,
                "The trees have lost their indentation, so who calls whom was guessed from the byte counts. \
                 The timeline is exact. To be sure of the functions, open the massif.out file.",
            ),
        ];
        for (line, message) in notes.into_iter().filter(|(line, _)| line.is_some()) {
            out.warn(Loss::Data, line, message);
        }
        match (self.runs, self.has_siteless_tree) {
            (0, true) => {
                Err("this piece of an ms_print tree shows callers, but not the allocation site that \
                              they lead to. Copy the tree from its first line.")
            }
            (0, false) => Err("this ms_print report ends without a row of its tables, and its graph is too \
                               coarse to read. Copy the tables below the graph too, or open the massif.out file."),
            _ => Ok(()),
        }
    }
}

/// An excerpt may start among the callers of a site that it leaves out. Says whether any site is left.
fn drop_siteless(nodes: &mut Vec<Node>, line: u64, out: &mut Builder) -> bool {
    let unbarred = nodes.iter().enumerate().filter(|(_, node)| node.bars == 0);
    let first_site =
        unbarred.min_by_key(|(_, node)| node.column.unwrap_or(usize::MAX)).map(|(index, _)| index);
    if first_site != Some(0) {
        out.warn(Loss::Data, Some(line), "Callers whose allocation site is not in the text were skipped.");
    }
    nodes.drain(..first_site.unwrap_or(0));
    first_site.is_some()
}
