//! Without symbols, Callgrind cannot see a call that is made by a jump, and counts all that follows as the
//! caller's own code. The addresses of the instructions tell them apart.

use std::collections::BTreeMap;

use model::{Call, CallGraph, Entry, FunctionId, Position, add_each};

/// The functions that ran under the name of one entry, its host. Each is an entry too.
pub type Guests = BTreeMap<u32, Guest>;

#[derive(Default)]
pub struct Guest {
    /// Its own, and those of its ordinary calls.
    pub costs: Vec<i64>,
    /// How often its first instruction ran.
    pub entered: i64,
    /// The jumps to it that the code shows, with how often each was reached.
    pub jumps: Vec<(Position, i64)>,
}

/// A guest with several callers shares its cost out by their counts. One that has none is the host's.
pub fn calls(mut guests: Guests, host: u32) -> Vec<(Position, Call, Vec<i64>)> {
    guests.retain(|_, guest| !guest.costs.is_empty());
    let mut calls = Vec::new();
    // Callees go first, so that their callers' costs include them.
    while let Some(&first) = guests.keys().next() {
        let calls_on =
            |entry: u32| guests.values().any(|it| it.jumps.iter().any(|jump| jump.0.entry == entry));
        let callee = guests.keys().copied().find(|&entry| !calls_on(entry)).unwrap_or(first);
        let Guest { mut costs, entered, mut jumps } = guests.remove(&callee).unwrap_or_default();
        jumps.retain(|(site, _)| site.entry == host || guests.contains_key(&site.entry));
        if jumps.is_empty() {
            jumps.push((Position { entry: host, ..Position::default() }, entered));
        }
        // A loop may start at the first instruction, and a jump may have a condition.
        let mut reached = model::sum(jumps.iter().map(|jump| jump.1));
        let mut count = entered.min(reached);
        for (site, runs) in jumps {
            let take = |rest: &mut i64| {
                let share = (i128::from(*rest) * i128::from(runs)).checked_div(reached.into());
                let share = share.map_or(*rest, |share| share as i64);
                *rest = rest.saturating_sub(share);
                share
            };
            let (call, costs) =
                (Call { callee, count: take(&mut count) }, costs.iter_mut().map(take).collect::<Vec<_>>());
            guests.get_mut(&site.entry).into_iter().for_each(|caller| add_each(&mut caller.costs, &costs));
            calls.push((site, call, costs));
            reached = reached.saturating_sub(runs);
        }
    }
    calls
}

/// Callgrind did not count how deep the guests were nested. An empty call to itself says so, for those that can be.
pub fn forget_depths(graph: &mut CallGraph, guests: &[FunctionId]) {
    if guests.is_empty() {
        return;
    }
    let costs = query::cost_graph(graph, &[], None);
    let is_in_cycle =
        costs.nodes.iter().filter(|node| node.cycle.is_some() && guests.contains(&node.function));
    for function in is_in_cycle.map(|node| node.function) {
        for part in &mut graph.parts {
            if let Some(entry) =
                part.entries.iter().position(|it| *it == Entry { function, is_nested: false })
            {
                part.edges.push((entry as u32, entry as u32));
                part.edge_calls.push(0);
                part.edge_costs.extend(part.metrics.iter().map(|_| 0));
            }
        }
    }
}
