//! Filters on recorded stacks, where every result is exact.

use model::{Document, FrameId, FunctionId, Placeholder, Result, StackId, Stacks, Symbols, add_to};

use super::{Marks, Matcher};
use crate::allocators::is_plumbing;
use crate::{Filter, FrameTree, Scope};

/// Applies a scope's filter, except its `key` and `minimum`, to stacks.
pub struct Rewriter<'a> {
    symbols: &'a Symbols,
    /// For each frame, with whether it is plumbing. Empty if the filter changes no stack.
    frames: Vec<(Marks, bool)>,
    focus_bits: u32,
    collapses: bool,
    /// The outermost frame of each stack is its thread, which no rule touches.
    has_thread_roots: bool,
}

/// How far the rewriting of a stack has come, going inwards.
#[derive(Clone, Copy, Default)]
struct Progress {
    stack: StackId,
    /// `stack` without the plumbing at its end.
    site: StackId,
    /// Where a focus starts the stack anew.
    root: StackId,
    focus: u32,
    is_hidden: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(document: &'a Document, scope: &'a Scope) -> Result<Self> {
        let Filter { rules, wrappers, fold_allocators, collapse_recursion, .. } = &scope.filter;
        let symbols = &document.symbols;
        let folds = *fold_allocators && scope.section(document)?.is_allocation;
        let matcher = Matcher::new(rules, symbols)?;
        let mut frames = Vec::new();
        if folds || *collapse_recursion || !rules.is_empty() {
            for (index, frame) in symbols.frames().iter().enumerate() {
                let marks = matcher.marks(frame.function, symbols.text(frame.file));
                let is_folded =
                    folds && marks.focus == 0 && is_plumbing(FrameId(index as u32), symbols, wrappers);
                frames.push((marks, is_folded));
            }
        }
        let has_thread_roots = scope.apart && scope.section(document)?.threads.is_some();
        let (focus_bits, collapses) = (matcher.focus_bits(), *collapse_recursion);
        Ok(Self { symbols, frames, focus_bits, collapses, has_thread_roots })
    }

    fn of(&self, frame: FrameId) -> (Marks, bool) {
        self.frames.get(frame.index()).copied().unwrap_or_default()
    }

    /// Whether a stack with these marks keeps its cost.
    fn keeps(&self, marks: Marks) -> bool {
        marks.focus == self.focus_bits && !marks.is_hidden
    }

    fn step(&self, mut at: Progress, frame: FrameId, stacks: &mut Stacks) -> Progress {
        let (marks, is_plumbing) = self.of(frame);
        if at.focus != self.focus_bits && at.focus | marks.focus == self.focus_bits {
            (at.stack, at.site) = (at.root, at.root);
        }
        at.focus |= marks.focus;
        at.is_hidden |= marks.is_hidden;
        let function = |frame| self.symbols.frame(frame).function;
        let is_repeat = self.collapses
            && at.stack != StackId::EMPTY
            && function(stacks.node(at.stack).1) == function(frame);
        if !(marks.is_merged || is_repeat || at.is_hidden) {
            at.stack = stacks.child(at.stack, frame);
            if !is_plumbing || at.site == at.root {
                at.site = at.stack;
            }
        }
        at
    }

    /// Where the cost of a whole stack goes, unless it is removed.
    fn end(&self, at: Progress, stacks: &mut Stacks) -> Option<StackId> {
        let site =
            if at.site == at.root { stacks.child(at.root, Placeholder::Hidden.frame()) } else { at.site };
        (at.focus == self.focus_bits && !at.is_hidden).then_some(site)
    }

    /// One stack, outermost frame first. `None` if the filter removes it.
    pub fn rewrite(&self, frames: &[FrameId]) -> Option<Vec<FrameId>> {
        let frames = if frames.is_empty() { &[Placeholder::NoStack.frame()] } else { frames };
        let mut stacks = Stacks::default();
        let at = frames.iter().fold(Progress::default(), |at, &frame| self.step(at, frame, &mut stacks));
        let stack = self.end(at, &mut stacks)?;
        let mut frames: Vec<_> = stacks.walk_back(stack).collect();
        frames.reverse();
        Some(frames)
    }

    /// For each row of `stacks`: whether its cost is kept, and whether its last frame is too.
    pub fn kept(&self, stacks: &Stacks) -> Vec<(bool, bool)> {
        let mut seen = vec![Marks::default(); stacks.count()];
        for (stack, parent, frame) in stacks.iter() {
            seen[stack.index()] = self.of(frame).0.under(seen[parent.index()]);
        }
        seen.into_iter().map(|marks| (self.keeps(marks), self.keeps(marks) && !marks.is_merged)).collect()
    }

    pub(crate) fn apply(&self, tree: FrameTree) -> FrameTree {
        if self.frames.is_empty() {
            return tree;
        }
        if tree.is_inverted {
            return self.apply_inverted(&tree);
        }
        let mut stacks = Stacks::default();
        let mut progress = vec![Progress::default(); tree.parent.len()];
        let (mut stack_cost, mut calls) = (vec![0], vec![0]);
        for row in tree.rows() {
            if self.has_thread_roots && tree.parent[row] == 0 {
                let root = stacks.child(StackId::EMPTY, tree.frame[row]);
                progress[row] = Progress { stack: root, site: root, root, ..Progress::default() };
                continue;
            }
            let before = progress[tree.parent[row] as usize];
            progress[row] = self.step(before, tree.frame[row], &mut stacks);
            let Some(stack) = self.end(progress[row], &mut stacks) else { continue };
            stack_cost.resize(stacks.count(), 0);
            add_to(&mut stack_cost[stack.index()], tree.stack_cost[row]);
            if let Some(&count) = tree.calls.get(row).filter(|_| !self.of(tree.frame[row]).0.is_merged) {
                calls.resize(stacks.count(), 0);
                add_to(&mut calls[stack.index()], count);
            }
        }
        stack_cost.resize(stacks.count(), 0);
        calls.resize(if tree.calls.is_empty() { 0 } else { stacks.count() }, 0);
        FrameTree::with_calls(&stacks, &stack_cost, &calls).without_idle_rows()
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
        let start = (Marks::default(), Placeholder::Hidden.function(), false);
        let mut states = vec![start; paths.count()];
        for (path, parent, frame) in paths.iter() {
            let (marks, is_plumbing) = self.of(frame);
            let (seen, mut site, mut is_settled) = states[parent.index()];
            if !is_settled && !marks.is_merged {
                (site, is_settled) = (self.symbols.frame(frame).function, !is_plumbing);
            }
            states[path.index()] = (marks.under(seen), site, is_settled);
        }
        states[0].1 = Placeholder::NoStack.function();
        states.into_iter().map(|(seen, site, _)| self.keeps(seen).then_some(site)).collect()
    }
}
