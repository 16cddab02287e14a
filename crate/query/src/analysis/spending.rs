//! What the user's functions spend in libraries.

use model::{Document, FunctionId, Result, Symbols, add_to, order};

use crate::numbers::Keyed;
use crate::ownership::Owners;
use crate::{Analysis, Costs, FrameTree};

#[derive(Clone, Copy)]
pub struct LibraryCall {
    /// The user's function.
    pub caller: FunctionId,
    pub callee: FunctionId,
    /// Without what the library calls back.
    pub cost: i64,
}

/// Largest first. The analysis folds libraries.
pub fn library_calls(document: &Document, analysis: &Analysis, owners: &Owners) -> Result<Vec<LibraryCall>> {
    let mut calls = Vec::new();
    let mut add = |caller, callee, cost| calls.push(LibraryCall { caller, callee, cost });
    if let Some(changes) = &analysis.changes {
        for (&(caller, callee), call) in &changes.merged.calls {
            add(caller, *changes.stubs.get(&callee).unwrap_or(&callee), call.cost);
        }
    } else {
        let mut scope = analysis.scope.clone();
        (scope.filter.fold_libraries, scope.filter.fold_allocators) = (false, false);
        if let Costs::Stacks(tree) = Analysis::of_formula(document, &scope, analysis.formula.clone())?.costs {
            visit_calls(&tree, owners, &document.symbols, &mut add);
        }
    }
    Ok(summed_calls(calls))
}

/// One for each caller and callee, largest first.
pub fn summed_calls(calls: Vec<LibraryCall>) -> Vec<LibraryCall> {
    let mut sums = Keyed::new();
    for call in calls {
        add_to(
            &mut sums.entry((call.caller, call.callee), || LibraryCall { cost: 0, ..call }).cost,
            call.cost,
        );
    }
    let ends = |call: &LibraryCall| (call.caller.index(), call.callee.index());
    order::sort_by(&mut sums.values, |a, b| order::by_magnitude(a.cost, b.cost).then(ends(a).cmp(&ends(b))));
    sums.values
}

/// Each stack's last own function, and the first named one that it calls. An inverted tree gives none.
fn visit_calls(
    tree: &FrameTree,
    owners: &Owners,
    symbols: &Symbols,
    visit: &mut dyn FnMut(FunctionId, FunctionId, i64),
) {
    let mut ends = vec![(None, None); tree.parent.len()];
    for row in tree.rows().filter(|_| !tree.is_inverted) {
        let (role, function) = (owners.of_frame(tree.frame[row]), symbols.frame(tree.frame[row]).function);
        let (caller, callee) = ends[tree.parent[row] as usize];
        ends[row] = match role.is_own() {
            true => (Some(function), None),
            false => (caller, callee.or(role.is_telling().then_some(function))),
        };
        if let (Some(caller), Some(callee)) = ends[row]
            && tree.stack_cost[row] != 0
        {
            visit(caller, callee, tree.stack_cost[row]);
        }
    }
}
