//! Bounds from recorded stacks. A stack counts surely, possibly or not at all.

use std::rc::Rc;

use model::{Document, FrameId, Placeholder, Result, Section, Shape, Snapshots, StackId, add_to};

use super::{Doubt, Figure, Meant};
use crate::compare::most_heap;
use crate::filter::Marks;
use crate::is_entry_point;
use crate::ownership::Owners;
use crate::{FrameTree, Rewriter, Scope};

/// The lowest default limit on a stack's depth, which is Valgrind's `--num-callers`.
const LOWEST_DEPTH_LIMIT: u32 = 12;

pub struct Judge<'a> {
    section: &'a Section,
    rewriter: Rewriter<'a>,
    owners: Rc<Owners>,
    meant: Option<Meant>,
}

/// What a run of adjacent frames shows.
#[derive(Clone, Copy, Default)]
struct Seen {
    marks: Marks,
    depth: u32,
    outermost: FrameId,
    /// Whether the meant function has the stack's self cost. `None` while all frames hand it to their callers.
    has_self_cost: Option<Answer>,
    is_on_stack: Answer,
    /// It reaches the start of the program, of a thread or of the loader.
    has_root: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
enum Answer {
    #[default]
    No,
    Possibly,
    Yes,
}

/// Whether a stack's cost is part of what was measured, and why the truth may be otherwise.
type Verdict = (bool, Option<Doubt>);

impl Seen {
    fn called_by(self, outer: Self) -> Self {
        Self {
            marks: self.marks.under(outer.marks),
            depth: self.depth + outer.depth,
            outermost: if outer.depth > 0 { outer.outermost } else { self.outermost },
            has_self_cost: self.has_self_cost.or(outer.has_self_cost),
            is_on_stack: self.is_on_stack.max(outer.is_on_stack),
            has_root: self.has_root || outer.has_root,
        }
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(document: &'a Document, scope: &'a Scope, meant: Option<Meant>) -> Result<Self> {
        let (section, rewriter) = (scope.section(document)?, Rewriter::new(document, scope)?);
        Ok(Self { section, rewriter, owners: Owners::new(document, &scope.filter), meant })
    }

    fn see(&self, frame: FrameId) -> Seen {
        let symbols = self.rewriter.symbols;
        let (function, role) = (symbols.frame(frame).function, self.owners.of_frame(frame));
        let is_meant = match &self.meant {
            None => Answer::Yes,
            Some(meant) if meant.marks[function.index()] => Answer::Yes,
            Some(meant) if meant.is_absent && role.is_nameless => Answer::Possibly,
            Some(_) => Answer::No,
        };
        // Folding never takes the cost from the function that a limit names, which would then always pass.
        let is_site = is_meant != Answer::No || self.rewriter.is_site(frame) && !function.is_placeholder();
        Seen {
            marks: self.rewriter.marks(frame),
            depth: 1,
            outermost: frame,
            has_self_cost: is_site.then_some(is_meant),
            is_on_stack: is_meant,
            has_root: role.is_starter || role.chores.is_loader || is_entry_point(symbols.name(function)),
        }
    }

    /// For the empty stack and each row, which is its parent and its frame. Parents come first.
    fn verdicts(
        &self,
        rows: &mut dyn Iterator<Item = (usize, FrameId)>,
        runs_outwards: bool,
    ) -> Vec<Verdict> {
        let mut seen = vec![Seen::default()];
        for (parent, frame) in rows {
            let (known, next) = (seen[parent], self.see(frame));
            seen.push(if runs_outwards { known.called_by(next) } else { next.called_by(known) });
        }
        // Valgrind and heaptrack follow a stack to its root unless they meet a limit. Others also start from threads'
        // own functions, so only their deepest stacks are suspect.
        let Section { shape, is_leak_check, blocks, .. } = self.section;
        let depth_limit = match matches!(shape, Shape::Snapshots(_)) || *is_leak_check || blocks.is_some() {
            true => 1,
            false => seen.iter().map(|it| it.depth).fold(LOWEST_DEPTH_LIMIT, u32::max),
        };
        seen.iter().map(|seen| self.verdict(seen, depth_limit)).collect()
    }

    fn verdict(&self, seen: &Seen, depth_limit: u32) -> Verdict {
        let unknown_callers = match seen.outermost {
            frame if seen.depth == 0 || frame == Placeholder::NoStack.frame() => Some(Doubt::NoStack),
            frame if frame == Placeholder::BelowThreshold.frame() => Some(Doubt::BelowThreshold),
            _ => (seen.depth >= depth_limit && !seen.has_root).then_some(Doubt::CutStack),
        };
        let answer = match &self.meant {
            None => Some(Answer::Yes),
            Some(meant) if meant.is_inclusive => Some(seen.is_on_stack).filter(|&it| it != Answer::No),
            Some(_) => seen.has_self_cost,
        };
        let is_kept = self.rewriter.keeps(seen.marks);
        let is_filter_open = unknown_callers.is_some() && self.rewriter.heeds_callers(seen.marks);
        let doubt = match answer {
            _ if !is_kept && !is_filter_open => None,
            Some(Answer::No) => None,
            Some(Answer::Possibly) => Some(Doubt::Unnamed),
            Some(Answer::Yes) => unknown_callers.filter(|_| is_filter_open),
            None => unknown_callers,
        };
        (is_kept && answer == Some(Answer::Yes), doubt)
    }
}

fn total<'a>(costs: impl Iterator<Item = (&'a Verdict, i64)>) -> Figure {
    let mut figure = Figure::default();
    for ((counts, doubt), cost) in costs {
        add_to(&mut figure.measured, if *counts { cost } else { 0 });
        match doubt {
            Some(doubt) => figure.add_doubtful(cost, doubt.clone()),
            None if *counts => {
                [&mut figure.least, &mut figure.most].into_iter().for_each(|it| add_to(it, cost))
            }
            None => {}
        }
    }
    figure
}

