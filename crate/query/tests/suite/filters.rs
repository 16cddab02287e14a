//! Filters, trees and derived events, on profiles small enough to work out by head.

use formats::load;
use model::Document;
use query::{Action, Analysis, Filter, Grouping, Rule, Scope, Target, Tree, TreeShape};
use report::writer::{TextFormat, folded};
use report::{Side, api, calls_table, cost_table};
use testing::export;

/// Each stack is root first, joined by spaces.
fn stacks(samples: &[(&str, i64)]) -> Document {
    let entry = |(stack, count): &(&str, i64)| {
        let frames: String =
            stack.split(' ').rev().map(|frame| format!("              {frame}+0x1\n")).collect();
        format!("\n{frames}               {count}\n")
    };
    load(samples.iter().map(entry).collect::<String>().as_bytes()).unwrap()
}

fn sampled() -> Document {
    stacks(&[
        ("app`main app`a libc`sort app`cmp", 10),
        ("app`main app`b libc`sort", 20),
        ("app`main app`r app`r app`r", 70),
    ])
}

/// `main` calls `a` and `b`, which both call `copy` in another module; only `a` calls `parse`.
fn graph() -> Document {
    let text = "events: Ir\nob=app\nfn=main\n1 10\ncfn=a\ncalls=1 1\n1 60\ncfn=b\ncalls=1 1\n1 30\n\
                fn=a\n1 5\ncfn=parse\ncalls=2 1\n1 25\ncob=libc\ncfn=copy\ncalls=3 1\n1 30\n\
                fn=b\n1 20\ncob=libc\ncfn=copy\ncalls=1 1\n1 10\nfn=parse\n1 25\nob=libc\nfn=copy\n1 40\n";
    load(text.as_bytes()).unwrap()
}

fn with_rule(action: Action, target: Target, text: &str) -> Scope {
    let rules = vec![Rule { action, target, text: text.to_owned(), file: None }];
    Scope { filter: Filter { rules, ..Filter::default() }, ..Scope::default() }
}

/// "name self/inclusive" for each row, with "~" for an estimate.
fn rows(document: &Document, scope: &Scope) -> String {
    let top = testing::top(document, scope, Grouping::Function).unwrap();
    assert_eq!(top.other, 0);
    let row = |row: &api::TopRow| {
        let inclusive = row.inclusive.map_or(0, |amount| amount.value);
        format!("{} {}/{inclusive}{}", row.name, row.self_cost.value, if row.approximate { "~" } else { "" })
    };
    top.rows.iter().map(row).collect::<Vec<_>>().join(", ")
}

#[test]
fn filters_on_stacks_are_exact() {
    let cases = [
        (Action::Focus, Target::Function, "sort", "sort 20/30, cmp 10/10"),
        (Action::Hide, Target::Module, "libc", "r 70/70, main 0/70"),
        (Action::Merge, Target::Pattern, "^(sort|r)$", "main 70/100, b 20/20, cmp 10/10, a 0/10"),
        (Action::Only, Target::Module, "libc", "(other: hidden) 70/0, sort 30/30"),
    ];
    for (action, target, text, wanted) in cases {
        assert_eq!(rows(&sampled(), &with_rule(action, target, text)), wanted);
    }
}

#[test]
fn filters_on_a_graph_mark_what_they_split() {
    let cases = [
        (Action::Only, Target::Module, "app", "a 35/60, b 30/30, parse 25/25, main 10/100"),
        (Action::Focus, Target::Function, "a", "copy 30/30, parse 25/25, a 5/60"),
        (Action::Hide, Target::Function, "b", "copy 30/30, parse 25/25, main 10/70, a 5/60"),
    ];
    for (action, target, text, wanted) in cases {
        assert_eq!(rows(&graph(), &with_rule(action, target, text)), wanted);
    }
}

#[test]
fn a_bad_pattern_is_refused() {
    let refused =
        testing::top(&sampled(), &with_rule(Action::Hide, Target::Pattern, "("), Grouping::Function);
    assert!(refused.unwrap_err().message.contains("no regular expression"));
}

#[test]
fn rows_below_the_minimum_become_other() {
    let scope = Scope { filter: Filter { minimum: 15.0, ..Filter::default() }, ..Scope::default() };
    assert_eq!(rows(&sampled(), &scope), "r 70/70, sort 20/30, (other: hidden) 10/0, main 0/100, b 0/20");
}

#[test]
fn stacks_are_written_folded_and_recursion_collapses() {
    let document = sampled();
    let scope =
        Scope { filter: Filter { collapse_recursion: true, ..Filter::default() }, ..Scope::default() };
    let written = folded(&Analysis::new(&document, &scope).unwrap(), &document.symbols).unwrap();
    assert_eq!(written, "main;r 70\nmain;b;sort 20\nmain;a;sort;cmp 10\n");
    assert!(folded(&Analysis::new(&graph(), &scope).unwrap(), &graph().symbols).is_err());
}

