//! No budget passes on what was not measured, and none fails on it.

use std::collections::BTreeMap;

use formats::load;
use proptest::prelude::*;
use query::{Action, Filter, Rule, Target};
use report::budget::Outcome::{self, Failed, Passed, Unknown};
use report::budget::{BudgetRequest, Verdict};
use views::Session;

use super::{massif, pair};

fn limit(text: impl ToString) -> BudgetRequest {
    BudgetRequest { limit: text.to_string(), ..BudgetRequest::default() }
}

fn held(name: &str, is_inclusive: bool, text: impl ToString) -> BudgetRequest {
    BudgetRequest { function: Some(name.into()), inclusive: Some(is_inclusive), ..limit(text) }
}

fn filtered(action: Action, name: &str, request: BudgetRequest) -> BudgetRequest {
    let rules = vec![Rule { action, target: Target::Function, text: name.into(), file: None }];
    BudgetRequest { filter: Some(Filter { rules, ..Filter::default() }), ..request }
}

fn one(profile: &str) -> Session {
    Session::new(load(profile.as_bytes()).unwrap())
}

fn verdict(session: &Session, request: BudgetRequest) -> Verdict {
    session.budget(&request).unwrap().verdict
}

fn outcome(session: &Session, request: BudgetRequest) -> Outcome {
    verdict(session, request).outcome
}

/// A peak whose sites are called by `main`.
fn peak(sites: &[(&str, i64)]) -> String {
    let site =
        |(name, bytes): &(&str, i64)| format!("\n n1: {bytes} 0x1: {name}\n  n0: {bytes} 0x2: main (a.c:9)");
    let total: i64 = sites.iter().map(|site| site.1).sum();
    let tree = format!("peak\nn{}: {total} (heap allocation functions)", sites.len());
    massif(&[(0, 0, "empty"), (1, total, &(tree + &sites.iter().map(site).collect::<String>()))])
}

#[test]
fn a_snapshot_without_a_tree_may_be_any_function() {
    let late = peak(&[("cache (a.c:1)", 100), ("setup (a.c:2)", 400)])
        + "snapshot=2\ntime=2\nmem_heap_B=9000\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n";
    let session = one(&late);
    assert_eq!(
        [99, 100, 8999, 9000].map(|most| outcome(&session, held("cache", false, most))),
        [Failed, Unknown, Unknown, Passed]
    );
    assert_eq!(outcome(&session, filtered(Action::Hide, "setup", limit(1000))), Unknown);
    let unknown = verdict(&session, held("cache", false, 1000));
    assert!(!unknown.passes && unknown.text.contains("between 100 B and 8.79 KiB"), "{}", unknown.text);
    assert!(unknown.text.contains("--detailed-freq=1"));
    let allowed =
        |most| verdict(&session, BudgetRequest { allow_incomplete: true, ..held("cache", false, most) });
    assert_eq!([99, 100].map(|most| allowed(most).outcome), [Failed, Passed]);
    assert!(allowed(100).text.contains("as far as measured: 100 B"));
}

#[test]
fn folding_does_not_empty_the_function_that_is_held() {
    let filter = Some(Filter { fold_allocators: true, ..Filter::default() });
    let session = one(&peak(&[("xmalloc (a.c:1)", 5000)]));
    assert_eq!(outcome(&session, BudgetRequest { filter, ..held("xmalloc", false, 1000) }), Failed);
}

#[test]
fn a_profile_that_measured_nothing_does_not_pass() {
    for profile in [&massif(&[(0, 0, "empty")]), "events: Ir\nfn=main\n1 0\n"] {
        let found = verdict(&one(profile), limit(1000));
        assert!(found.outcome == Unknown && found.text.contains("measured nothing"), "{}", found.text);
    }
    assert_eq!(outcome(&pair(peak(&[("f (a.c:1)", 9)]), massif(&[(0, 0, "empty")])), limit("5%")), Unknown);
}

#[test]
fn a_function_that_lost_its_name_has_not_lost_its_cost() {
    let run =
        |main: i64, name: &str, cost: i64| format!("events: Ir\nfn=main\n1 {main}\nfn={name}\n1 {cost}\n");
    let after = |profile: String| outcome(&pair(run(5000, "work", 100), profile), held("work", false, "5%"));
    assert_eq!(after(run(10, "0x0000000000001139", 1000)), Unknown, "stripped");
    assert_eq!(after(run(6000, "exit", 1)), Unknown, "inlined");
    assert_eq!(after(run(5000, "exit", 1)), Passed, "removed");
    let heaps = pair(peak(&[("work (a.c:1)", 100), ("f (a.c:2)", 5000)]), peak(&[("??? (in /app)", 1000)]));
    assert_eq!(outcome(&heaps, held("work", false, "5%")), Unknown);
}

