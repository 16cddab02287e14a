use std::ops::Range;

use query::{Tree, TreeNode};

/// Narrower nodes are merged with their narrower siblings, and not descended into.
const LEAST_WIDTH: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct Box {
    /// Siblings in the tree; one, unless it is merged.
    pub nodes: Range<usize>,
    pub is_merged: bool,
    pub depth: u32,
    pub left: i32,
    pub right: i32,
}

/// The boxes of the part `from..to` on `width` pixels, each after its parent. Only nodes that can be
/// seen are visited. `grow` gives a node's children, and those that are not `is_listed` are merged too.
/// A node that `is_skipped` has no box, and its children take its row. It is told whether its parent was.
pub fn boxes(
    tree: &mut Tree,
    grow: &dyn Fn(&mut Tree, usize) -> Range<usize>,
    is_listed: &dyn Fn(&TreeNode) -> bool,
    is_skipped: &dyn Fn(&mut Tree, usize, bool) -> bool,
    (from, to): (f64, f64),
    width: i32,
) -> Vec<Box> {
    let scale = f64::from(width) / (to - from);
    let x = |at: f64| ((at - from) * scale).round().clamp(0.0, width.into()) as i32;
    let mut boxes = vec![Box { nodes: 0..1, is_merged: false, depth: 0, left: 0, right: width }];
    let mut pending = vec![(0, 1, true)];
    while let Some((parent, depth, was_skipped)) = pending.pop() {
        let range = grow(tree, parent);
        let children = &tree.nodes[range.clone()];
        let first = children.partition_point(|child| child.span.end <= from);
        let end = children.partition_point(|child| child.span.start < to).max(first);
        let wide = first
            + children[first..end].partition_point(|child| {
                (child.span.end - child.span.start) * scale >= LEAST_WIDTH && is_listed(child)
            });
        let groups = (first..wide).map(|index| index..index + 1).chain((wide < end).then_some(wide..end));
        for group in groups {
            let (nodes, is_merged) =
                (range.start + group.start..range.start + group.end, group.start >= wide);
            let (left, right) =
                (x(tree.nodes[nodes.start].span.start), x(tree.nodes[nodes.end - 1].span.end));
            if left < right && !is_merged && is_skipped(tree, nodes.start, was_skipped) {
                pending.push((nodes.start, depth, true));
            } else if left < right {
                pending.extend((!is_merged).then_some((nodes.start, depth + 1, false)));
                boxes.push(Box { nodes, is_merged, depth, left, right });
            }
        }
    }
    boxes
}
