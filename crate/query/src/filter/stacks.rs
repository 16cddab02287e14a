//! Filters on recorded stacks, where every result is exact.

use std::rc::Rc;

use model::{Document, FrameId, FunctionId, Placeholder, Result, StackId, Stacks, Symbols, add_to};

use super::branches::branches;
use super::{Marks, Matcher};
use crate::ownership::{Chores, Owners, Role};
use crate::{Action, Filter, FrameTree, Paged, Scope};

/// Applies a scope's filter, except its `key` and `minimum`, to stacks.
pub struct Rewriter<'a> {
    pub(crate) symbols: &'a Symbols,
    filter: &'a Filter,
    /// Empty if the filter changes no stack.
    frames: Rc<Vec<Treatment>>,
    /// The frames without names that are sites in this section.
    branches: Option<Paged<bool>>,
    focus_bits: u32,
    hides: bool,
    /// The outermost frame of each stack is its thread, which no rule touches.
    has_thread_roots: bool,
}

#[derive(Clone, Copy, Default)]
struct Treatment {
    marks: Marks,
    claim: Claim,
    /// It stays only where no better frame has the cost.
    is_library: bool,
    chores: Chores,
}

/// A stack's cost goes to the frame with the best claim: the innermost of the first two kinds, else the outermost.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Claim {
    #[default]
    Full,
    /// A site among frames that have no names.
    Branch,
    OwnWrapper,
    Named,
    Any,
    /// Of a stack without frames.
    None,
}

impl Treatment {
    fn folded(role: Role, folds_allocators: bool, folds_libraries: bool) -> Self {
        let is_library = folds_libraries && !role.is_own();
        let claim = match is_library || folds_allocators && role.is_plumbing() {
            false => Claim::Full,
            true if role.is_own() => Claim::OwnWrapper,
            true if role.is_telling() => Claim::Named,
            true => Claim::Any,
        };
        let chores = if folds_allocators { role.chores } else { Chores::default() };
        Self { marks: Marks::default(), claim, is_library, chores }
    }

    /// Whether it takes the cost from the frames further out, the best of which has this claim.
    fn takes_from(self, outer: Claim) -> bool {
        !self.marks.is_merged && (self.claim < outer || self.claim == outer && outer <= Claim::Branch)
    }
}

/// How far the rewriting of a stack has come, going inwards.
#[derive(Clone, Copy, Default)]
struct Progress {
    stack: StackId,
    /// The stack up to the frame that has the cost so far, and that frame's claim.
    site: (StackId, Claim),
    /// Where a focus starts the stack anew.
    root: StackId,
    marks: Marks,
    chores: Chores,
}

