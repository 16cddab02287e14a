//! Under any filter, all views of a call graph agree, and what is not marked as an estimate is exact.

use std::collections::BTreeMap;
use std::fmt::Write;

use formats::load;
use model::{Document, FunctionId};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use query::{Action, Analysis, Filter, Grouping, Row, Rule, Scope, Target, Tree, TreeShape};

use super::check;

/// Each with its module.
const FUNCTIONS: [(&str, &str); 7] = [
    ("main", "app"),
    ("load", "app"),
    ("parse", "app"),
    ("order", "app"),
    ("sort", "libc.so.6"),
    ("copy", "libc.so.6"),
    ("each", "libz.so.1"),
];

/// The frames under `main`, each as a function and the line that calls it, and the cost of the last.
type Stack = (Vec<(usize, u32)>, i64);

fn runs() -> impl Strategy<Value = Vec<Stack>> {
    vec((vec((1..FUNCTIONS.len(), 1..4_u32), 0..5), (1..100_i64).prop_map(|cost| cost * 1000)), 1..8)
}

fn filters() -> impl Strategy<Value = Filter> {
    let action = select(&[Action::Focus, Action::Hide, Action::Merge, Action::Only][..]);
    let pattern = select(&["load", "parse", "sort", "libc", "^app$", "main|order"][..]);
    let rule =
        |(action, text): (_, &str)| Rule { action, target: Target::Pattern, text: text.into(), file: None };
    (vec((action, pattern).prop_map(rule), 0..3), any::<bool>()).prop_map(|(rules, fold_libraries)| Filter {
        rules,
        fold_libraries,
        ..Filter::default()
    })
}

/// As Callgrind would record it if each stack were called once.
fn as_call_graph(run: &[Stack]) -> Document {
    let mut text = "version: 1\ncreator: callgrind-3.19.0\npositions: line\nevents: Ir\n".to_owned();
    for (frames, cost) in run {
        let functions: Vec<_> = [0].into_iter().chain(frames.iter().map(|frame| frame.0)).collect();
        let named = |depth: usize, prefix: &str| {
            let (name, module) = FUNCTIONS[functions[depth]];
            let nested = if functions[..depth].contains(&functions[depth]) { "'2" } else { "" };
            format!("{prefix}ob={module}\n{prefix}fl={name}.c\n{prefix}fn={name}{nested}\n")
        };
        for (depth, (_, line)) in frames.iter().enumerate() {
            write!(text, "{}{}calls=1 1\n{line} {cost}\n", named(depth, ""), named(depth + 1, "c")).unwrap();
        }
        writeln!(text, "{}9 {cost}", named(frames.len(), "")).unwrap();
    }
    writeln!(text, "totals: {}", run.iter().map(|stack| stack.1).sum::<i64>()).unwrap();
    load(text.as_bytes()).unwrap()
}

fn as_stacks(run: &[Stack]) -> Document {
    let frame =
        |&(function, _): &(usize, u32)| format!(";{}`{}", FUNCTIONS[function].1, FUNCTIONS[function].0);
    let line =
        |(frames, cost): &Stack| format!("app`main{} {cost}\n", frames.iter().map(frame).collect::<String>());
    load(format!("app`main;app`load 0\n{}", run.iter().map(line).collect::<String>()).as_bytes()).unwrap()
}

fn analyzed(document: &Document, filter: &Filter) -> (Analysis, Vec<(FunctionId, Row)>) {
    let analysis = Analysis::new(document, &Scope { filter: filter.clone(), ..Scope::default() }).unwrap();
    let rows = query::rows(document, &analysis, Grouping::Function).into_iter();
    let rows = rows.map(|row| (row.subject.function(&document.symbols).unwrap(), row)).collect();
    (analysis, rows)
}

/// For each function, its self cost in the whole tree.
fn walk_tree(document: &Document, analysis: &Analysis) -> Result<BTreeMap<usize, i64>, TestCaseError> {
    let (mut tree, mut open) = (Tree::new(analysis, TreeShape::default()), vec![0]);
    let mut self_costs = BTreeMap::new();
    while let Some(index) = open.pop() {
        let children = tree.children(index, analysis, &document.symbols);
        let (node, below) = (&tree.nodes[index], children.clone().map(|it| tree.nodes[it].cost).sum::<i64>());
        prop_assert!(
            (node.cost - node.self_cost - below).abs() <= 8 + analysis.total / 1000,
            "a gap in {node:?}: {below}"
        );
        if let Some(function) = node.subject.and_then(|subject| subject.function(&document.symbols)) {
            *self_costs.entry(function.index()).or_default() += node.self_cost;
        }
        open.extend(children);
    }
    Ok(self_costs)
}

