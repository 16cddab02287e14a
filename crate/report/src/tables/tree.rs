//! Flattens the open part of a tree into rows.

use std::hash::BuildHasher;

use model::{Document, FunctionId, Placeholder, Unit, sum};
use query::{Analysis, PlaceCost, Subject, Tree, TreeNode};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{Amounts, Branch, Column, RowName, Table, total_phrase};

pub const ESTIMATE_NOTE: &str = "An estimate: the file records calls, not stacks. Below a function with several \
                                 callers, cost is split in proportion, and a path may never have run.";

/// Which nodes are open, by their keys. Left alone, a tree shows the start of its heaviest path.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(default)]
pub struct Expansion {
    pub opened: Vec<u32>,
    pub closed: Vec<u32>,
    /// The heaviest path below each of these is open to its end. The root's key is 0.
    pub hot: Vec<u32>,
}

/// How deep the heaviest path is open before the user asks for more.
const FIRST_DEPTH: u32 = 3;
/// Top-down, the wrappers above `main` that have nearly all the cost are open too, up to this depth.
const TRUNK_DEPTH: u32 = 16;
/// A whole tree is open wherever a node has this share, which is Massif's own threshold.
const LEAST_OPEN: f64 = 0.01;

/// Cost, self cost, calls, and whether they are estimated.
type Figures = (i64, Option<i64>, Option<i64>, bool);

struct Visit {
    /// `Err` is the sum of the children that are below the filter's minimum.
    node: Result<usize, i64>,
    depth: u32,
    parent_key: u32,
    is_heaviest: bool,
    is_hot: bool,
    /// It is the only child of a node that the user opened, or of one like itself.
    is_chained: bool,
}

/// Nodes that a tree is opened down to.
#[derive(Default)]
pub struct Sought {
    pub nodes: Vec<usize>,
    /// Only the paths to them are listed.
    pub is_search: bool,
    /// In an inverted tree: functions from a cost outwards, along which it is open too.
    pub routes: Vec<Vec<FunctionId>>,
    pub is_whole: bool,
}

/// Ids follow the file's order, so a key is valid for as long as the file and the engine are the same.
fn key_of(parent_key: u32, subject: Option<Subject>) -> u32 {
    subject.map_or(0, |subject| (FxBuildHasher.hash_one((parent_key, subject)) >> 8) as u32)
}

/// The nodes above this one, from the root down, each with its key.
pub fn ancestors(tree: &Tree, node: usize) -> Vec<(usize, u32)> {
    let above = |&at: &usize| (at != 0).then(|| tree.nodes[at].parent as usize);
    let mut path: Vec<_> = std::iter::successors(above(&node), above).map(|at| (at, 0)).collect();
    path.reverse();
    for index in 1..path.len() {
        path[index].1 = key_of(path[index - 1].1, tree.nodes[path[index].0].subject);
    }
    path
}

/// The node of a route's last function, on the heaviest path from its first.
fn end_of_route(
    route: &[FunctionId],
    tree: &mut Tree,
    analysis: &Analysis,
    document: &Document,
) -> Option<usize> {
    let symbols = &document.symbols;
    let function = |tree: &Tree, node: usize| tree.nodes[node].subject?.function(symbols);
    let is_on_route = |tree: &Tree, node: usize| function(tree, node).is_some_and(|it| route.contains(&it));
    let mut at =
        tree.children(0, analysis, symbols).find(|&site| function(tree, site) == route.first().copied())?;
    let mut last = at;
    for _ in 0..TRUNK_DEPTH {
        let Some(heaviest) = tree.children(at, analysis, symbols).next() else { break };
        (at, last) = (heaviest, if is_on_route(tree, heaviest) { heaviest } else { last });
        if function(tree, at) == route.last().copied() {
            break;
        }
    }
    Some(last)
}

