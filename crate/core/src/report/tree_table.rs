//! Flattens the open part of a tree into rows.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::Deserialize;

use super::{Amounts, Branch, Cells, Column, RowName, Table, total_phrase};
use crate::model::Document;
use crate::query::{Analysis, CallerTree, FrameTree, Subject};

/// Which nodes are open, by their keys. Left alone, a tree shows its heaviest path.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(default)]
pub struct Expansion {
    pub opened: Vec<u32>,
    pub closed: Vec<u32>,
}

/// How deep the heaviest path is open before the user asks for more.
const FIRST_DEPTH: u32 = 3;

pub fn tree_table(
    document: &Document,
    analysis: &Analysis,
    stacks: &FrameTree,
    tree: &mut CallerTree,
    expansion: &Expansion,
) -> Table {
    let whole = total_phrase(document, analysis);
    let mut table = Table {
        caption: format!("Allocation sites, each above its callers. Percentages are of {whole}."),
        name_title: "Site and callers",
        ..Table::default()
    };
    let mut costs = Vec::new();
    // Node, depth, its parent's key, and whether it is on the heaviest path.
    let mut pending = Vec::new();
    let sites = tree.children(0, stacks, &document.symbols);
    pending.extend(sites.clone().rev().map(|site| (site, 0, 0, site == sites.start)));
    while let Some((node, depth, parent_key, is_heaviest)) = pending.pop() {
        let frame = tree.nodes[node].frame;
        let key = (FxBuildHasher.hash_one((parent_key, frame)) >> 8) as u32;
        let is_wanted = is_heaviest && depth < FIRST_DEPTH || expansion.opened.contains(&key);
        let open = tree.has_children(node).then(|| is_wanted && !expansion.closed.contains(&key));
        table.rows.push(RowName::Subject(Subject::Frame(frame)));
        table.branches.push(Branch { depth, key, open });
        costs.push(Some(tree.nodes[node].cost));
        if open == Some(true) {
            let children = tree.children(node, stacks, &document.symbols);
            let first = children.start;
            pending
                .extend(children.rev().map(|child| (child, depth + 1, key, is_heaviest && child == first)));
        }
    }
    let costs = Amounts::new(costs.into_iter(), analysis.measure, Some(analysis.total));
    let help = format!("Allocated along this path, and its share of {whole}.");
    table.columns.push(Column::new("inclusive", "Size", help, Cells::Amounts(costs)));
    table
}
