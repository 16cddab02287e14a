//! Turns allocation trees, given node by node from the root down, into entries.

use std::ops::Range;

use model::{Builder, Loss, Snapshots, StackId};

use super::paths::PathFinder;

/// A node whose children may still follow.
struct Open {
    path: StackId,
    /// Its bytes less those of its children so far.
    rest: i64,
}

/// Builds the trees of one run, one at a time: `start`, `add` for each node, then `finish` or `discard`.
#[derive(Default)]
pub struct TreeBuilder {
    /// The root, and the way from it to the latest node.
    open: Vec<Open>,
    first_entry: usize,
    has_excess: bool,
    path_finder: PathFinder,
}

impl TreeBuilder {
    pub fn start(&mut self, bytes: i64, into: &Snapshots) {
        self.open.clear();
        self.open.push(Open { path: StackId::EMPTY, rest: bytes });
        self.first_entry = into.entry_path.len();
        self.has_excess = false;
    }

    /// Allocation sites have depth 1. Nodes without bytes are left out, with all below them, and their
    /// label is not read: under `--threshold=0` they can be most of the file.
    #[inline(always)]
    pub fn add(&mut self, depth: usize, bytes: i64, label: &[u8], into: &mut Snapshots, out: &mut Builder) {
        self.close_from(depth, into);
        if bytes == 0 {
            return;
        }
        let Some(parent) = self.open.get_mut(depth.wrapping_sub(1)) else {
            self.has_excess = true;
            return;
        };
        parent.rest = parent.rest.saturating_sub(bytes);
        let path = self.path_finder.child(parent.path, label, &mut into.paths, &mut out.symbols);
        self.open.push(Open { path, rest: bytes });
    }

    /// Returns the tree's rows of the entry columns. Warns if some node's children hold more than the node.
    pub fn finish(&mut self, into: &mut Snapshots, line: u64, out: &mut Builder) -> Range<usize> {
        self.close_from(0, into);
        if self.has_excess {
            let message = "In a tree, callers add up to more than what they call, so its figures disagree.";
            out.warn(Loss::Data, Some(line), message);
            // Sums can overflow only in such a tree. `total` warns if they do.
            out.total(&into.entry_bytes[self.first_entry..]);
        }
        self.first_entry..into.entry_path.len()
    }

    pub fn discard(&mut self, into: &mut Snapshots) {
        self.open.clear();
        into.entry_path.truncate(self.first_entry);
        into.entry_bytes.truncate(self.first_entry);
    }

    #[inline(always)]
    fn close_from(&mut self, depth: usize, into: &mut Snapshots) {
        while self.open.len() > depth
            && let Some(Open { path, rest }) = self.open.pop()
        {
            if rest != 0 {
                self.has_excess |= rest < 0;
                into.entry_path.push(path);
                into.entry_bytes.push(rest);
            }
        }
    }
}
