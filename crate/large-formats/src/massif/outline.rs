//! Checks a tree's indentation against the numbers of children that its nodes announce. The format
//! says everything twice in this way, which is how spliced and cut-off trees show.

use super::grammar::Node;

#[derive(Default)]
pub struct Outline {
    root_indent: usize,
    /// From the root to the latest node, how many children each has still to come.
    awaited: Vec<i64>,
    lacks_children: bool,
}

impl Outline {
    pub fn start(&mut self, root: &Node) {
        self.root_indent = root.indent;
        self.awaited.clear();
        self.awaited.push(root.children);
        self.lacks_children = false;
    }

    /// The node's depth, or `None` if the tree has no place for it.
    #[inline(always)]
    pub fn place(&mut self, node: &Node) -> Option<usize> {
        let depth = node.indent.checked_sub(self.root_indent)?;
        let awaited = self.awaited.get_mut(depth.checked_sub(1)?).filter(|awaited| **awaited > 0)?;
        *awaited -= 1;
        while self.awaited.len() > depth {
            self.lacks_children |= self.awaited.pop() != Some(0);
        }
        self.awaited.push(node.children);
        Some(depth)
    }

    /// Whether more lines have to follow.
    pub fn is_open(&self) -> bool {
        self.awaited.iter().any(|&awaited| awaited > 0)
    }

    pub fn lacks_children(&self) -> bool {
        self.lacks_children || self.is_open()
    }
}