#[test]
fn runs_with_other_options_cannot_be_compared() {
    let with = |options: &str| peak(&[("f (a.c:1)", 100)]).replace("(none)", options);
    let found = verdict(&pair(with("--pages-as-heap=yes"), with("--time-unit=B")), limit("5%"));
    assert!(found.outcome == Unknown && found.text.contains("--pages-as-heap=yes"), "{}", found.text);
    let alike = pair(with("--ignore-fn=g --massif-out-file=a"), with("--massif-out-file=b --ignore-fn=g"));
    assert_eq!(outcome(&alike, limit("5%")), Passed);

    let cached = |size: i64| {
        format!(
            "desc: LL cache: {size} B, 64 B, 8-way associative\nevents: Ir DLmr\nfn=f\n1 9 9\nsummary: 9 9\n"
        )
    };
    let session = pair(cached(1024), cached(4096));
    let metric = |name: &str| outcome(&session, BudgetRequest { metric: Some(name.into()), ..limit("5%") });
    assert_eq!([metric("Ir"), metric("DLmr")], [Passed, Unknown]);
}

#[test]
fn an_estimate_on_a_call_graph_decides_nothing() {
    // All of `shared`'s own cost may have been spent for `a`, or none of it.
    let session = one("events: Ir\nfn=main\n1 1\ncfn=a\ncalls=1 1\n1 100\ncfn=b\ncalls=1 1\n1 100\n\
         fn=a\ncfn=shared\ncalls=1 1\n1 100\nfn=b\ncfn=shared\ncalls=1 1\n1 100\n\
         fn=shared\n1 100\ncfn=leaf\ncalls=2 1\n1 100\nfn=leaf\n1 100\n");
    let focused = |request| outcome(&session, filtered(Action::Focus, "a", request));
    assert_eq!([60, 100].map(|most| focused(held("shared", false, most))), [Unknown, Passed]);
    assert_eq!([99, 100].map(|most| focused(limit(most))), [Failed, Passed]);
}

#[test]
fn stacks_at_the_depth_limit_may_have_any_caller() {
    let session = one(&format!("main;parse 10\n{}leaf 500\n", "walk;".repeat(19)));
    assert_eq!(
        [9, 100, 510].map(|most| outcome(&session, held("parse", true, most))),
        [Failed, Unknown, Passed]
    );
    assert_eq!(outcome(&session, held("parse", false, 10)), Passed);
}

/// Each stack is the numbers of its functions, the site first. `main` calls them all.
type Heap = BTreeMap<Vec<u8>, i64>;

/// What Massif's options leave out.
#[derive(Clone, Debug)]
struct Recording {
    detailed_every: usize,
    threshold_percent: i64,
    depth: usize,
}

const MAIN: u8 = 9;

fn name(function: u8) -> String {
    if function == MAIN { "main".into() } else { format!("f{function}") }
}

/// The lines below a node whose stacks these are, and how many children it has.
fn print_callers(stacks: &[(&[u8], i64)], level: usize, least: i64) -> (usize, String) {
    let mut callers = BTreeMap::<u8, Vec<_>>::new();
    for (stack, bytes) in stacks.iter().filter(|stack| !stack.0.is_empty()) {
        callers.entry(stack[0]).or_default().push((&stack[1..], *bytes));
    }
    let (mut count, mut text, mut small, indent) = (0, String::new(), 0, " ".repeat(level));
    for (function, stacks) in callers {
        match stacks.iter().map(|stack| stack.1).sum::<i64>() {
            bytes if bytes < least => small += bytes,
            bytes => {
                let (children, below) = print_callers(&stacks, level + 1, least);
                text += &format!(
                    "\n{indent}n{children}: {bytes} 0x{function}: {} (a.c:1){below}",
                    name(function)
                );
                count += 1;
            }
        }
    }
    if small > 0 {
        text += &format!("\n{indent}n0: {small} in 2 places, all below massif's threshold (1.00%)");
    }
    (count + usize::from(small > 0), text)
}

fn record(heaps: &[Heap], options: &Recording) -> String {
    let tree = |(index, heap): (usize, &Heap)| {
        let total: i64 = heap.values().sum();
        let stacks: Vec<_> =
            heap.iter().map(|(it, &bytes)| (&it[..it.len().min(options.depth)], bytes)).collect();
        let (count, below) = print_callers(&stacks, 1, total * options.threshold_percent / 100);
        match index % options.detailed_every {
            0 => (total, format!("detailed\nn{count}: {total} (heap allocation functions){below}")),
            _ => (total, "empty".to_owned()),
        }
    };
    let trees: Vec<_> = heaps.iter().enumerate().map(tree).collect();
    massif(&(0..).zip(&trees).map(|(time, (total, tree))| (time, *total, tree.as_str())).collect::<Vec<_>>())
}

fn runs() -> impl Strategy<Value = Vec<Heap>> {
    let stack = prop::collection::vec(0..4_u8, 1..4).prop_map(|stack| [stack, vec![MAIN]].concat());
    prop::collection::vec(prop::collection::btree_map(stack, 1..1000_i64, 1..8), 1..5)
}

