//! The frames that lead from the start of a process or thread to the program's own code.

use std::ops::Range;

use model::Symbols;

use crate::Tree;
use crate::ownership::Owners;

/// The part of its cost that such a frame hands on to one callee.
const HANDED_ON: f64 = 0.9;
/// Rust's start-up has a dozen frames, and Python's fewer.
const LONGEST: usize = 40;

/// Whether a node of a top-down tree only starts the program. `follows_one` says that its parent does, or is
/// the root. `grow` gives a node's children.
pub fn is_start_up(
    tree: &mut Tree,
    grow: &dyn Fn(&mut Tree, usize) -> Range<usize>,
    (node, follows_one): (usize, bool),
    owners: &Owners,
    symbols: &Symbols,
) -> bool {
    let role = |tree: &Tree, at: usize| {
        let function = tree.nodes[at].subject?.function(symbols).filter(|it| !it.is_placeholder())?;
        Some(owners.of(function))
    };
    let width = |tree: &Tree, at: usize| tree.nodes[at].span.end - tree.nodes[at].span.start;
    let Some(first) = role(tree, node) else { return false };
    if first.is_own() || !first.is_starter && !follows_one {
        return false;
    }
    let mut at = node;
    for _ in 0..LONGEST {
        let children = grow(tree, at);
        if children.is_empty() {
            return false;
        } else if at == node && first.is_starter {
            return width(tree, at) * HANDED_ON <= children.map(|child| width(tree, child)).sum();
        } else if width(tree, children.start) < width(tree, node) * HANDED_ON {
            return false;
        }
        at = children.start;
        if role(tree, at).is_some_and(|role| role.is_own() || role.is_starter) {
            return true;
        }
    }
    false
}