/// `places` give the lines of the calls.
pub fn tree_table(
    document: &Document,
    (analysis, places): (&Analysis, &[PlaceCost]),
    tree: &mut Tree,
    expansion: &Expansion,
    sought: &Sought,
) -> Table {
    let symbols = &document.symbols;
    let ends = sought.routes.iter().filter_map(|route| end_of_route(route, tree, analysis, document));
    let nodes: Vec<_> = ends.chain(sought.nodes.iter().copied()).collect();
    let mut leads_on = vec![false; if nodes.is_empty() { 0 } else { tree.nodes.len() }];
    nodes.iter().flat_map(|&node| ancestors(tree, node)).for_each(|(node, _)| leads_on[node] = true);
    let mut call_lines = FxHashMap::<_, &PlaceCost>::default();
    for found in places.iter().filter(|found| found.place.callee.is_some()) {
        let known = call_lines.entry((Some(found.place.frame.function), found.place.callee)).or_insert(found);
        *known = if found.cost > known.cost { found } else { known };
    }
    let leads_on = |node: usize| leads_on.get(node) == Some(&true);
    let mut table = Table { is_fixed: true, ..Table::default() };
    let mut shown: Vec<Figures> = Vec::new();
    let mut pending = vec![Visit {
        node: Ok(0),
        depth: 0,
        parent_key: 0,
        is_heaviest: true,
        is_hot: false,
        is_chained: false,
    }];
    while let Some(Visit { node, depth, parent_key, is_heaviest, is_hot, is_chained }) = pending.pop() {
        let Ok(node) = node else {
            table.rows.push(RowName::Subject(Subject::Function(Placeholder::Hidden.function())));
            table.branches.push(Branch { depth: depth - 1, key: 0, open: None });
            shown.push((node.err().unwrap_or(0), None, None, tree.is_estimate));
            continue;
        };
        let children = tree.children(node, analysis, symbols);
        let TreeNode { subject, cost, self_cost, calls, ref span, .. } = tree.nodes[node];
        let key = key_of(parent_key, subject);
        let is_hot = is_hot || expansion.hot.contains(&key);
        let is_trunk = !tree.shape.is_inverted && depth <= TRUNK_DEPTH && span.end - span.start > 0.5;
        let is_first = !sought.is_search && (is_trunk || is_heaviest && depth <= FIRST_DEPTH);
        let is_chained = is_chained || expansion.opened.contains(&key);
        let is_large = sought.is_whole && span.end - span.start >= LEAST_OPEN;
        let is_wanted = is_hot || is_first || is_large || is_chained || leads_on(node);
        let is_open = node == 0 || is_wanted && !expansion.closed.contains(&key);
        if let Some(subject) = subject {
            let above =
                tree.nodes[tree.nodes[node].parent as usize].subject.and_then(|it| it.function(symbols));
            let ends = (above, subject.function(symbols));
            let call = call_lines.get(&if tree.shape.is_inverted { (ends.1, ends.0) } else { ends });
            table.rows.push(
                match (RowName::of(subject, analysis, symbols), call.filter(|_| above.is_some())) {
                    (RowName::Subject(_), Some(call)) if tree.shape.is_inverted => {
                        RowName::Caller(call.place.frame)
                    }
                    (RowName::Subject(Subject::Function(function)), Some(call)) => {
                        RowName::Callee(function, call.place.frame)
                    }
                    (name, _) => name,
                },
            );
            let open = (!children.is_empty()).then_some(is_open);
            table.branches.push(Branch { depth: depth - 1, key, open });
            shown.push((cost, Some(self_cost), calls, tree.nodes[node].is_estimated));
        }
        if is_open {
            let visit = |node, is_first| Visit {
                node,
                depth: depth + 1,
                parent_key: key,
                is_heaviest: is_heaviest && is_first,
                is_hot: is_hot && is_first,
                is_chained: is_chained && children.len() == 1,
            };
            let nodes = &tree.nodes[children.clone()];
            let listed = nodes.partition_point(|child| child.cost.unsigned_abs() >= analysis.least_cost());
            let small = sum(nodes[listed..].iter().map(|child| child.cost));
            let is_narrowed = sought.is_search && (node == 0 || leads_on(node));
            let is_kept = |&child: &usize| !is_narrowed || leads_on(child) || sought.nodes.contains(&child);
            pending.extend((listed < nodes.len() && !is_narrowed).then(|| visit(Err(small), false)));
            let kept = (children.start..children.start + listed).rev().filter(is_kept);
            pending.extend(kept.map(|child| visit(Ok(child), child == children.start)));
        }
    }
    describe(&mut table, document, analysis, tree, &shown);
    table
}

fn describe(table: &mut Table, document: &Document, analysis: &Analysis, tree: &Tree, shown: &[Figures]) {
    let whole = total_phrase(document, analysis);
    let is_allocation = analysis.section(document).is_allocation;
    let (name_title, lead) = match (tree.shape.is_inverted, is_allocation) {
        (true, true) => ("Site and callers", "Allocation sites, each above its callers."),
        (true, false) => ("Function and callers", "Self cost, split by who called."),
        (false, _) => {
            ("Function and callees", "Each function above what it calls, with the line that calls it most.")
        }
    };
    let estimate =
        if tree.is_estimate { format!("{ESTIMATE_NOTE} Such rows are marked ≈.") } else { String::new() };
    table.name_title = name_title;
    table.caption = format!("{lead} Percentages are of {whole}. {estimate}");
    let title = if is_allocation { "Size" } else { "Cost" };
    let help = format!("The cost along this path, and its share of {whole}.");
    let inclusive = Amounts::costs(analysis, shown.iter().map(|row| (Some(row.0), row.3)));
    table.add("inclusive", title, &help, inclusive);
    if !tree.shape.is_inverted {
        let help = "The part of it in the function's own code.";
        table.add("self", "Self", help, Amounts::costs(analysis, shown.iter().map(|row| (row.1, row.3))));
    }
    if shown.iter().any(|row| row.2.is_some()) {
        let mut calls = Amounts::new(shown.iter().map(|row| row.2), Unit::Calls.into(), None);
        calls.approximate = shown.iter().map(|row| row.3).collect();
        table.columns.push(Column::new("calls", "Calls", "Calls along this path.", calls));
    }
}