#[test]
fn all_views_agree_on_a_function_and_nothing_exceeds_the_total() {
    check("views", 2000, (runs(), filters()), |(run, filter)| {
        for document in [as_call_graph(&run), as_stacks(&run)] {
            let (analysis, rows) = analyzed(&document, &filter);
            let (graph, total) = (analysis.graph(&document.symbols), analysis.total);
            prop_assert_eq!(rows.iter().map(|(_, row)| row.self_cost).sum::<i64>(), total);
            let by_line = query::rows(&document, &analysis, Grouping::Line);
            prop_assert_eq!(by_line.iter().map(|row| row.self_cost).sum::<i64>(), total);
            prop_assert!(by_line.iter().all(|row| row.self_cost >= 0), "{by_line:?}");
            let places = query::places(&document, &analysis, None);
            prop_assert!(places.iter().all(|found| (0..=total).contains(&found.cost)), "{places:?}");
            prop_assert!(graph.edges.iter().all(|edge| (0..=total).contains(&edge.cost)), "{graph:?}");
            let in_tree = walk_tree(&document, &analysis)?;
            for (function, row) in rows.iter().filter(|(function, _)| !function.is_placeholder()) {
                let inclusive = row.inclusive.unwrap();
                prop_assert!(
                    0 <= row.self_cost && row.self_cost <= inclusive && inclusive <= total,
                    "{row:?}"
                );
                let shown = in_tree.get(&function.index()).copied().unwrap_or(0);
                prop_assert!(
                    (shown - row.self_cost).abs() <= 20 + total / 1000,
                    "{shown} in the tree for {row:?}"
                );
                let Some(calls) = row.calls else { continue };
                let node = graph.node_of(*function).unwrap() as u32;
                let by_callers: i64 =
                    graph.edges.iter().filter(|it| it.callee == node).filter_map(|it| it.calls).sum();
                // A caller that a filter has removed is not listed.
                let has_all_callers =
                    filter.rules.iter().all(|rule| rule.action == Action::Hide) && !filter.fold_libraries;
                prop_assert!(
                    by_callers == calls || !has_all_callers && by_callers <= calls + 2,
                    "{by_callers} calls for {row:?}"
                );
                let at_lines = places
                    .iter()
                    .filter(|it| it.place.frame.function == *function && it.place.callee.is_none());
                prop_assert!(
                    (at_lines.map(|it| it.cost).sum::<i64>() - row.self_cost).abs() <= 2,
                    "lines of {row:?}"
                );
            }
            let is_listed = |callee| rows.iter().any(|(function, _)| *function == callee);
            prop_assert!(places.iter().filter_map(|found| found.place.callee).all(is_listed));
        }
        Ok(())
    });
}

#[test]
fn what_is_not_marked_as_an_estimate_equals_the_cost_from_stacks() {
    check("exact", 4000, (runs(), filters()), |(run, filter)| {
        let [graph, stacks] = [as_call_graph(&run), as_stacks(&run)];
        let (_, exact) = analyzed(&stacks, &filter);
        for (function, row) in analyzed(&graph, &filter).1.iter().filter(|(it, _)| !it.is_placeholder()) {
            let name = graph.symbols.name(*function);
            // A graph and its stacks may name work outside the user's code by different functions.
            if filter.fold_libraries && FUNCTIONS.iter().any(|it| it.0 == name && it.1 != "app") {
                continue;
            }
            let found = exact.iter().find(|(it, _)| stacks.symbols.name(*it) == name);
            let (self_cost, inclusive) =
                found.map_or((0, 0), |(_, it)| (it.self_cost, it.inclusive.unwrap()));
            prop_assert!(row.is_estimated || row.self_cost == self_cost, "{name}: {row:?}, {self_cost}");
            prop_assert!(
                row.is_approximate || row.inclusive.unwrap().abs_diff(inclusive) <= 1,
                "{name}: {row:?}, {inclusive}"
            );
        }
        Ok(())
    });
}
