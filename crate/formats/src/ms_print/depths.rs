//! How deep each node of a tree lies: by its column, or by its bytes where the indentation was lost.

use super::tree_text::Node;
use crate::common::label::{Label, is_threshold};

/// Massif stops at 200 frames. A guessed depth costs no text, so without a limit turning a tree's paths
/// into stacks could take quadratic time.
const DEEPEST_GUESS: usize = 400;

pub struct Depths {
    /// One for each node. Allocation sites have 1, and no node is more than 1 deeper than the one before.
    pub depths: Vec<usize>,
    pub is_guessed: bool,
}

pub fn depths(nodes: &[Node], root_bytes: Option<i64>) -> Depths {
    let by_column = by_column(nodes);
    let has_spacers = nodes.iter().any(|node| node.follows_spacer);
    // After a leaf comes a spacer line and then a node that is no deeper. After any other node comes its child.
    let spacers_agree = |depths: &[usize]| {
        let steps = depths.windows(2).zip(nodes.iter().skip(1));
        !has_spacers || steps.into_iter().all(|(pair, node)| pair[1] > pair[0] || node.follows_spacer)
    };
    let has_wide_gaps = nodes.iter().any(|node| node.column.is_some_and(|column| column > 2 * node.bars + 1));
    if let Some(depths) = &by_column
        && fit(nodes, depths, root_bytes) != Fit::Excess
        && (has_wide_gaps || spacers_agree(depths))
    {
        return Depths { depths: by_column.unwrap_or_default(), is_guessed: false };
    }
    let guessed = by_bytes(nodes, root_bytes);
    match by_column {
        Some(depths) if has_wide_gaps && fit(nodes, &guessed, root_bytes) != Fit::Exact => {
            Depths { depths, is_guessed: false }
        }
        _ => Depths { depths: guessed, is_guessed: true },
    }
}

fn by_column(nodes: &[Node]) -> Option<Vec<usize>> {
    let margin = nodes.first().map_or(Some(0), |first| first.column)?;
    let mut depth = 0;
    let place = |node: &Node| {
        // Quoting can add or take a space.
        depth = (node.column?.saturating_sub(margin).div_ceil(2) + 1).min(depth + 1);
        Some(depth)
    };
    nodes.iter().map(place).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The callers of every node that has some add up to it.
    Exact,
    Short,
    Excess,
}

fn fit(nodes: &[Node], depths: &[usize], root_bytes: Option<i64>) -> Fit {
    // Each open node's bytes, and its children's so far.
    let mut open = vec![(root_bytes.unwrap_or(i64::MAX), 0_i64)];
    let mut worst = Fit::Exact;
    let ends = nodes.iter().map(|node| node.bytes).zip(depths.iter().copied()).chain([(0, 0)]);
    for (bytes, depth) in ends {
        while open.len() > depth
            && let Some((bytes, below)) = open.pop()
        {
            if below > bytes {
                return Fit::Excess;
            } else if below != 0 && below < bytes && bytes != i64::MAX {
                worst = Fit::Short;
            }
        }
        if let Some((_, below)) = open.last_mut() {
            *below = below.saturating_add(bytes);
        }
        open.push((bytes, 0));
    }
    worst
}

/// A node that is open, in [`by_bytes`].
#[derive(Clone, Copy)]
struct Open {
    /// What its children still have to account for.
    rest: i64,
    /// The nearest ancestor that awaits more children, as its depth.
    awaiting: Option<usize>,
    /// How many bars its children have before them.
    bars: usize,
    /// A later sibling with zero bytes adds one more bar, and the sums cannot show that.
    may_have_more: bool,
}

impl Open {
    /// Decides by the number of bars before the next node. After a leaf, that includes the spacer line's bars.
    fn is_leaf_by(self, seen: usize) -> Option<bool> {
        let mut possible = self.bars..=self.bars + usize::from(self.may_have_more);
        let fits_child = possible.contains(&seen);
        let fits_leaf = possible.any(|bars| 2 * bars == seen + 1);
        (!(fits_child && fits_leaf)).then_some(!fits_child)
    }
}

/// Callers add up to what they call, so all that has to be found out is which nodes are leaves.
fn by_bytes(nodes: &[Node], root_bytes: Option<i64>) -> Vec<usize> {
    let has_spacers = nodes.iter().any(|node| node.follows_spacer);
    let has_bars = nodes.iter().any(|node| node.bars > 0);
    let has_empty_nodes = nodes.iter().any(|node| node.bytes == 0);
    let mut open =
        vec![Open { rest: root_bytes.unwrap_or(i64::MAX), awaiting: None, bars: 0, may_have_more: false }];
    let mut depths = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let last = open[open.len() - 1];
        let elsewhere = last.awaiting.map(|depth| open[depth].rest).filter(|&rest| rest >= node.bytes);
        let follows_leaf = nodes[..index].last().is_some_and(|previous| {
            if node.follows_spacer || node.bytes > previous.bytes || is_threshold(previous.label) {
                true
            } else if has_spacers || elsewhere.is_none() {
                false
            } else if let Some(is_leaf) = last.is_leaf_by(node.bars).filter(|_| has_bars) {
                is_leaf
            } else if has_bars && node.bytes < previous.bytes {
                // As a child it would need a sibling, which puts a further bar before the next node.
                nodes.get(index + 1).is_none_or(|next| next.bars <= node.bars)
            } else {
                is_outermost(previous, node) || (node.bytes < previous.bytes && elsewhere == Some(node.bytes))
            }
        });
        if follows_leaf || open.len() > DEEPEST_GUESS {
            open.pop();
            while open.len() > 1 && open[open.len() - 1].rest < node.bytes.max(1) {
                open.pop();
            }
        }
        let depth = open.len();
        let parent = &mut open[depth - 1];
        parent.rest = parent.rest.saturating_sub(node.bytes);
        if !follows_leaf {
            parent.bars = node.bars;
        }
        let is_last = parent.rest <= 0;
        let awaiting = if is_last { parent.awaiting } else { Some(depth - 1) };
        let bars = parent.bars + usize::from(!is_last);
        open.push(Open { rest: node.bytes, awaiting, bars, may_have_more: is_last && has_empty_nodes });
        depths.push(depth);
    }
    depths
}

fn is_outermost(node: &Node, next: &Node) -> bool {
    ends_stack(node) && Label::parse(next.label).name != b"(below main)"
}

/// Whether stacks usually go no further.
pub fn ends_stack(node: &Node) -> bool {
    let name = Label::parse(node.label).name;
    matches!(name, b"" | b"main" | b"(below main)" | b"clone" | b"clone3" | b"_start")
}
