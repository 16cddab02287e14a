//! Filters on a call graph. It does not record which of a function's calls came through which caller,
//! so cost is split in proportion, and a figure that needed such a split is marked as estimated.

use std::rc::Rc;

use model::{FunctionId, Placeholder, Result, Routine, Symbols, sum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inlined::{OwnLines, Recorded, split};
use super::merge::{Merged, keep_entries, merge};

use super::scale::{Fate, focus, hide};
use super::{Marks, Matcher};
use crate::is_nameless;
use crate::ownership::{Owners, home_file};
use crate::{CostGraph, Filter, GraphEdge, GraphNode};

/// What a filter did to each function, so that it can be done to the function's lines too.
pub struct Changes {
    /// For each of the document's functions.
    pub fates: Vec<Fate>,
    pub merged: Merged,
    /// Set if any function is merged.
    pub owners: Option<Rc<Owners>>,
    pub hosts: FxHashMap<FunctionId, OwnLines>,
    /// For each stub of the linker's: the function that it leads to.
    pub stubs: FxHashMap<FunctionId, FunctionId>,
}

impl Changes {
    pub fn of(&self, function: FunctionId) -> Fate {
        self.fates[function.index()]
    }
}

pub fn filter_graph(
    mut graph: CostGraph,
    filter: &Filter,
    recorded: Recorded,
) -> Result<(CostGraph, Changes)> {
    let (document, symbols) = (recorded.document, &recorded.document.symbols);
    let matcher = Matcher::new(&filter.rules, symbols)?;
    let mark = |node: &GraphNode| match filter.rules.is_empty() {
        true => Marks::default(),
        false => matcher.marks(node.function, home_file(node.function, symbols)),
    };
    let mut marks: Vec<_> = graph.nodes.iter().map(mark).collect();
    let mut fates = vec![Fate { activity: 1.0, remaining: 1.0, ..Fate::default() }; marks.len()];
    if marks.iter().any(|marks| marks.is_hidden) {
        hide(&mut graph, &mut fates, &|node| marks[node].is_hidden);
    }
    if matcher.focus_bits() != 0 {
        focus_on_all(&mut graph, &mut fates, &marks, matcher.focus_bits());
    }
    let total = sum(graph.nodes.iter().map(|node| node.self_cost));
    let mut is_merged: Vec<_> = marks.iter().map(|marks| marks.is_merged).collect();
    let owners = (filter.fold_libraries || is_merged.contains(&true)).then(|| Owners::new(document, filter));
    let mut hosts = FxHashMap::default();
    if let Some(owners) = &owners {
        let is_placed =
            |routine: &&Routine| routine.instructions.iter().any(|it| !it.inlined_into.is_empty());
        let placed: FxHashSet<_> =
            document.code.iter().filter(is_placed).map(|routine| routine.module).collect();
        let folds = filter.fold_libraries && owners.is_mixed;
        for (node, &GraphNode { function, .. }) in graph.nodes.iter().enumerate() {
            let role = owners.of(function);
            fates[node].guesses_lines = filter.fold_libraries
                && role.is_own()
                && !placed.contains(&symbols.function(function).module);
            is_merged[node] |= folds && !role.is_own() && marks[node].focus == 0;
            if role.has_own_lines() && (is_merged[node] || folds && role.is_own()) {
                let stays = |&file: &_| {
                    owners.owns_file(file) == Some(true) && !matcher.marks(function, file).is_merged
                };
                let files = symbols.files(function).filter(stays).collect();
                hosts.insert(function, OwnLines { files, place: None, is_split: is_merged[node] });
            }
        }
        if !hosts.is_empty() {
            for origin in split(&mut graph, &mut hosts, recorded, owners) {
                fates.push(fates[origin]);
                marks.push(Marks::default());
                is_merged.push(false);
            }
        }
        if filter.fold_libraries {
            let is_telling =
                |node: usize| !marks[node].is_merged && owners.of(graph.nodes[node].function).is_telling();
            keep_entries(&graph, &mut is_merged, &is_telling);
        }
    }
    let stubs = stubs(&graph, symbols);
    let merged = if is_merged.contains(&true) { merge(&mut graph, &is_merged) } else { Merged::default() };

    fates.iter_mut().zip(is_merged).for_each(|(fate, is_merged)| fate.is_merged = is_merged);
    let mut changes =
        Changes { fates: vec![Fate::default(); symbols.functions().len()], merged, owners, hosts, stubs };
    // The user's part of a split function comes last, and stands for it.
    graph.nodes.iter().zip(&fates).for_each(|(node, &fate)| changes.fates[node.function.index()] = fate);
    let mut graph = retain(graph, &fates);
    add_rest(&mut graph, total);
    limit_estimates(&mut graph, total);
    Ok((graph, changes))
}

/// Narrows from the outside in. The rules may name their functions in either order.
fn focus_on_all(graph: &mut CostGraph, fates: &mut Vec<Fate>, marks: &[Marks], bits: u32) {
    let narrowed = |order: &mut dyn Iterator<Item = u32>| {
        let (mut graph, mut fates) = (graph.clone(), fates.clone());
        for bit in order.map(|index| 1 << index).filter(|bit| bits & bit != 0) {
            focus(&mut graph, &mut fates, &|node| marks[node].focus & bit != 0);
        }
        (sum(graph.nodes.iter().map(|node| node.self_cost)), graph, fates)
    };
    let mut kept = narrowed(&mut (0..32));
    if bits.count_ones() > 1 {
        let mut other = narrowed(&mut (0..32).rev());
        if other.0 > kept.0 {
            std::mem::swap(&mut kept, &mut other);
        }
        // Each runs under the other.
        if other.0 != 0 && other.1 != kept.1 {
            kept.1.nodes.iter_mut().for_each(|node| (node.is_estimated, node.is_approximate) = (true, true));
        }
    }
    (*graph, *fates) = (kept.1, kept.2);
}

/// Valgrind gives neither a name nor a module to the stubs in `.plt.sec`.
fn stubs(graph: &CostGraph, symbols: &Symbols) -> FxHashMap<FunctionId, FunctionId> {
    let is_stub =
        |it| matches!(symbols.text(symbols.function(it).module), "" | "???") && is_nameless(symbols.name(it));
    let is_stub: Vec<_> = graph.nodes.iter().map(|node| is_stub(node.function)).collect();
    let mut targets = FxHashMap::default();
    for edge in graph.edges.iter().filter(|edge| is_stub[edge.caller as usize]) {
        let [stub, target] = [edge.caller, edge.callee].map(|node| &graph.nodes[node as usize]);
        if edge.gross > stub.inclusive / 2 {
            targets.insert(stub.function, target.function);
        }
    }
    targets
}

fn retain(graph: CostGraph, fates: &[Fate]) -> CostGraph {
    let mut kept = CostGraph::default();
    let mut moved = Vec::new();
    for (node, stays) in graph.nodes.into_iter().zip(fates.iter().map(|fate| fate.stays())) {
        moved.push(stays.then_some(kept.nodes.len() as u32));
        kept.nodes.extend(stays.then_some(node));
    }
    kept.set_edges(graph.edges.into_iter().filter_map(|edge| {
        Some(GraphEdge { caller: moved[edge.caller as usize]?, callee: moved[edge.callee as usize]?, ..edge })
    }));
    kept
}

/// The cost of a merged function that has no remaining caller goes to "other".
fn add_rest(graph: &mut CostGraph, total: i64) {
    let self_cost = total.saturating_sub(sum(graph.nodes.iter().map(|node| node.self_cost)));
    if self_cost != 0 {
        let is_estimated = graph.nodes.iter().any(|node| node.is_estimated);
        let other = GraphNode { function: Placeholder::Hidden.function(), ..GraphNode::default() };
        graph.nodes.push(GraphNode { self_cost, inclusive: self_cost, is_estimated, ..other });
    }
}

/// Shares that are estimated one by one can contradict each other, most of all in a cycle.
fn limit_estimates(CostGraph { nodes, edges, .. }: &mut CostGraph, total: i64) {
    if nodes.iter().any(|node| node.self_cost < 0) {
        return;
    }
    for node in &mut *nodes {
        let limited = node.inclusive.min(total).max(node.self_cost);
        // Valgrind's own sums are off by an instruction or two.
        node.is_approximate |= limited.abs_diff(node.inclusive) > 2;
        node.inclusive = limited;
    }
    for edge in edges {
        let callee = &nodes[edge.callee as usize];
        let limited = edge.cost.min(if edge.is_approximate && !callee.is_approximate {
            callee.inclusive
        } else {
            total
        });
        edge.is_approximate |= limited.abs_diff(edge.cost) > 2;
        edge.cost = limited;
    }
}
