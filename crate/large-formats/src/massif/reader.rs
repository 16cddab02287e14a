//! Follows a file from line to line. A snapshot counts only once all of it has been read.

use model::{Builder, Error, Loss, Result, Section, Shape, Snapshot};

use super::grammar::{Field, Header, Node, TreeKind};
use super::outline::Outline;
use super::time::Time;
use super::timeline::Timeline;
use super::{grammar, xtree};
use crate::common::Parser;
use crate::common::label::Label;
use crate::input::{Line, Lines};

const ONE_FILE_EACH: &str =
    "If the program forks, put %p in --massif-out-file so that each process writes its own file.";

/// What has to come next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Snapshot,
    Time,
    Heap,
    Extra,
    Stacks,
    TreeKind,
    Root,
    Nodes,
    /// After damage, lines are skipped up to the next snapshot or header.
    Recovery,
}

/// The snapshot being read.
#[derive(Default)]
struct Draft {
    snapshot: Snapshot,
    time: Time,
    line: u64,
    is_peak: bool,
    xtree_measure: Option<usize>,
}

#[derive(Default)]
pub struct Reader {
    expect: Expect,
    draft: Draft,
    outline: Outline,

    timeline: Timeline,
    runs_in_file: usize,
    /// The latest line was the rule above a snapshot.
    is_after_rule: bool,
    last_line: u64,
}

impl Parser for Reader {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        lines.for_each(|line| self.read_line(line, out));
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        let cut_line = unfinished.filter(|line| !looks_whole(line.text));
        if let (Some(line), None) = (unfinished, cut_line) {
            self.read_line(line, out);
        }
        let is_inside_snapshot = match self.expect {
            Expect::Snapshot | Expect::Recovery => false,
            Expect::Nodes => self.outline.is_open() && (cut_line.is_some() || !self.timeline.is_heaptrack),
            _ => true,
        };

        match self.expect {
            Expect::Nodes if is_inside_snapshot => self.timeline.tree.discard(&mut self.timeline.snapshots),
            Expect::Nodes => self.end_tree(out),
            _ => {}
        }
        // An empty run is a header that nothing follows.
        let is_cut =
            is_inside_snapshot || cut_line.is_some() || self.is_after_rule || self.timeline.is_empty();
        self.end_run(Timeline::default(), out);
        let last_line = cut_line.map_or(self.last_line, |line| line.number);
        let runs = self.runs_in_file;
        *self = Self::default();
        if runs == 0 {
            return Err(Error::at(
                last_line,
                "this Massif file ends without a complete snapshot. Massif writes its snapshots when the \
                 program exits: let it exit, and copy the whole file.",
            ));
        }
        if is_cut {
            let message =
                "The file is cut off. Its complete snapshots are shown; the peak may have come later.";
            out.warn(Loss::End, Some(last_line), message);
        }
        Ok(())
    }
}

impl Reader {
    #[inline]
    fn read_line(&mut self, line: Line, out: &mut Builder) {
        self.last_line = line.number;
        if self.expect == Expect::Nodes
            && let Some(node) = grammar::node(line.text)
            && let Some(depth) = self.outline.place(&node)
        {
            self.timeline.tree.add(depth, node.bytes, node.label, &mut self.timeline.snapshots, out);
        } else if !line.text.is_empty() {
            self.read_other_line(line, out);
        }
    }

    #[inline(never)]
    fn read_other_line(&mut self, line: Line, out: &mut Builder) {
        let Some(field) = grammar::field(line.text) else {
            return match grammar::node(line.text) {
                Some(root) if self.expect == Expect::Root => self.start_tree(root, out),
                // Text below a whole tree takes nothing away from it.
                None if self.expect == Expect::Nodes && !self.outline.lacks_children() => {
                    self.end_tree(out);
                    self.skip_damage(out);
                }
                _ => self.skip_damage(out),
            };
        };
        self.is_after_rule = matches!(field, Field::Rule);
        let snapshot = &mut self.draft.snapshot;
        match (self.expect, field) {
            (_, Field::Rule | Field::Comment) => {}
            (_, Field::Header(header)) => self.read_header(header, out),
            (_, Field::Snapshot(number)) => {
                self.end_snapshot(out);
                let snapshot = Snapshot { number: number as u64, ..Snapshot::default() };
                self.draft = Draft { snapshot, line: line.number, ..Draft::default() };
                self.expect = Expect::Time;
            }
            (Expect::Time, Field::Time(time)) => (self.draft.time, self.expect) = (time, Expect::Heap),
            (Expect::Heap, Field::Heap(bytes)) => (snapshot.heap, self.expect) = (bytes, Expect::Extra),
            (Expect::Extra, Field::Extra(bytes)) => (snapshot.extra, self.expect) = (bytes, Expect::Stacks),
            (Expect::Stacks, Field::Stacks(bytes)) => {
                (snapshot.stacks, self.expect) = (bytes, Expect::TreeKind)
            }
            (Expect::TreeKind, Field::Tree(kind)) => self.end_totals(kind, out),
            _ => self.skip_damage(out),
        }
    }

