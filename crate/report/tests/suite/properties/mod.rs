//! What holds for every profile, tried on all fixtures and on generated ones.
//!
//! The seed is fixed. To search further, set `PROPTEST_RNG_SEED` and multiply the cases with `EFFORT`.

mod filtered;
mod generated;
mod moved;
mod mutation;

use formats::load;
use model::Document;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use query::{Action, Analysis, Filter, Grouping, Rule, Scope, Subject, Target, Tree, TreeNode, TreeShape};
use testing::questions::{FILTERS, GROUPINGS, ask, ask_everything, filter, scopes};
use testing::wrappers::{HARMLESS, SURROUNDING};
use testing::{costs, fixtures, gzip, load_in_chunks, utf16, zstd};

fn check<S: Strategy>(what: &str, cases: u32, strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let cases = cases * std::env::var("EFFORT").map_or(1, |factor| factor.parse().unwrap());
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    TestRunner::new(config).run(&strategy, test).unwrap_or_else(|error| panic!("{what}: {error}"));
}

fn assert_costs_add_up(document: &Document, what: &str) {
    for scope in scopes(document) {
        for by in GROUPINGS {
            let top = testing::top(document, &scope, by).unwrap();
            let sum = model::sum(top.rows.iter().map(|row| row.self_cost.value));
            // A heap without a detailed snapshot has a total and no rows.
            let has_no_tree = scope.heap(document).is_ok() && top.rows.is_empty();
            assert!(
                sum == top.total.value || has_no_tree,
                "{what}, {scope:?}, {by:?}: {sum} of {:?}",
                top.total
            );
        }
    }
}

/// Damaged input is either refused in words, or answers every question.
fn open_and_query(bytes: &[u8]) -> TestCaseResult {
    let document = match load(bytes) {
        Ok(document) => document,
        Err(error) => {
            prop_assert!(error.message.ends_with('.'), "{error}");
            return Ok(());
        }
    };
    // Reading takes far less time than asking everything, and most faults are in reading.
    if bytes.len().is_multiple_of(16) {
        ask_everything(&document, bytes.len() / 16);
    }
    testing::top(&document, &Scope::default(), Grouping::Function).unwrap();
    Ok(())
}

fn chunk_sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![1..4_usize, 1..100_usize, 1..70_000_usize], 1..5)
}

/// The text as it is, compressed, or as UTF-16.
fn stored(bytes: &[u8], form: u8) -> Vec<u8> {
    match form {
        0 => gzip(bytes),
        1 => utf16(&format!("\u{feff}{}", String::from_utf8_lossy(bytes)), u16::to_le_bytes),
        2 => zstd(bytes),
        _ => bytes.to_vec(),
    }
}

fn mutated(mut bytes: Vec<u8>, mutations: &[mutation::Mutation]) -> Vec<u8> {
    mutations.iter().for_each(|mutation| mutation.apply(&mut bytes));
    bytes
}

