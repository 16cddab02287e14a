//! Code that was inlined across the border between the user and a library, in a call graph.
//!
//! `std::sort` with the user's comparison in it is one function to Callgrind, with lines in two files. To merge
//! it and keep the user's lines, it is split in two: the library's part, which calls the user's part.

use model::{CallGraph, Document, Frame, FunctionId, StringId, add_to};
use rustc_hash::FxHashMap;

use crate::call_graph::replay_log;
use crate::numbers::{Keyed, part_of};
use crate::ownership::Owners;
use crate::{AtLine, CostGraph, GraphEdge, GraphNode, Term, Wanted};

/// The costs by line that an analysis is made from.
#[derive(Clone, Copy)]
pub struct Recorded<'a> {
    pub document: &'a Document,
    pub graph: &'a CallGraph,
    pub terms: &'a [Term],
    pub part: Option<usize>,
}

impl Recorded<'_> {
    /// With `owners` and a binary, a library's instruction goes to the innermost line outside the libraries that it
    /// was inlined into.
    pub fn replay(self, owners: Option<&Owners>, wanted: Wanted, visit: &mut dyn FnMut(AtLine)) {
        let Self { document: Document { code, symbols, cache, .. }, graph, terms, part } = self;
        let wants_addresses = matches!(wanted, Wanted::AddressesOf(_));
        let Some(owners) = owners.filter(|_| !code.is_empty() && !wants_addresses) else {
            return replay_log(graph, terms, part, wanted, wants_addresses, visit);
        };
        let inlined_into = cache.value("inlined", &(), || model::inlined_into(code));
        let is_library = |file| owners.owns_file(file) == Some(false);
        replay_log(graph, terms, part, wanted, true, &mut |mut found| {
            let at = found.place_mut();
            let key = at.address.take().map(|address| (symbols.function(at.function).module, address));
            let sites = key.filter(|_| is_library(at.file)).and_then(|key| inlined_into.get(&key));
            if let Some(&site) = sites.into_iter().flatten().find(|site| !is_library(site.0)) {
                (at.file, at.line) = site;
            }
            visit(found);
        });
    }
}

/// The user's lines in one function of a library.
pub struct OwnLines {
    pub files: Vec<StringId>,
    /// The costliest, once it is measured.
    pub place: Option<Frame>,
    /// The function is merged but for these lines.
    pub is_split: bool,
}

/// A cost or a count on the user's lines, and on all lines.
#[derive(Clone, Copy, Default)]
struct Portion([i64; 2]);

impl Portion {
    fn add(&mut self, value: i64, is_own: bool) {
        add_to(&mut self.0[0], if is_own { value } else { 0 });
        add_to(&mut self.0[1], value);
    }

    /// Other filters may have scaled the cost since it was recorded.
    fn take_from(self, cost: &mut i64) -> i64 {
        let taken = if self.0[1] == 0 { 0 } else { part_of(*cost, self.0[0] as f64 / self.0[1] as f64) };
        *cost = cost.saturating_sub(taken);
        taken
    }
}

/// Adds a node for the user's part of each host that is to be split. Gives the node that each came from.
pub fn split(
    graph: &mut CostGraph,
    hosts: &mut FxHashMap<FunctionId, OwnLines>,
    recorded: Recorded,
    owners: &Owners,
) -> Vec<usize> {
    // By function and callee, which is `None` for the self cost: the cost and the calls.
    let mut portions = FxHashMap::<_, [Portion; 2]>::default();
    let mut lines = Keyed::new();
    recorded.replay(Some(owners), Wanted::LinesOf(&|function| hosts.contains_key(&function)), &mut |found| {
        let at = found.place();
        let is_own = hosts[&at.function].files.contains(&at.file);
        let (callee, calls) = match found {
            AtLine::SelfCost(_) => (None, 0),
            AtLine::Call(call) => (Some(call.callee), call.calls.unwrap_or(0)),
        };
        let [cost, count] = portions.entry((at.function, callee)).or_default();
        cost.add(at.cost, is_own);
        count.add(calls, is_own);
        if is_own && at.line != 0 {
            add_to(lines.entry(at.frame(), || 0), at.cost);
        }
    });
    for line in
        model::order::sorted_indices(lines.values.len(), &mut |a, b| lines.values[b].cmp(&lines.values[a]))
    {
        let frame = lines.keys.rows()[line as usize];
        hosts.entry(frame.function).and_modify(|host| _ = host.place.get_or_insert(frame));
    }
    hosts.retain(|_, host| host.place.is_some());

    let CostGraph { nodes, edges, .. } = graph;
    let is_split = |&node: &usize| hosts.get(&nodes[node].function).is_some_and(|host| host.is_split);
    let origins: Vec<_> = (0..nodes.len()).filter(is_split).collect();
    // For each node that is split, the call to its own part.
    let mut entries = FxHashMap::default();
    for &origin in &origins {
        let [cost, _] = portions.get(&(nodes[origin].function, None)).copied().unwrap_or_default();
        let self_cost = cost.take_from(&mut nodes[origin].self_cost);
        let (caller, callee) = (origin as u32, nodes.len() as u32);
        entries.insert(
            caller,
            GraphEdge { caller, callee, cost: self_cost, gross: self_cost, ..Default::default() },
        );
        nodes.push(GraphNode { self_cost, calls: None, ..nodes[origin] });
    }
    let mut moved = Vec::new();
    for edge in edges.iter_mut() {
        let ends = (nodes[edge.caller as usize].function, Some(nodes[edge.callee as usize].function));
        let Some((entry, [cost, count])) = entries.get_mut(&edge.caller).zip(portions.get(&ends)) else {
            continue;
        };
        let calls = edge.calls.as_mut().map(|calls| count.take_from(calls));
        let (cost, gross) = (cost.take_from(&mut edge.cost), cost.take_from(&mut edge.gross));
        add_to(&mut entry.cost, cost);
        add_to(&mut entry.gross, gross);
        let is_used = gross != 0 || calls.is_some_and(|calls| calls != 0);
        moved.extend(is_used.then_some(GraphEdge { caller: entry.callee, calls, cost, gross, ..*edge }));
    }
    for entry in origins.iter().map(|&origin| &entries[&(origin as u32)]) {
        let node = &mut nodes[entry.callee as usize];
        node.inclusive = entry.cost;
        node.is_approximate |= node.cycle.is_some();
        moved.push(entry.clone());
    }
    edges.extend(moved);
    origins
}
