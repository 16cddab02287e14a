//! The tree that starts at the innermost frames and branches into their callers. Built whole it can be
//! quadratic in the depth of the stacks, so a node gets its children when they are first asked for.

use std::ops::Range;

use super::{FrameTree, Subject, sum};
use crate::model::{FrameId, Symbols};
use crate::order::{self, by_magnitude};

#[derive(Clone, Debug)]
pub struct TreeNode {
    pub frame: FrameId,
    pub cost: i64,
    /// The stacks that run through this node, as a range of the cursors.
    cursors: Range<usize>,
    children: Option<Range<usize>>,
}

/// Node 0 is the root.
pub struct CallerTree {
    pub nodes: Vec<TreeNode>,
    /// For each stack with a cost: the row of its next frame outwards (0 past the last), and the cost.
    cursors: Vec<(u32, i64)>,
}

impl CallerTree {
    pub fn new(tree: &FrameTree) -> Self {
        let costly = tree.rows().filter(|&row| tree.own[row] != 0);
        let cursors: Vec<_> = costly.map(|row| (row as u32, tree.own[row])).collect();
        let root = TreeNode {
            frame: FrameId::default(),
            cost: tree.inclusive[0],
            cursors: 0..cursors.len(),
            children: None,
        };
        Self { nodes: vec![root], cursors }
    }

    pub fn has_children(&self, node: usize) -> bool {
        let TreeNode { children, cursors, .. } = &self.nodes[node];
        match children {
            Some(children) => !children.is_empty(),
            None => self.cursors[cursors.clone()].iter().any(|&(row, _)| row != 0),
        }
    }

    /// Largest first.
    pub fn children(&mut self, node: usize, tree: &FrameTree, symbols: &Symbols) -> Range<usize> {
        if let Some(children) = &self.nodes[node].children {
            return children.clone();
        }
        let range = self.nodes[node].cursors.clone();
        let frame_at = |&(row, _): &(u32, i64)| (row != 0).then(|| tree.frame[row as usize]);
        order::sort_by(&mut self.cursors[range.clone()], |a, b| frame_at(a).cmp(&frame_at(b)));
        let first = self.nodes.len();
        let mut start = range.start;
        for group in self.cursors[range].chunk_by_mut(|a, b| frame_at(a) == frame_at(b)) {
            if let Some(frame) = frame_at(&group[0]) {
                let cost = sum(group.iter().map(|&(_, cost)| cost));
                self.nodes.push(TreeNode {
                    frame,
                    cost,
                    cursors: start..start + group.len(),
                    children: None,
                });
                group.iter_mut().for_each(|(row, _)| *row = tree.parent[*row as usize]);
            }
            start += group.len();
        }
        let subject = |node: &TreeNode| Subject::Frame(node.frame);
        order::sort_by(&mut self.nodes[first..], |a, b| {
            by_magnitude(a.cost, b.cost).then_with(|| subject(a).compare(subject(b), symbols))
        });
        self.nodes[node].children = Some(first..self.nodes.len());
        first..self.nodes.len()
    }
}