/// Each node in preorder as "name cost", with a dot for each level and "~" for an estimate.
fn outline(document: &Document, is_inverted: bool) -> String {
    let analysis = Analysis::new(document, &Scope::default()).unwrap();
    let mut tree = Tree::new(&analysis, TreeShape { is_inverted, is_by_line: false });
    let (mut lines, mut pending) = (Vec::new(), vec![0]);
    while let Some(index) = pending.pop() {
        pending.extend(tree.children(index, &analysis, &document.symbols).rev());
        let node = &tree.nodes[index];
        lines.extend(node.subject.map(|subject| {
            let (dots, mark) =
                (".".repeat(node.depth as usize - 1), if node.is_estimated { "~" } else { "" });
            format!("{dots}{} {}{mark}", subject.name(&document.symbols), node.cost)
        }));
    }
    lines.join(" ")
}

#[test]
fn trees_run_both_ways() {
    let document = stacks(&[("x`main x`a x`leaf", 1), ("x`main x`b x`leaf", 2), ("x`main", 4)]);
    assert_eq!(outline(&document, false), "main 7 .b 2 ..leaf 2 .a 1 ..leaf 1");
    assert_eq!(outline(&document, true), "main 4 leaf 3 .b 2 ..main 2 .a 1 ..main 1");
}

#[test]
fn a_tree_from_a_graph_marks_the_paths_that_may_never_have_run() {
    let text = "events: Ir\nfn=main\ncfn=a\ncalls=1 1\n1 30\ncfn=b\ncalls=1 1\n1 10\nfn=a\ncfn=via\ncalls=1 1\n1 30\n\
                fn=b\ncfn=via\ncalls=1 1\n1 10\nfn=via\ncfn=leaf\ncalls=2 1\n1 40\nfn=leaf\n1 40\n";
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(outline(&document, false), "main 40 .a 30 ..via 30 ...leaf 30~ .b 10 ..via 10 ...leaf 10~");
}

#[test]
fn callers_add_up_under_recursion() {
    let document = stacks(&[("x`main x`even x`odd x`even", 6), ("x`main x`odd x`even", 3)]);
    let (symbols, analysis) = (&document.symbols, Analysis::new(&document, &Scope::default()).unwrap());
    let even =
        analysis.graph(symbols).nodes.iter().position(|node| symbols.name(node.function) == "even").unwrap();
    let table = calls_table(&analysis, symbols, even, Side::Callers, &[]);
    let csv = export(&table, symbols, &[0, 1], TextFormat::Csv);
    assert_eq!(csv, "name,place,cost,approximate\r\n\"main\",\"x\",6,\r\n\"odd\",\"x\",3,\r\n");
    assert!(table.caption.contains("in a cycle with odd"));
}

#[test]
fn events_are_derived_and_parts_can_be_chosen() {
    let text = "event: S = Ir + 2 * D1mr\npart: 1\nevents: Ir I1mr D1mr\nfn=f\n1 100 1 2\ntotals: 100 1 2\n\
                part: 2\nevents: Ir I1mr D1mr\nfn=f\n1 50\ntotals: 50\n";
    let document = load(text.as_bytes()).unwrap();
    let total = |metric: &str, part| {
        let scope = Scope { metric: Some(metric.to_owned()), part, ..Scope::default() };
        testing::top(&document, &scope, Grouping::Line).unwrap().rows[0].self_cost.value
    };
    assert_eq!(
        [total("S", None), total("L1m", None), total("CEst", None), total("Ir", Some(1))],
        [154, 3, 180, 50]
    );
}

#[test]
fn names_stay_text_in_every_export() {
    let document = load("events: Ir\nfn==1+1 \"<b>|\x1b[0m\n1 5\n".as_bytes()).unwrap();
    let analysis = Analysis::new(&document, &Scope::default()).unwrap();
    let table = cost_table(
        &document,
        &analysis,
        Grouping::Function,
        &query::rows(&document, &analysis, Grouping::Function),
    );
    let written = |format| export(&table, &document.symbols, &[0], format);
    assert!(written(TextFormat::Csv).contains("\n\"'=1+1 \"\"<b>|\u{fffd}[0m\",,5,"));
    assert!(written(TextFormat::Json).contains(r#""name": "=1+1 \"\u003cb>|\u001b[0m","#));
    assert!(written(TextFormat::Markdown).contains("| =1+1 \"&lt;b&gt;&#124;\u{fffd}\\[0m | 5 (100%) |"));
}

#[test]
fn a_tree_from_a_graph_loses_no_cost_in_recursion() {
    // `eval` runs `import`, which runs `eval` again, and only that inner one calls `scan`.
    let text = "creator: callgrind-3.19.0\nevents: Ir\nfn=main\ncfn=eval\ncalls=1 1\n1 100\n\
                fn=eval\n1 10\ncfn=import\ncalls=1 1\n1 90\nfn=import\n1 5\ncfn=eval'2\ncalls=1 1\n1 85\n\
                fn=eval'2\n1 15\ncfn=scan\ncalls=1 1\n1 70\nfn=scan\n1 70\ntotals: 100\n";
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(outline(&document, false), "main 100 .eval 100 ..scan 70~ ..import 5~");
}

#[test]
fn a_focus_counts_the_calls_that_it_keeps() {
    let top =
        testing::top(&graph(), &with_rule(Action::Focus, Target::Function, "b"), Grouping::Function).unwrap();
    let copy = top.rows.iter().find(|row| row.name == "copy").unwrap();
    assert_eq!((copy.calls.as_ref().map(|calls| calls.value), copy.approximate), (Some(1), false));
}
