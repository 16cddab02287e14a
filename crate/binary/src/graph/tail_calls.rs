//! Without symbols, Callgrind cannot see a call that is made by a jump, and counts all that follows as the
//! caller's own code. The addresses of the instructions tell them apart.

use std::collections::BTreeMap;

use model::{Call, CallGraph, Entry, FunctionId, Position, add_to};

/// The functions that ran under the name of one entry, its host. Each is an entry too.
#[derive(Default)]
pub struct Guests(BTreeMap<u32, Guest>);

#[derive(Default)]
pub struct Guest {
    /// Its own, and those of its ordinary calls.
    pub costs: Vec<i64>,
    /// How often its first instruction ran.
    pub entered: i64,
    /// The jumps to it that the code shows, with how often each was reached.
    pub jumps: Vec<(Position, i64)>,
}

impl Guests {
    pub fn of(&mut self, entry: u32) -> &mut Guest {
        self.0.entry(entry).or_default()
    }

    /// A guest with several callers shares its cost out by their counts. One that has none is the host's.
    pub fn calls(mut self, host: u32) -> Vec<(Position, Call, Vec<i64>)> {
        self.0.retain(|_, guest| !guest.costs.is_empty());
        let mut calls = Vec::new();
        // Callees go first, so that their callers' costs include them.
        while let Some(&first) = self.0.keys().next() {
            let calls_on =
                |entry: u32| self.0.values().any(|it| it.jumps.iter().any(|jump| jump.0.entry == entry));
            let callee = self.0.keys().copied().find(|&entry| !calls_on(entry)).unwrap_or(first);
            let Guest { mut costs, entered, mut jumps } = self.0.remove(&callee).unwrap_or_default();
            jumps.retain(|(site, _)| site.entry == host || self.0.contains_key(&site.entry));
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
                let (call, costs) = (
                    Call { callee, count: take(&mut count) },
                    costs.iter_mut().map(take).collect::<Vec<_>>(),
                );
                self.0.get_mut(&site.entry).into_iter().for_each(|caller| add(&mut caller.costs, &costs));
                calls.push((site, call, costs));
                reached = reached.saturating_sub(runs);
            }
        }
        calls
    }
}

pub fn add(sums: &mut [i64], costs: &[i64]) {
    sums.iter_mut().zip(costs).for_each(|(sum, &cost)| add_to(sum, cost));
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
