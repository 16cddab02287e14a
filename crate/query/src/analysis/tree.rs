//! Call trees, top-down or bottom-up. Built whole, one can be quadratic in the depth of the stacks or
//! exponential in the size of a call graph, so a node gets its children when they are first asked for.

use std::ops::Range;

use model::order::by_magnitude;
use model::{Symbols, add_to, order, sum};
use rustc_hash::FxHashMap;

use crate::costs::Unrolled;
use crate::numbers::{add_count, part_of};
use crate::{Analysis, CostGraph, Costs, FrameTree, GraphNode, Side, Subject};

/// A tree that is estimated from a call graph ends here.
pub const DEEPEST_ESTIMATE: u32 = 200;
const MOST_ESTIMATED_NODES: usize = 400_000;

/// By caller and callee: how many calls there were, and their cost.
pub type CallCounts = FxHashMap<(usize, usize), (i64, i64)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct TreeShape {
    /// Starts at the innermost frames, and branches into their callers.
    pub is_inverted: bool,
    /// Keeps calls from different lines apart.
    pub is_by_line: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TreeNode {
    /// `None` for the root.
    pub subject: Option<Subject>,
    pub parent: u32,
    pub depth: u32,
    pub cost: i64,
    /// The part of the cost that no child has; 0 in an inverted tree.
    pub self_cost: i64,
    pub calls: Option<i64>,
    pub is_estimated: bool,
    /// In an estimate, the first function above it whose cost had to be split between several callers. Without one,
    /// the path has run.
    pub split_at: Option<Subject>,
    /// Where it lies when the root runs from 0 to 1.
    pub span: Range<f64>,
    /// In a tree of stacks, its range of `cursors`. In an estimate, the start is its node in the graph.
    source: Range<u32>,
    children: Option<Range<u32>>,
}

/// Node 0 is the root. Always pass it the analysis that it was made from.
pub struct Tree {
    pub nodes: Vec<TreeNode>,
    pub shape: TreeShape,
    /// The paths may never have run.
    pub is_estimate: bool,
    /// Rows of the frame tree, each with a cost; a node has a range of them. If both trees run the same way,
    /// they are the rows that the node merges. If this one is reversed, there is one for each stack through
    /// the node: its next row towards the frame tree's root, or 0 if there is none.
    cursors: Vec<(u32, i64)>,
}

impl TreeNode {
    fn new(subject: Option<Subject>, cost: i64, source: Range<usize>) -> Self {
        let source = source.start as u32..source.end as u32;
        Self { subject, cost, span: 0.0..1.0, source, ..Self::default() }
    }
}

impl Tree {
    pub fn new(analysis: &Analysis, shape: TreeShape) -> Self {
        let cursors: Vec<_> = match &analysis.costs {
            Costs::Stacks(stacks) if shape.is_inverted != stacks.is_inverted => stacks
                .rows()
                .filter(|&row| stacks.stack_cost[row] != 0)
                .map(|row| (row as u32, stacks.stack_cost[row]))
                .collect(),
            _ => vec![(0, 0)],
        };
        let nodes = vec![TreeNode::new(None, analysis.total, 0..cursors.len())];
        Self { nodes, shape, is_estimate: matches!(analysis.costs, Costs::Graph(_)), cursors }
    }

    /// An estimate grows no further once it is full; start a new one to look elsewhere.
    pub fn is_full(&self) -> bool {
        self.is_estimate && self.nodes.len() > MOST_ESTIMATED_NODES
    }

    /// Largest first, and side by side from the start of the node's span.
    pub fn children(&mut self, node: usize, analysis: &Analysis, symbols: &Symbols) -> Range<usize> {
        if let Some(children) = &self.nodes[node].children {
            return children.start as usize..children.end as usize;
        }
        let first = self.nodes.len();
        match &analysis.costs {
            Costs::Stacks(stacks) => self.grow_from_stacks(node, stacks, symbols),
            Costs::Graph(_) if self.is_full() || self.nodes[node].depth >= DEEPEST_ESTIMATE => {}
            Costs::Graph(graph) => {
                let counted = graph.edges.iter().filter_map(|edge| {
                    Some(((edge.caller as usize, edge.callee as usize), (edge.calls?, edge.cost)))
                });
                let (unrolled, calls) =
                    analysis.unrolled.get_or_init(|| (Unrolled::new(graph), counted.collect()));
                self.grow_from_graph(node, graph, unrolled, calls);
            }
        }
        let (earlier, children) = self.nodes.split_at_mut(first);
        if children.len() > 1 {
            order::sort_by(children, |a, b| {
                let by_name =
                    || a.subject.unwrap_or_default().compare(b.subject.unwrap_or_default(), symbols);
                by_magnitude(a.cost, b.cost).then_with(by_name)
            });
        }
        let parent = &mut earlier[node];
        // Some files give children more than their parent. They are squeezed, and keep their numbers.
        let size = |node: &TreeNode| node.cost.unsigned_abs() as f64;
        let whole = size(parent).max(children.iter().map(size).sum()).max(1.0);
        let mut start = parent.span.start;
        for child in &mut *children {
            let end = start + (parent.span.end - parent.span.start) * size(child) / whole;
            (child.parent, child.depth, child.span) = (node as u32, parent.depth + 1, start..end);
            start = end;
        }
        parent.children = Some(first as u32..(first + children.len()) as u32);
        first..self.nodes.len()
    }

    fn grow_from_stacks(&mut self, node: usize, stacks: &FrameTree, symbols: &Symbols) {
        let TreeShape { is_inverted, is_by_line } = self.shape;
        let mut range = self.nodes[node].source.start as usize..self.nodes[node].source.end as usize;
        let runs_against = is_inverted != stacks.is_inverted;
        if !runs_against {
            let first = self.cursors.len();
            for cursor in range {
                let children = stacks.children(self.cursors[cursor].0 as usize);
                self.cursors.extend(children.map(|child| (child as u32, stacks.inclusive[child])));
            }
            range = first..self.cursors.len();
        }
        let key = |&(row, _): &(u32, i64)| match stacks.frame[row as usize] {
            _ if row == 0 => u32::MAX,
            frame if is_by_line => frame.0,
            frame => symbols.frame(frame).function.0,
        };
        let cursors = &mut self.cursors[range.clone()];
        if !cursors.is_sorted_by_key(key) {
            order::sort_by(cursors, |a, b| key(a).cmp(&key(b)));
        }
        let mut start = range.start;
        for group in cursors.chunk_by_mut(|a, b| key(a) == key(b)).filter(|group| group[0].0 != 0) {
            let frame = stacks.frame[group[0].0 as usize];
            let function = symbols.frame(frame).function;
            let subject = if is_by_line { Subject::Frame(frame) } else { Subject::Function(function) };
            let cost = sum(group.iter().map(|cursor| cursor.1));
            let mut child = TreeNode::new(Some(subject), cost, start..start + group.len());
            start += group.len();
            for (row, cost) in group {
                if runs_against {
                    *row = stacks.parent[*row as usize];
                    add_to(&mut child.self_cost, if *row == 0 && !is_inverted { *cost } else { 0 });
                } else if !is_inverted {
                    add_to(&mut child.self_cost, stacks.stack_cost[*row as usize]);
                    add_count(&mut child.calls, stacks.calls.get(*row as usize).copied());
                }
            }
            self.nodes.extend((child.cost != 0 || child.calls.is_some()).then_some(child));
        }
    }

    /// Splits a node's cost as its function's is split over the whole run.
    fn grow_from_graph(
        &mut self,
        node: usize,
        graph: &CostGraph,
        Unrolled { flows, roots, is_adjusted }: &Unrolled,
        calls: &CallCounts,
    ) {
        let TreeNode { cost, ref source, .. } = self.nodes[node];
        let part = |(at, share): (usize, f64)| (at, (cost as f64 * share).round() as i64);
        let found: Vec<_> = match (node, self.shape.is_inverted) {
            (0, true) => graph.nodes.iter().map(|node| node.self_cost).enumerate().collect(),
            (0, false) => roots.clone(),
            (_, true) => flows.shares(Side::Callers, source.start as usize).map(part).collect(),
            (_, false) => flows.shares(Side::Callees, source.start as usize).map(part).collect(),
        };
        let (parent, from) = (&self.nodes[node], source.start as usize);
        let is_partial = |function: &GraphNode| {
            // Valgrind's own sums are off by an instruction or two.
            function.cycle.is_some() || function.is_approximate || cost.abs_diff(function.inclusive) > 2
        };
        let has_choice = !self.shape.is_inverted || found.len() > 1;
        let is_guess = node != 0 && has_choice && is_partial(&graph.nodes[source.start as usize]);
        let is_shared = || flows.shares(Side::Callers, source.start as usize).nth(1).is_some();
        let split_at = parent.split_at.or(parent.subject.filter(|_| is_guess && is_shared()));
        let is_estimated = parent.is_estimated || is_guess;
        for (at, cost) in found {
            let function = &graph.nodes[at];
            if cost != 0 {
                let subject = Some(Subject::Function(function.function));
                let mut child = TreeNode::new(subject, cost, at..at);
                child.split_at = split_at;
                child.is_estimated = is_estimated || function.is_estimated || is_adjusted[at];
                if !self.shape.is_inverted {
                    child.self_cost = (cost as f64 * flows.self_share(at, function.self_cost)).round() as i64;
                }
                // The path has as much of the calls as it has of their cost.
                let ends = if self.shape.is_inverted { (at, from) } else { (from, at) };
                child.calls = match calls.get(&ends).filter(|_| node != 0) {
                    Some(&(count, _)) if !child.is_estimated || self.shape.is_inverted => Some(count),
                    Some(&(count, all)) => Some(part_of(count, cost as f64 / all.max(1) as f64).max(1)),
                    None => function.calls.filter(|_| node == 0 && self.shape.is_inverted),
                };
                self.nodes.push(child);
            }
        }
    }
}