#[test]
fn chunks_and_storage_change_nothing_in_a_fixture() {
    for (name, bytes) in fixtures() {
        let whole = load(&bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        check(&name, 6, (chunk_sizes(), 0..4_u8), |(sizes, form)| {
            prop_assert!(load_in_chunks(&stored(&bytes, form), &sizes).unwrap() == whole);
            Ok(())
        });
    }
}

/// Each line gains the next of these ends.
fn with_line_ends(text: &[u8], ends: &[String]) -> Vec<u8> {
    let line = |(line, end): (&[u8], &String)| match line.strip_suffix(b"\n") {
        Some(line) => [line, end.as_bytes(), b"\n"].concat(),
        None => line.to_vec(),
    };
    text.split_inclusive(|&byte| byte == b'\n').zip(ends.iter().cycle()).flat_map(line).collect()
}

#[test]
fn white_space_at_the_ends_of_lines_changes_nothing() {
    let ends = || prop_oneof![vec("[ \t]{1,3}", 1), vec("[ \t]{0,4}| {0,60}", 2..8)];
    let is_same = |text: &[u8], ends: &[String]| load(&with_line_ends(text, ends)) == load(text);
    let mut differing = Vec::new();
    for (name, bytes) in fixtures().into_iter().filter(|(name, _)| !name.ends_with(".pb.gz")) {
        match [" ", "\t", "  \t "].into_iter().find(|&end| !is_same(&bytes, &[end.into()])) {
            Some(end) => differing.push((name, end)),
            None => check(&name, 4, ends(), |ends| {
                prop_assert!(is_same(&bytes, &ends));
                Ok(())
            }),
        }
    }
    assert!(differing.is_empty(), "{differing:?}");
    check("generated", 600, (generated::profile(), ends()), |(profile, ends)| {
        prop_assert!(is_same(profile.text.as_bytes(), &ends));
        Ok(())
    });
}

#[test]
fn chunks_change_nothing_in_a_damaged_file() {
    let damage = || vec(mutation::mutation(), 0..3);
    let inputs = (generated::profile(), damage(), 0..4_u8, damage(), chunk_sizes());
    check("generated", 1000, inputs, |(profile, of_text, form, of_file, sizes)| {
        let bytes = mutated(stored(&mutated(profile.text.into_bytes(), &of_text), form), &of_file);
        prop_assert!(load_in_chunks(&bytes, &sizes) == load(&bytes));
        Ok(())
    });
    for (name, bytes) in fixtures() {
        check(&name, 6, (0..4_u8, damage(), chunk_sizes()), |(form, damage, sizes)| {
            let bytes = mutated(stored(&bytes, form), &damage);
            prop_assert!(load_in_chunks(&bytes, &sizes) == load(&bytes));
            Ok(())
        });
    }
}

#[test]
fn self_costs_of_a_fixture_add_up_to_its_total() {
    for (name, bytes) in fixtures() {
        let document = load(&bytes).unwrap();
        // Such a report holds no self costs.
        if !document.sections[0].metrics[0].title.ends_with(", inclusive") {
            assert_costs_add_up(&document, &name);
        }
    }
}

#[test]
fn a_generated_profile_shows_the_costs_it_was_made_from() {
    check("generated", 500, generated::profile(), |profile| {
        let document = load(profile.text.as_bytes()).unwrap();
        let section = &document.sections[0];
        prop_assert_eq!(section.metrics[section.default_metric].total, profile.total);
        assert_costs_add_up(&document, "generated");
        let costs = costs(&document, &Scope::default());
        for (name, self_cost) in profile.self_cost {
            prop_assert_eq!(costs[name].0, self_cost);
        }
        for (name, inclusive) in profile.inclusive {
            prop_assert_eq!(costs[name].1, inclusive);
        }
        prop_assert!(
            costs
                .values()
                .all(|&(self_cost, inclusive)| self_cost <= inclusive && inclusive <= profile.total)
        );
        Ok(())
    });
}

/// Every edge, and every node of the trees in both directions, as sorted text.
fn calls_and_trees(text: &str, filter: &Filter) -> Vec<String> {
    let document = load(text.as_bytes()).unwrap();
    let symbols = &document.symbols;
    let analysis = Analysis::new(&document, &Scope { filter: filter.clone(), ..Scope::default() }).unwrap();
    let graph = analysis.graph(symbols);
    let name = |node: u32| symbols.name(graph.nodes[node as usize].function);
    let edges = graph
        .edges
        .iter()
        .map(|edge| format!("{} calls {} {}", name(edge.caller), name(edge.callee), edge.cost));
    let mut found: Vec<_> = edges.collect();
    for is_inverted in [false, true] {
        let mut tree = Tree::new(&analysis, TreeShape { is_inverted, is_by_line: false });
        let mut open = vec![(0, is_inverted.to_string())];
        while let Some((node, path)) = open.pop() {
            for child in tree.children(node, &analysis, symbols) {
                let TreeNode { subject: Some(Subject::Function(function)), cost, self_cost, .. } =
                    tree.nodes[child]
                else {
                    panic!("not a function")
                };
                let path = format!("{path} > {}", symbols.name(function));
                found.push(format!("{path} {cost} {self_cost}"));
                open.push((child, path));
            }
        }
    }
    found.sort();
    found
}

#[test]
fn a_heap_gives_the_calls_and_trees_of_the_same_stacks_as_samples() {
    let action = proptest::sample::select(&[Action::Focus, Action::Hide, Action::Merge, Action::Only][..]);
    let rules = vec(action, 0..2).prop_map(|actions| {
        let rule = |action| Rule { action, target: Target::Function, text: "parse".into(), file: None };
        actions.into_iter().map(rule).collect::<Vec<_>>()
    });
    check(
        "directions",
        300,
        (generated::heap_and_samples(), rules, any::<bool>()),
        |([heap, samples], rules, collapse_recursion)| {
            let filter = Filter { rules, collapse_recursion, ..Filter::default() };
            prop_assert_eq!(calls_and_trees(&heap, &filter), calls_and_trees(&samples, &filter));
            Ok(())
        },
    );
}

#[test]
fn no_prefix_panics() {
    for (name, bytes) in fixtures() {
        check(&name, 20, any::<Index>(), |length| open_and_query(&bytes[..length.index(bytes.len())]));
        (0..bytes.len().min(400)).for_each(|length| open_and_query(&bytes[..length]).unwrap());
    }
    check("generated", 12, generated::profile(), |profile| {
        (0..profile.text.len().min(3000))
            .try_for_each(|length| open_and_query(&profile.text.as_bytes()[..length]))
    });
}

#[test]
fn no_mutation_panics() {
    let damage = || vec(mutation::mutation(), 1..6);
    for (name, bytes) in fixtures() {
        check(&name, 30, damage(), |damage| open_and_query(&mutated(bytes.clone(), &damage)));
    }
    check("generated", 3000, (generated::profile(), damage()), |(profile, damage)| {
        open_and_query(&mutated(profile.text.into_bytes(), &damage))
    });
}

#[test]
fn a_fixture_answers_every_question_under_every_filter() {
    for (_, bytes) in fixtures() {
        let document = load(&bytes).unwrap();
        for choice in 0..FILTERS {
            ask(&document, &Scope { filter: filter(choice), ..Scope::default() }, &mut |_| {});
        }
    }
}

#[test]
fn chunks_change_nothing_in_a_damaged_paste() {
    let wrappers = || vec(select([HARMLESS, SURROUNDING].concat()), 1..4);
    let inputs = (generated::profile(), wrappers(), vec(mutation::mutation(), 0..3), chunk_sizes());
    check("generated", 500, inputs, |(profile, wrappers, damage, sizes)| {
        let text = wrappers.iter().fold(profile.text, |text, (_, wrap)| wrap(&text));
        let bytes = mutated(text.into_bytes(), &damage);
        prop_assert!(load_in_chunks(&bytes, &sizes) == load(&bytes));
        open_and_query(&bytes)
    });
}
