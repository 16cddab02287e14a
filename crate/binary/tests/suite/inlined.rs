//! The user's lines in a library's functions, against callgrind_annotate and addr2line.

use std::collections::BTreeMap;

use model::Document;
use query::{Action, Filter, Grouping, Rule, Scope, Target};
use testing::fixture;

use crate::{built, report, with_files};

fn recorded(name: &str) -> Vec<u8> {
    fixture(&format!("inlined/{name}.callgrind.gz"))
}

fn my_code() -> Filter {
    Filter { fold_libraries: true, ..Filter::default() }
}

fn reported(name: &str) -> Vec<(u32, i64)> {
    let pair =
        |line: &str| line.split_once(' ').map(|(line, cost)| (line.parse().unwrap(), cost.parse().unwrap()));
    report(name).lines().filter_map(pair).collect()
}

/// The cost of each line of a file, and whether it is an estimate.
fn lines(document: &Document, filter: Filter, file: &str) -> BTreeMap<u32, (i64, bool)> {
    let top = testing::top(document, &Scope { filter, ..Scope::default() }, Grouping::Line).unwrap();
    assert_eq!(top.other, 0);
    let line = |row: &report::api::TopRow| {
        Some((
            row.name.strip_prefix(file)?.strip_prefix(':')?.parse().ok()?,
            (row.self_cost.value, row.approximate),
        ))
    };
    top.rows.iter().filter_map(line).collect()
}

fn first_finding(document: &Document) -> String {
    report::findings::findings(document, &Scope::default()).unwrap().remove(0).text
}

#[test]
fn a_line_of_the_users_keeps_its_cost_wherever_it_was_inlined() {
    for (name, file) in [("lambdas", "/src/lambdas.cc"), ("closures", "/src/closures.rs")] {
        let document = formats::load(&recorded(name)).unwrap();
        let only = Rule { action: Action::Only, target: Target::Pattern, text: "^/src/".into(), file: None };
        for filter in [my_code(), Filter { rules: vec![only], ..Filter::default() }] {
            let found = lines(&document, filter, file);
            for (line, cost) in reported(&format!("{name}.annotate")) {
                assert!(found[&line].0 >= cost, "{file}:{line} has {:?} of {cost}", found[&line]);
            }
        }
    }
}

#[test]
fn a_comparison_has_its_own_lines_and_not_the_sorting() {
    let document = formats::load(&recorded("lambdas")).unwrap();
    let compared = reported("lambdas.annotate").into_iter().find(|&(line, _)| line == 24).unwrap().1;
    let found = lines(
        &with_files(&recorded("lambdas"), &[("lambdas", built("lambdas"))]),
        my_code(),
        "/src/lambdas.cc",
    );
    assert_eq!(found[&24], (compared, false));
    assert!(found[&23].0 > compared / 2);
    let top = testing::top(&document, &Scope { filter: my_code(), ..Scope::default() }, Grouping::Function)
        .unwrap();
    let sort = top.rows.iter().find(|row| row.name.contains("__introsort_loop")).unwrap();
    assert!((compared / 2..=compared).contains(&sort.self_cost.value));
}

#[test]
fn with_the_binary_a_librarys_instruction_goes_to_the_line_that_addr2line_names() {
    let document = with_files(&recorded("lambdas"), &[("lambdas", built("lambdas"))]);
    let found = lines(&document, my_code(), "/src/lambdas.cc");
    // `main` has instructions on line 32 too.
    for (line, cost) in reported("lambdas.addr2line").into_iter().filter(|&(line, _)| line != 32) {
        assert_eq!(found[&line], (cost, false), "line {line}");
    }
    assert!(
        lines(&formats::load(&recorded("lambdas")).unwrap(), my_code(), "/src/lambdas.cc")
            .values()
            .any(|it| it.1)
    );
}

#[test]
fn a_finding_names_inlined_code_by_its_place() {
    let [lambdas, closures] = ["lambdas", "closures"].map(|name| formats::load(&recorded(name)).unwrap());
    assert_eq!(
        first_finding(&lambdas),
        "The code at lambdas.cc:12, inlined into std::thread, takes 68%, from lambdas.cc:11 and 12."
    );
    assert_eq!(first_finding(&closures), "The code at closures.rs:9, inlined into std::thread, takes 85%.");
}

#[test]
fn a_function_that_is_called_by_a_jump_has_the_calls_of_its_cold_part() {
    let inclusive = |document: &Document| {
        let top = testing::top(document, &Scope::default(), Grouping::Function).unwrap();
        top.rows.iter().find(|row| row.name == "check").unwrap().inclusive.unwrap().value
    };
    let named = inclusive(&formats::load(&recorded("cold")).unwrap());
    assert!(named > 40_000);
    assert_eq!(inclusive(&with_files(&recorded("cold-stripped"), &[("cold", built("cold"))])), named);
}