fn recordings() -> impl Strategy<Value = Recording> {
    (1..3_usize, prop::sample::select(&[0, 0, 5, 20]), prop::sample::select(&[1, 2, 30, 30])).prop_map(
        |(detailed_every, threshold_percent, depth)| Recording { detailed_every, threshold_percent, depth },
    )
}

/// A function to hold to the limit, with whether its callees count, and a rule.
type Asked = (Option<(u8, bool)>, Option<(Action, u8)>);

fn questions() -> impl Strategy<Value = Asked> {
    let rule = (prop::sample::select(&[Action::Focus, Action::Hide]), 0..4_u8);
    (prop::option::of((0..4_u8, any::<bool>())), prop::option::of(rule))
}

fn true_figure(heaps: &[Heap], (function, rule): Asked) -> i64 {
    let counts = |stack: &[u8]| {
        function.is_none_or(|(it, is_inclusive)| stack[0] == it || is_inclusive && stack.contains(&it))
            && rule.is_none_or(|(action, it)| stack.contains(&it) == (action == Action::Focus))
    };
    heaps.iter().map(|heap| heap.iter().filter(|it| counts(it.0)).map(|it| it.1).sum()).max().unwrap()
}

/// Nothing if the recording hides the function altogether, which is refused.
fn judged(session: &Session, (function, rule): Asked, most: i64) -> Option<Outcome> {
    let request = function.map_or(limit(most), |(it, is_inclusive)| held(&name(it), is_inclusive, most));
    let request =
        rule.into_iter().fold(request, |request, (action, it)| filtered(action, &name(it), request));
    match session.budget(&request) {
        // That rule is about a site at the end, and not about the maximum.
        Ok(budget) if budget.verdict.text.contains("only the later run keeps growing") => None,
        Ok(budget) => Some(budget.verdict.outcome),
        Err(error) if error.message.starts_with("No function is named") => None,
        Err(error) => panic!("{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_verdict_contradicts_the_true_figure(heaps in runs(), options in recordings(), asked in questions()) {
        let (session, truth) = (one(&record(&heaps, &options)), true_figure(&heaps, asked));
        let [at, below] = [truth, truth - 1].map(|most| (most >= 0).then(|| judged(&session, asked, most)).flatten());
        prop_assert!(at != Some(Failed) && below != Some(Passed));
        if (options.detailed_every, options.threshold_percent, options.depth) == (1, 0, 30) {
            prop_assert!(at != Some(Unknown) && below != Some(Unknown));
        }
    }

    #[test]
    fn no_verdict_contradicts_the_true_increase(heaps in [runs(), runs()], options in recordings(), asked in questions()) {
        let session = pair(record(&heaps[0], &options), record(&heaps[1], &options));
        let truth = true_figure(&heaps[1], asked) - true_figure(&heaps[0], asked);
        prop_assert_ne!(judged(&session, asked, truth.max(0)), Some(Failed));
        prop_assert!(truth <= 0 || judged(&session, asked, truth - 1) != Some(Passed));
    }
}

fn leak_log(allocations: i64, [definite, possible]: [i64; 2]) -> String {
    let kinds = [
        ("definitely lost", definite),
        ("indirectly lost", 0),
        ("possibly lost", possible),
        ("still reachable", 0),
    ];
    let totals = kinds.map(|(kind, bytes)| format!("==7==    {kind}: {bytes} bytes in 1 blocks\n")).concat();
    format!(
        "==7== Memcheck, a memory error detector\n==7== Command: app\n==7== HEAP SUMMARY:\n\
         ==7==   total heap usage: {allocations} allocs, 0 frees, 0 bytes allocated\n==7== LEAK SUMMARY:\n{totals}\
         ==7== ERROR SUMMARY: 0 errors from 0 contexts\n"
    )
}

#[test]
fn a_leak_check_is_held_to_the_kind_that_came() {
    assert_eq!(outcome(&pair(leak_log(2, [0, 100]), leak_log(2, [5000, 100])), limit("5%")), Failed);
    assert_eq!(outcome(&pair(leak_log(2, [100, 0]), leak_log(2, [0, 5000])), limit("5%")), Failed);
    assert_eq!(
        [0, 2].map(|allocations| outcome(&one(&leak_log(allocations, [0, 0])), limit(0))),
        [Unknown, Passed]
    );
}

#[test]
fn heaptrack_knows_what_a_function_held_between_snapshots() {
    // `spike` holds 500 bytes for one call among a thousand, before `table` sets the peak.
    let churn = "+ 2\n- 2\n".repeat(250);
    let session = one(&format!(
        "v 10000 3\nX app\ns 3 app\ns 5 spike\ns 5 table\ni 1 1 2\ni 2 1 3\nt 1 0\nt 2 0\na 1f4 1\na 2000 2\na 1 2\n\
         {churn}+ 0\n- 0\n{churn}+ 1\nc 1\n# ips: 2\n"
    ));
    assert_eq!([499, 500].map(|most| outcome(&session, held("spike", false, most))), [Failed, Passed]);
}