    fn read_header(&mut self, header: Header, out: &mut Builder) {
        self.end_snapshot(out);
        // heaptrack 1.4 writes its only header last; any other header down here starts another run.
        if self.timeline.has_header() && !self.timeline.is_empty() {
            self.end_run(Timeline::default(), out);
        }
        self.timeline.read_header(header, self.last_line, out);
    }

    fn end_totals(&mut self, kind: TreeKind, out: &mut Builder) {
        let (number, line) = (self.draft.snapshot.number, Some(self.draft.line));
        if !self.timeline.continues_with(number, self.draft.time) {
            self.end_run(self.timeline.sibling(), out);
        }
        if self.timeline.last_number().map_or(0, |last| last + 1) != number {
            out.warn(Loss::Data, line, "Snapshots are missing, so the peak may be too.");
        }
        if self.timeline.is_empty() && self.runs_in_file > 0 {
            let what = "The file holds more than one run; each is shown as its own section.";
            out.warn(Loss::None, line, &format!("{what} {ONE_FILE_EACH}"));
        }
        self.draft.is_peak = kind == TreeKind::Peak;
        if kind == TreeKind::Empty { self.keep_snapshot() } else { self.expect = Expect::Root }
    }

    fn start_tree(&mut self, root: Node, out: &mut Builder) {
        if root.bytes != self.draft.snapshot.heap {
            let message = "A tree's total differs from its snapshot's mem_heap_B. The difference is shown as \
                           \"other\".";
            out.warn(Loss::Data, Some(self.last_line), message);
        }
        self.timeline.counts_pages |= root.label.starts_with(b"(page allocation");
        self.draft.xtree_measure = xtree::measure(root.label);
        self.outline.start(&root);
        self.timeline.tree.start(self.draft.snapshot.heap, &self.timeline.snapshots);
        self.expect = Expect::Nodes;
    }

    fn end_tree(&mut self, out: &mut Builder) {
        let line = self.draft.line;
        self.draft.snapshot.entries =
            Some(self.timeline.tree.finish(&mut self.timeline.snapshots, line, out));
        if self.outline.lacks_children() {
            self.timeline.missing_children_at.get_or_insert(line);
        }
        self.keep_snapshot();
        if self.draft.is_peak {
            self.timeline.mark_peak(line, out);
        }
        if let Some(measure) = self.draft.xtree_measure {
            self.timeline.mark_measure(measure, line, out);
        }
    }

    fn keep_snapshot(&mut self) {
        self.timeline.push(std::mem::take(&mut self.draft.snapshot), self.draft.time);
        self.expect = Expect::Snapshot;
    }

    /// For a line that cannot belong to the snapshot before it.
    fn end_snapshot(&mut self, out: &mut Builder) {
        match self.expect {
            Expect::Snapshot => {}
            Expect::Nodes => self.end_tree(out),
            _ => self.skip_damage(out),
        }
        self.expect = Expect::Snapshot;
    }

    fn skip_damage(&mut self, out: &mut Builder) {
        let what = match std::mem::replace(&mut self.expect, Expect::Recovery) {
            Expect::Recovery => return,
            Expect::Snapshot => "Text that belongs to no snapshot was skipped.",
            Expect::Nodes => {
                self.timeline.tree.discard(&mut self.timeline.snapshots);
                "A snapshot with a damaged tree was left out."
            }
            _ => "A damaged snapshot was left out.",
        };
        let mixed = "The others may come from more than one process.";
        let is_preamble = self.timeline.is_empty() && self.draft.line == 0;
        match is_preamble {
            // If it was the end of a snapshot, the next one's number shows that.
            true => out.warn(Loss::None, Some(self.last_line), what),
            false => out.warn(Loss::Data, Some(self.last_line), &format!("{what} {mixed} {ONE_FILE_EACH}")),
        }
    }

    fn end_run(&mut self, next: Timeline, out: &mut Builder) {
        let timeline = std::mem::replace(&mut self.timeline, next);
        if timeline.is_empty() {
            return;
        }
        self.runs_in_file += 1;
        timeline.add_section(self.runs_in_file, out);
        // Nothing marks a run's end, but one that has its peak has lost nothing that a budget looks at.
        if let (2.., [.., Section { shape: Shape::Snapshots(earlier), .. }, _]) =
            (self.runs_in_file, &out.sections[..])
            && earlier.marked_peak.is_none()
            && !earlier.is_converted
        {
            let message = "A run gives way to another before it has a peak, so it may be cut off. If it is \
                           whole and never frees, give each run as a file of its own.";
            out.warn(Loss::Data, None, message);
        }
    }
}

/// Copying text often loses the last newline. Such a line is trusted if it could end a file, and ends as
/// a whole line of its kind does.
fn looks_whole(line: &[u8]) -> bool {
    let Some(node) = grammar::node(line) else {
        return matches!(grammar::field(line), Some(Field::Tree(_) | Field::Header(Header::TimeUnit(_))));
    };
    match Label::parse(node.label) {
        Label { name: [], .. } => line.ends_with(b")"),
        Label { name, location, .. } => {
            location.is_some() || line.ends_with(b": ???") || name.ends_with(b"etc.")
        }
    }
}
