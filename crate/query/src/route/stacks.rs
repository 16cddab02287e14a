//! Routes through whole stacks: the functions that most of a cost has above it, nearest first.

use model::{FrameId, FunctionId, Symbols, add_to, order};

use super::lines::{self, SpentAt};
use super::{ALL, DOMINANT, MOST_BRANCHES, Role, Route, Step, gain, scaled};
use crate::compare::Change;
use crate::numbers::Keyed;
use crate::ownership::Owners;
use crate::{FrameTree, is_at_least};

/// A deep recursion has a cost at every depth, and whole stacks would take its square.
const DEEPEST: usize = 200;
/// The percentage of the cost from which one of several callers is listed.
const LEAST_BRANCH: u8 = 10;

/// What passes through one function.
#[derive(Default)]
struct Passing {
    function: FunctionId,
    cost: Change,
    /// The sum of each stack's cost times the function's distance from its end, in both runs.
    distances: [f64; 2],
    lines: [Vec<SpentAt>; 2],
    /// The number of the latest stack, so that a recursion counts once.
    latest: usize,
}

/// Each stack that ends in the function, innermost frame first.
fn visit_stacks(tree: &FrameTree, is_end: &dyn Fn(FrameId) -> bool, visit: &mut dyn FnMut(&[FrameId], i64)) {
    let (mut frames, mut first) = (Vec::new(), 0);
    for row in tree.rows() {
        first = if tree.parent[row] == 0 { row } else { first };
        if tree.stack_cost[row] == 0 || !is_end(tree.frame[if tree.is_inverted { first } else { row }]) {
            continue;
        }
        let rows = std::iter::successors(Some(row), |&row| Some(tree.parent[row] as usize));
        let most = if tree.is_inverted { usize::MAX } else { DEEPEST };
        frames.clear();
        frames.extend(rows.take_while(|&row| row != 0).take(most).map(|row| tree.frame[row]));
        if tree.is_inverted {
            frames.reverse();
        }
        visit(&frames, tree.stack_cost[row]);
    }
}

pub fn route(
    trees: [Option<(&FrameTree, f64)>; 2],
    site: FunctionId,
    owners: &Owners,
    symbols: &Symbols,
) -> Route {
    // A library's cost with none of the user's functions above it has only libraries to name.
    let is_named = |frame: FrameId| {
        let role = owners.of_frame(frame);
        let is_code = !symbols.frame(frame).function.is_placeholder();
        is_code && role.is_telling() && (role.is_own() || !owners.of(site).is_own())
    };
    let (mut passing, mut calls, mut number) = (Keyed::new(), Keyed::<_, Change>::new(), 0);
    passing.index(site, || Passing { function: site, ..Passing::default() });
    for (side, (tree, factor)) in (0..2).filter_map(|side| Some((side, trees[side]?))) {
        visit_stacks(tree, &|frame| symbols.frame(frame).function == site, &mut |frames, cost| {
            let (cost, mut callee) = (scaled(cost, factor), None);
            number += 1;
            for (distance, &id) in frames.iter().enumerate().filter(|&(at, &id)| at == 0 || is_named(id)) {
                let model::Frame { function, file, line } = symbols.frame(id);
                let index = passing.index(function, || Passing { function, ..Passing::default() });
                let found = &mut passing.values[index];
                if std::mem::replace(&mut found.latest, number) != number {
                    add_to(found.cost.side(side), cost);
                    found.distances[side] += distance as f64 * cost as f64;
                    lines::add(&mut found.lines[side], SpentAt { file, line, cost, ..SpentAt::default() });
                    if let Some(callee) = callee.replace(index) {
                        add_to(calls.entry([index, callee], Change::default).side(side), cost);
                    }
                }
            }
        });
    }
    let passing = passing.values;
    let side = usize::from(passing[0].cost.delta() >= 0);
    let whole = gain(passing[0].cost, side);
    let has = |cost: Change, percent| whole > 0 && is_at_least(gain(cost, side), percent, whole);
    let step = |index: usize, role| {
        let Passing { function, cost, ref lines, .. } = passing[index];
        let lines = lines::gained(lines, side);
        Step { function, role, cost, lines, has_all: has(cost, ALL), ..Step::default() }
    };
    let distance = |index: usize| passing[index].distances[side] / passing[index].cost.of(side) as f64;
    let mut chain: Vec<_> = (1..passing.len()).filter(|&index| has(passing[index].cost, DOMINANT)).collect();
    order::sort_by(&mut chain, |&a, &b| distance(a).total_cmp(&distance(b)));
    chain.insert(0, 0);
    let mut steps = Vec::new();
    for &index in &chain {
        steps.push(step(index, if index == 0 { Role::Cost } else { Role::Caller }));
        let edges = calls.keys.rows().iter().zip(&calls.values);
        let mut callers: Vec<_> = edges.filter(|it| it.0[1] == index && has(*it.1, LEAST_BRANCH)).collect();
        let is_first_fork = callers.len() > 1 && steps.iter().all(|it| it.role != Role::Branch);
        if is_first_fork && callers.iter().all(|it| !chain.contains(&it.0[0])) {
            order::sort_by(&mut callers, |a, b| gain(*b.1, side).cmp(&gain(*a.1, side)));
            steps.extend(callers.iter().take(MOST_BRANCHES).map(|it| step(it.0[0], Role::Branch)));
        }
    }
    Route { steps, side, ..Route::default() }
}
