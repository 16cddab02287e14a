use std::hash::BuildHasher;

use educe::Educe;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{FrameId, StackId};

/// Sequences of frames that share their beginnings. A parent always comes before its children, and
/// row 0 is the empty sequence.
#[derive(Clone, Debug, Educe)]
#[educe(Default, PartialEq)]
pub struct Stacks {
    #[educe(Default = vec![Node::default()])]
    nodes: Vec<Node>,
    /// Every child except the first of each node. Most nodes have one child, and it is usually the next row, so a
    /// lookup rarely leaves the cache line.
    #[educe(PartialEq(ignore))]
    later_children: HashTable<StackId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Node {
    parent: StackId,
    frame: FrameId,
    first_child: StackId,
}

impl Stacks {
    #[inline(always)]
    pub fn child(&mut self, parent: StackId, frame: FrameId) -> StackId {
        let new = StackId(self.nodes.len() as u32);
        let child = match self.nodes[parent.index()].first_child {
            StackId::EMPTY => {
                self.nodes[parent.index()].first_child = new;
                new
            }
            first if self.nodes[first.index()].frame == frame => first,
            _ => self.later_child(parent, frame, new),
        };
        if child == new {
            self.nodes.push(Node { parent, frame, first_child: StackId::EMPTY });
        }
        child
    }

    fn later_child(&mut self, parent: StackId, frame: FrameId, new: StackId) -> StackId {
        let key = |id: &StackId| (self.nodes[id.index()].parent, self.nodes[id.index()].frame);
        let hash = FxBuildHasher.hash_one((parent, frame));
        let rehash = |id: &StackId| FxBuildHasher.hash_one(key(id));
        *self.later_children.entry(hash, |id| key(id) == (parent, frame), rehash).or_insert(new).get()
    }

    pub fn add(&mut self, frames: impl IntoIterator<Item = FrameId>) -> StackId {
        frames.into_iter().fold(StackId::EMPTY, |parent, frame| self.child(parent, frame))
    }

    /// The parent and last frame of any row but the empty one.
    #[inline]
    pub fn node(&self, id: StackId) -> (StackId, FrameId) {
        let node = self.nodes[id.index()];
        (node.parent, node.frame)
    }

    /// The number of rows, the empty one included.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Each row but the empty one, with its parent and last frame; parents first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, FrameId)> {
        let rows = self.nodes.iter().enumerate().skip(1);
        rows.map(|(row, node)| (StackId(row as u32), node.parent, node.frame))
    }

    /// Turns each row's inclusive cost into its self cost. The empty row is left as it is.
    pub fn subtract_callees(&self, costs: &mut [i64]) {
        for (stack, parent, _) in self.iter().filter(|&(_, parent, _)| parent != StackId::EMPTY) {
            costs[parent.index()] = costs[parent.index()].saturating_sub(costs[stack.index()]);
        }
    }

    /// The frames of a row, last first.
    pub fn walk_back(&self, mut id: StackId) -> impl Iterator<Item = FrameId> {
        std::iter::from_fn(move || {
            (id != StackId::EMPTY).then(|| {
                let (parent, frame) = self.node(id);
                id = parent;
                frame
            })
        })
    }
}
