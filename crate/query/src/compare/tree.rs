//! The call trees of two runs laid over each other, for the differential flame graph.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use crate::{Tree, TreeNode, TreeShape};
use model::order;

use super::{Change, Comparison, Status};
use crate::numbers::Keyed;

/// Like a [`Tree`], it grows when a node's children are first asked for.
pub struct ChangeTree {
    pub comparison: Rc<Comparison>,
    /// Every path of either run. A node's span is the sum of its two costs, so that what vanished keeps
    /// a width. Its costs mean nothing.
    pub merged: Rc<RefCell<Tree>>,
    state: RefCell<State>,
    /// For each function.
    inclusive: OnceCell<Vec<Change>>,
}

struct State {
    sides: [Tree; 2],
    /// For each merged node.
    links: Vec<Link>,
}

#[derive(Clone, Default)]
struct Link {
    nodes: [Option<usize>; 2],
    children: Option<Range<usize>>,
}

impl State {
    fn new(comparison: &Comparison, shape: TreeShape) -> (Self, Tree) {
        let sides = comparison.sides.each_ref().map(|side| Tree::new(side, shape));
        let mut merged = Tree::new(&comparison.sides[1], shape);
        merged.is_estimate |= sides[0].is_estimate;
        (Self { sides, links: vec![Link { nodes: [Some(0); 2], children: None }] }, merged)
    }

    fn node(&self, link: &Link, side: usize) -> Option<&TreeNode> {
        Some(&self.sides[side].nodes[link.nodes[side]?])
    }

    fn weight(&self, link: &Link, comparison: &Comparison) -> f64 {
        let weight = |side: usize| {
            let cost = self.node(link, side).map_or(0, |node| node.cost.unsigned_abs()) as f64;
            match comparison.by_shares {
                true => cost / comparison.sides[side].total.unsigned_abs().max(1) as f64,
                false => cost * comparison.absolute.1[side] as f64,
            }
        };
        weight(0) + weight(1)
    }
}

impl ChangeTree {
    pub fn new(comparison: Rc<Comparison>, shape: TreeShape) -> Self {
        let (state, merged) = State::new(&comparison, shape);
        let merged = Rc::new(RefCell::new(merged));
        Self { comparison, merged, state: RefCell::new(state), inclusive: OnceCell::new() }
    }

    /// Starts again if an estimate can grow no further. The caller passes `self.merged`, which it has borrowed.
    pub fn renew_if_full(&self, merged: &mut Tree) {
        let mut state = self.state.borrow_mut();
        if state.sides.iter().any(Tree::is_full) {
            (*state, *merged) = State::new(&self.comparison, merged.shape);
        }
    }

    /// The least span that the filter shows by itself.
    pub fn least_span(&self) -> f64 {
        self.comparison.scope.filter.minimum / 100.0
    }

    /// Widest first. The caller passes `self.merged`, which it has borrowed.
    pub fn children(&self, merged: &mut Tree, node: usize) -> Range<usize> {
        let (state, comparison) = (&mut *self.state.borrow_mut(), &*self.comparison);
        let parent = state.links[node].clone();
        if let Some(children) = parent.children {
            return children;
        }
        let mut links = Keyed::new();
        for side in 0..2 {
            let Some(at) = parent.nodes[side] else { continue };
            for child in state.sides[side].children(at, &comparison.sides[side], comparison.symbols()) {
                let Some(subject) = state.sides[side].nodes[child].subject else { continue };
                links.entry(subject, Link::default).nodes[side] = Some(child);
            }
        }
        let (subjects, links) = (links.keys, links.values);
        let weights: Vec<_> = links.iter().map(|link| state.weight(link, comparison)).collect();
        let whole = state.weight(&parent, comparison).max(weights.iter().sum()).max(f64::MIN_POSITIVE);
        let (first, span, depth) =
            (merged.nodes.len(), merged.nodes[node].span.clone(), merged.nodes[node].depth);
        let mut start = span.start;
        let ranked = order::sorted_indices(links.len(), &mut |a, b| {
            let by_name = || subjects.rows()[a].compare(subjects.rows()[b], comparison.symbols());
            weights[b].total_cmp(&weights[a]).then_with(by_name)
        });
        for index in ranked.into_iter().map(|index| index as usize) {
            let [before, after] = [0, 1].map(|side| state.node(&links[index], side));
            let Some(mut child) = after.or(before).cloned() else { continue };
            let end = start + (span.end - span.start) * (weights[index] / whole);
            child.split_at = child.split_at.or(before.and_then(|node| node.split_at));
            child.is_estimated |= before.is_some_and(|node| node.is_estimated);
            (child.parent, child.depth, child.span) = (node as u32, depth + 1, start..end);
            start = end;
            merged.nodes.push(child);
            state.links.push(links[index].clone());
        }
        state.links[node].children = Some(first..merged.nodes.len());
        first..merged.nodes.len()
    }

    /// A cost of some merged nodes together, in the comparison's measure.
    pub fn change(&self, nodes: Range<usize>, cost: fn(&TreeNode) -> i64) -> Change {
        let state = self.state.borrow();
        let links = state.links.get(nodes).unwrap_or_default();
        let costs = |side| model::sum(links.iter().filter_map(|link| state.node(link, side)).map(cost));
        self.comparison.change([0, 1].map(costs))
    }

    /// The change that colours some siblings. An estimate splits each run's costs in other proportions, so
    /// that an unchanged function would seem to grow on one path and shrink on another. There it is a
    /// measured change instead: the function's inclusive cost, or inverted, the innermost one's self cost.
    pub fn measured_change(&self, merged: &Tree, nodes: Range<usize>) -> Change {
        let siblings = &merged.nodes[nodes.clone()];
        if siblings.iter().all(|node| !node.is_estimated) {
            return self.change(nodes, |node| node.cost);
        }
        if merged.shape.is_inverted {
            let mut at = nodes.start;
            while merged.nodes[at].depth > 1 {
                at = merged.nodes[at].parent as usize;
            }
            return self.change(at..at + 1, |node| node.cost);
        }
        let mut change = Change::default();
        for function in siblings.iter().filter_map(|node| node.subject?.function(self.comparison.symbols())) {
            change.add(self.inclusive.get_or_init(|| self.inclusive_changes())[function.index()]);
        }
        change
    }

    fn inclusive_changes(&self) -> Vec<Change> {
        let (comparison, symbols) = (&self.comparison, self.comparison.symbols());
        let mut changes = vec![Change::default(); symbols.functions().len()];
        for (side, analysis) in comparison.sides.iter().enumerate() {
            for node in &analysis.graph(symbols).nodes {
                *changes[node.function.index()].side(side) = comparison.value(side, node.inclusive);
            }
        }
        changes
    }

    /// Which runs have a node's path; where that is estimated, which have its function.
    pub fn status(&self, merged: &Tree, node: usize) -> Status {
        let found = &merged.nodes[node];
        let of_function =
            found.subject.filter(|_| found.is_estimated).and_then(|subject| self.comparison.status(subject));
        of_function
            .unwrap_or_else(|| Status::of(self.state.borrow().links[node].nodes.map(|node| node.is_some())))
    }
}