pub fn of_tree(tree: &FrameTree, judge: &Judge) -> Figure {
    let mut rows = tree.rows().map(|row| (tree.parent[row] as usize, tree.frame[row]));
    total(judge.verdicts(&mut rows, tree.is_inverted).iter().zip(tree.stack_cost.iter().copied()))
}

pub fn of_heap(heap: &Snapshots, judge: &Judge) -> Figure {
    let verdicts =
        judge.verdicts(&mut heap.paths.iter().map(|(_, parent, frame)| (parent.index(), frame)), true);
    let judged = |(path, bytes): (StackId, i64)| (&verdicts[path.index()], bytes);
    let mut moments: Vec<_> = (heap.snapshots.iter())
        .map(|snapshot| match snapshot.is_detailed() {
            true => total(heap.entries(snapshot).map(judged)),
            false => Figure { most: snapshot.heap, doubts: vec![Doubt::NotDetailed], ..Figure::default() },
        })
        .collect();
    // Where each path's own maximum is known, the snapshots are not all that there is to go by.
    let maxima = || heap.run_paths.iter().copied().zip(heap.run_most.iter().copied()).map(judged);
    let largest = maxima().filter(|it| *it.0 == (true, None)).map(|it| it.1).max().unwrap_or(0);
    let mut together = total(maxima());
    together.note(Doubt::BetweenSnapshots);
    moments.push(Figure {
        most: together.most.min(most_heap(heap)),
        doubts: together.doubts,
        ..Figure::exact(largest)
    });

    let greatest = |bound: fn(&Figure) -> i64| moments.iter().map(bound).max().unwrap_or(0);
    let (measured, least, most) =
        (greatest(|it| it.measured), greatest(|it| it.least), greatest(|it| it.most));
    let mut figure = Figure { measured, least, most, doubts: Vec::new() };
    moments.into_iter().filter(|it| it.most > least).flat_map(|it| it.doubts).for_each(|it| figure.note(it));
    figure
}