impl Progress {
    fn at(root: StackId) -> Self {
        Self { stack: root, site: (root, Claim::None), root, ..Self::default() }
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(document: &'a Document, scope: &'a Scope) -> Result<Self> {
        let (symbols, section, filter) = (&document.symbols, scope.section(document)?, &scope.filter);
        let folds_allocators = filter.fold_allocators && section.has_plumbing();
        let owners = (folds_allocators || filter.fold_libraries).then(|| Owners::new(document, filter));
        let matcher = Matcher::new(&filter.rules, symbols)?;
        let treat = |(id, frame): (FrameId, &model::Frame)| {
            let marks = matcher.marks(frame.function, frame.file);
            let folded = owners.as_ref().filter(|_| marks.focus == 0).map(|owners| {
                let folds_libraries = filter.fold_libraries && owners.is_mixed;
                Treatment::folded(owners.of_frame(id), folds_allocators, folds_libraries)
            });
            Treatment { marks, ..folded.unwrap_or_default() }
        };
        let mut frames = Rc::<Vec<_>>::default();
        if owners.is_some() || filter.collapse_recursion || !filter.rules.is_empty() || symbols.has_copies() {
            let treat_all = || (0..).map(FrameId).zip(symbols.frames()).map(treat).collect();
            frames = document.cache.value("treatments", &(filter, folds_allocators), treat_all);
        }
        let is_unnamed =
            |frame: FrameId| frames[frame.index()].claim == Claim::OwnWrapper && symbols.is_unnamed(frame);
        let branches = (folds_allocators && !filter.joins_unnamed && symbols.has_copies())
            .then(|| branches(section, frames.len(), &is_unnamed));
        let has_thread_roots = scope.apart && section.threads.is_some();
        let hides = filter.rules.iter().any(|rule| rule.action == Action::Hide);
        let focus_bits = matcher.focus_bits();
        Ok(Self { symbols, filter, frames, branches, focus_bits, hides, has_thread_roots })
    }

    fn of(&self, frame: FrameId) -> Treatment {
        let treatment = self.frames.get(frame.index()).copied().unwrap_or_default();
        match &self.branches {
            Some(branches) if branches[frame.index()] => Treatment { claim: Claim::Branch, ..treatment },
            _ => treatment,
        }
    }

    fn shown(&self, frame: FrameId) -> FrameId {
        let is_apart = !self.filter.joins_unnamed && self.symbols.is_unnamed(frame);
        if is_apart { frame } else { self.symbols.joined(frame) }
    }

    /// Whether the frame has the cost of what it calls, if nothing further in claims it.
    pub(crate) fn is_site(&self, frame: FrameId) -> bool {
        self.of(frame).takes_from(Claim::Full)
    }

    /// Whether a stack with these marks keeps its cost.
    pub(crate) fn keeps(&self, marks: Marks) -> bool {
        marks.focus == self.focus_bits && !marks.is_hidden
    }

    /// Whether more callers could change that.
    pub(crate) fn heeds_callers(&self, marks: Marks) -> bool {
        !marks.is_hidden && (self.hides || marks.focus != self.focus_bits)
    }

    pub(crate) fn marks(&self, frame: FrameId) -> Marks {
        self.of(frame).marks
    }

    /// What stands for a whole stack in place of its frames.
    fn stand_in(&self, claim: Claim, chores: Chores) -> Option<Placeholder> {
        let is_chore =
            claim >= Claim::Named || self.filter.separates_buffers && (chores.is_stdio || chores.is_profiler);
        chores.name().filter(|_| is_chore).or((claim == Claim::None).then_some(Placeholder::Hidden))
    }

    fn descend(&self, mut at: Progress, frame: FrameId, stacks: &mut Stacks) -> Progress {
        let (treatment, frame) = (self.of(frame), self.shown(frame));
        let marks = treatment.marks.under(at.marks);
        if at.marks.focus != self.focus_bits && marks.focus == self.focus_bits {
            at = Progress::at(at.root);
        }
        (at.marks, at.chores) = (marks, at.chores.and(treatment.chores));
        let function = |frame| self.symbols.frame(frame).function;
        let is_repeat = self.filter.collapse_recursion
            && at.stack != StackId::EMPTY
            && function(stacks.node(at.stack).1) == function(frame);
        let takes = treatment.takes_from(at.site.1);
        if marks.is_merged || marks.is_hidden || is_repeat || treatment.is_library && !takes {
            return at;
        }
        let child = stacks.child(at.stack, frame);
        at.stack = if treatment.is_library { at.stack } else { child };
        at.site = if takes { (child, treatment.claim) } else { at.site };
        at
    }

    /// Where the cost of a whole stack goes, unless it is removed.
    fn end(&self, at: Progress, stacks: &mut Stacks) -> Option<StackId> {
        let stand_in = self.stand_in(at.site.1, at.chores);
        self.keeps(at.marks).then(|| stand_in.map_or(at.site.0, |it| stacks.child(at.root, it.frame())))
    }

    /// One stack, outermost frame first. `None` if the filter removes it.
    pub fn rewrite(&self, frames: &[FrameId]) -> Option<Vec<FrameId>> {
        let frames = if frames.is_empty() { &[Placeholder::NoStack.frame()] } else { frames };
        let mut stacks = Stacks::default();
        let at = frames
            .iter()
            .fold(Progress::at(StackId::EMPTY), |at, &frame| self.descend(at, frame, &mut stacks));
        let stack = self.end(at, &mut stacks)?;
        let mut frames: Vec<_> = stacks.walk_back(stack).collect();
        frames.reverse();
        Some(frames)
    }

    /// For each row of `stacks`: whether its cost is kept, and whether its last frame is too.
    pub fn kept(&self, stacks: &Stacks) -> Vec<(bool, bool)> {
        let mut seen = vec![(Marks::default(), Claim::None); stacks.count()];
        let mut kept = vec![(self.keeps(Marks::default()), self.keeps(Marks::default())); stacks.count()];
        for (stack, parent, frame) in stacks.iter() {
            let (treatment, (outer_marks, outer_claim)) = (self.of(frame), seen[parent.index()]);
            let (marks, takes) = (treatment.marks.under(outer_marks), treatment.takes_from(outer_claim));
            seen[stack.index()] = (marks, if takes { treatment.claim } else { outer_claim });
            let stays = !marks.is_merged && (takes || !treatment.is_library);
            kept[stack.index()] = (self.keeps(marks), self.keeps(marks) && stays);
        }
        kept
    }

    pub(crate) fn apply(&self, tree: FrameTree) -> FrameTree {
        if self.frames.is_empty() {
            return tree;
        }
        if tree.is_inverted {
            return self.apply_inverted(&tree);
        }
        let mut stacks = Stacks::default();
        // From the root to the latest row.
        let mut open = vec![(0, Progress::at(StackId::EMPTY))];
        let (mut stack_cost, mut calls) = (vec![0], vec![0]);
        for row in tree.rows() {
            while open.pop_if(|above| above.0 != tree.parent[row] as usize).is_some() {}
            if self.has_thread_roots && tree.parent[row] == 0 {
                open.push((row, Progress::at(stacks.child(StackId::EMPTY, tree.frame[row]))));
                continue;
            }
            let (before, treatment) = (open[open.len() - 1].1, self.of(tree.frame[row]));
            let after = self.descend(before, tree.frame[row], &mut stacks);
            open.push((row, after));
            let Some(stack) = self.end(after, &mut stacks) else { continue };
            stack_cost.resize(stacks.count(), 0);
            add_to(&mut stack_cost[stack.index()], tree.stack_cost[row]);
            if let Some(&count) = tree.calls.get(row).filter(|_| treatment.takes_from(before.site.1)) {
                calls.resize(stacks.count(), 0);
                add_to(&mut calls[stack.index()], count);
            }
        }
        stack_cost.resize(stacks.count(), 0);
        calls.resize(if tree.calls.is_empty() { 0 } else { stacks.count() }, 0);
        drop(tree);
        FrameTree::new(&stacks, &stack_cost, &calls).without_idle_rows()
    }

    fn apply_inverted(&self, tree: &FrameTree) -> FrameTree {
        let (mut stacks, mut stack_cost, mut frames) = (Stacks::default(), vec![0], Vec::new());
        for end in tree.rows().filter(|&row| tree.stack_cost[row] != 0) {
            let inwards = std::iter::successors(Some(end), |&row| Some(tree.parent[row] as usize));
            frames.clear();
            frames.extend(inwards.take_while(|&row| row != 0).map(|row| tree.frame[row]));
            let Some(rewritten) = self.rewrite(&frames) else { continue };
            let stack = stacks.add(rewritten.into_iter().rev());
            stack_cost.resize(stacks.count(), 0);
            add_to(&mut stack_cost[stack.index()], tree.stack_cost[end]);
        }
        FrameTree::inverted(&stacks, &stack_cost)
    }

    /// For each of a heap's paths, which run outwards: the function that its bytes go to, if any.
    pub(crate) fn sites(&self, paths: &Stacks) -> Vec<Option<FunctionId>> {
        let start = (Marks::default(), Chores::default(), FunctionId::default(), Claim::None);
        let mut states = vec![start; paths.count()];
        for (path, parent, frame) in paths.iter() {
            let treatment = self.of(frame);
            let (seen, chores, mut site, mut claim) = states[parent.index()];
            let is_better = treatment.claim < claim || treatment.claim == claim && claim > Claim::Branch;
            if is_better && !treatment.marks.is_merged {
                (site, claim) = (self.symbols.frame(self.shown(frame)).function, treatment.claim);
            }
            states[path.index()] = (treatment.marks.under(seen), chores.and(treatment.chores), site, claim);
        }
        (states[0].2, states[0].3) = (Placeholder::NoStack.function(), Claim::Full);
        let site = |(seen, chores, site, claim)| {
            self.keeps(seen).then(|| self.stand_in(claim, chores).map_or(site, Placeholder::function))
        };
        states.into_iter().map(site).collect()
    }
}
