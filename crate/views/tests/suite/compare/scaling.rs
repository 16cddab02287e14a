//! Series with sizes.

use proptest::prelude::*;
use report::budget::{BudgetRequest, Outcome};
use report::findings::{Finding, Kind};
use views::{RowsRequest, Session};

use super::massif;
use super::trends::session_of;

fn session(sizes: &[f64], run: impl Fn(f64) -> String) -> (Session, String) {
    let runs: Vec<_> = sizes.iter().map(|&size| run(size)).collect();
    (session_of(&runs, &[]).unwrap(), sizes.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
}

fn findings((session, sizes): &(Session, String)) -> model::Result<Vec<Finding>> {
    Ok(session.trend(&RowsRequest { sizes: Some(sizes.clone()), ..RowsRequest::default() })?.findings)
}

fn told(sized: &(Session, String)) -> Vec<String> {
    let found = findings(sized).unwrap().into_iter().filter(|it| it.kind == Kind::Superlinear);
    found.filter_map(|it| it.function).collect()
}

fn judged((session, sizes): &(Session, String), limit: &str, allow_incomplete: bool) -> Outcome {
    let request = BudgetRequest {
        sizes: Some(sizes.clone()),
        limit: limit.into(),
        allow_incomplete,
        ..Default::default()
    };
    session.trend_budget(&request).unwrap().verdict.outcome
}

/// Functions that `main` calls once, each from a line of its own.
fn callgrind(costs: &[(String, f64)]) -> String {
    let function = |(line, (name, cost)): (usize, &(String, f64))| {
        format!("fn=main\ncfn={name}\ncalls=1 1\n{line} {cost:.0}\nfn={name}\n{} {cost:.0}\n", line + 100)
    };
    format!("events: Ir\nfl=a.c\n{}", (1..).zip(costs).map(function).collect::<String>())
}

fn one(sizes: &[f64], cost: impl Fn(f64) -> f64) -> (Session, String) {
    session(sizes, |n| callgrind(&[("work".into(), cost(n)), ("parse".into(), 900.0 * n)]))
}

const DOUBLING: &[f64] = &[250.0, 500.0, 1000.0];
const LAWS: [fn(f64) -> f64; 6] = [|_| 1.0, f64::ln, |n| n, |n| n * n.ln(), |n| n.powf(1.5), |n| n * n];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_quadratic_cost_is_told_and_none_that_is_n_log_n_or_less(
        first in 10..5000_u32,
        steps in prop::collection::vec(1.5..4.0_f64, 2..6),
        functions in prop::collection::vec((0..6_usize, 4.0..6.5_f64, prop::option::of(3.0..8.0_f64)), 1..6),
    ) {
        let grown = steps.iter().scan(f64::from(first), |size, step| {
            *size = (*size * step).round();
            Some(*size)
        });
        let sizes: Vec<_> = [f64::from(first)].into_iter().chain(grown).collect();
        let largest = sizes[sizes.len() - 1];
        let cost = |n: f64, &(law, digits, start_up): &(usize, f64, Option<f64>)| {
            LAWS[law](n) / LAWS[law](largest) * 10_f64.powf(digits + 2.0) + start_up.map_or(0.0, |it| 10_f64.powf(it))
        };
        let costs = |n| Vec::from_iter((0..).zip(&functions).map(|(at, it)| (format!("f{at}"), cost(n, it))));
        let sized = session(&sizes, |n| callgrind(&costs(n)));
        let told = told(&sized);
        for (at, &(law, ..)) in functions.iter().enumerate().filter(|it| it.1.0 != 4) {
            prop_assert_eq!(told.contains(&format!("f{at}")), law == 5, "f{} at {:?}", at, sizes);
        }
        let steepest = functions.iter().map(|it| it.0).max().unwrap();
        let expected = if steepest == 5 { Outcome::Failed } else { Outcome::Passed };
        prop_assert!(steepest == 4 || judged(&sized, "1.6", false) == expected);
    }

    #[test]
    fn a_container_that_doubles_is_no_finding(first in 100..5000_u32, steps in [2.0..4.0_f64, 2.0..4.0]) {
        let sizes = [1.0, steps[0], steps[0] * steps[1]].map(|times| (f64::from(first) * times).round());
        let capacity = |n: f64| n.log2().ceil().exp2() * 800.0;
        prop_assert_eq!(told(&one(&sizes, capacity)), Vec::<String>::new());
    }

    #[test]
    fn the_noise_of_samples_is_no_finding(noise in prop::collection::vec(-2.5..2.5_f64, 60), rate in 0.01..3.0_f64) {
        let sized = session(DOUBLING, |n| {
            let run = (n / 250.0).log2() as usize;
            let mean = |at: usize| rate * if at.is_multiple_of(2) { n } else { 300.0 };
            let count = |at: usize| (mean(at) + noise[run * 20 + at] * mean(at).sqrt()).max(0.0);
            (0..20).map(|at| format!("main;f{at} {:.0}\n", count(at))).collect()
        });
        prop_assert_eq!(told(&sized), Vec::<String>::new());
    }
}

#[test]
fn only_the_loop_is_told_beside_a_sort_and_a_hash_table() {
    let read =
        |size: f64| String::from_utf8(testing::fixture(&format!("examples/contacts-{size}.out"))).unwrap();
    let found = findings(&session(&[400.0, 100.0, 200.0], read)).unwrap();
    assert_eq!(found.len(), 1, "{found:#?}");
    for part in
        ["is_known", "n², from contacts.cc:35 and 36", "11% at 400", "half at about 1,800", "drop_repeats"]
    {
        assert!(found[0].text.contains(part), "{part} in {}", found[0].text);
    }
    assert_eq!((found[0].link.step, found[0].route[0].line), (Some((2, 0)), Some(35)));
}

#[test]
fn a_quadratic_line_shows_in_a_function_that_is_mostly_linear() {
    let sized =
        session(DOUBLING, |n| format!("events: Ir\nfl=a.c\nfn=main\n3 {}\n7 {}\n", 99_000.0 * n, n * n));
    let text = &findings(&sized).unwrap()[0].text;
    assert!(text.starts_with("A part of main grows as n², from a.c:7. It takes 1% at 1,000"), "{text}");
    assert!(text.contains("half at about 99,000"), "{text}");
    assert_eq!(judged(&sized, "1.5", false), Outcome::Failed);
}

#[test]
fn a_loop_and_what_it_calls_are_one_finding() {
    let sized = session(DOUBLING, |n| {
        let (calls, cost) = (n * n, 5.0 * n * n);
        format!(
            "events: Ir\nfl=a.c\nfn=main\ncfn=find\ncalls={n} 1\n2 {}\nfn=find\n10 {calls}\ncfn=same\ncalls={calls} 1\n11 {cost}\nfn=same\n20 {cost}\n",
            cost + calls
        )
    });
    assert_eq!(told(&sized), ["same"]);
    let found = &findings(&sized).unwrap()[0];
    assert!(found.text.contains("Its calls grow, and not the cost of a call"), "{}", found.text);
    assert!(found.route.iter().any(|frame| frame.line == Some(11)));
}

#[test]
fn what_would_dominate_first_leads() {
    let sized = session(DOUBLING, |n| {
        callgrind(&[
            ("square".into(), n * n * 2.0),
            ("cube".into(), n * n * n / 1000.0),
            ("parse".into(), 1e5 * n),
        ])
    });
    assert_eq!(told(&sized), ["cube", "square"]);
}

#[test]
fn a_site_counts_at_its_largest_though_another_holds_the_peak() {
    let sized = session(DOUBLING, |n| {
        let tree = |name: &str, bytes: f64| {
            format!("detailed\nn1: {bytes} (heap allocation functions)\n n0: {bytes} 0x1: {name} (a.c:9)")
        };
        let (matrix, buffer) = (tree("matrix", n * n), tree("buffer", 4000.0 * n));
        massif(&[
            (0, 0, "empty"),
            (1, (n * n) as i64, &matrix),
            (2, 4000 * n as i64, &buffer),
            (3, 0, "empty"),
        ])
    });
    assert_eq!(told(&sized), ["matrix"]);
    assert_eq!(findings(&sized).unwrap()[0].route[0].line, Some(9));
    assert_eq!(
        [judged(&sized, "1.5", false), judged(&sized, "2", false)],
        [Outcome::Failed, Outcome::Passed]
    );
}

#[test]
fn two_sizes_are_rough_and_pass_no_limit() {
    let text = &findings(&one(&[500.0, 1000.0], |n| n * n)).unwrap()[0].text;
    assert!(text.contains("roughly as n²") && text.contains("two sizes"), "{text}");
    let linear = one(&[500.0, 1000.0], |n| n);
    assert_eq!(
        [false, true].map(|allows| judged(&linear, "1.5", allows)),
        [Outcome::Unknown, Outcome::Passed]
    );
}

#[test]
fn sizes_that_do_not_fit_the_runs_are_refused() {
    let (session, _) = one(DOUBLING, |n| n * n);
    let mut sized = (session, String::new());
    for (sizes, cause) in [
        ("1,2", "2 sizes for 3 runs"),
        ("1,2,2", "2 is given twice"),
        ("0,1,2", "not \"0\""),
        ("1,x,2", "not \"x\""),
    ] {
        sized.1 = sizes.into();
        assert!(findings(&sized).unwrap_err().message.contains(cause), "{sizes}");
    }
    sized.1 = "1000,500,250".into();
    assert!(findings(&sized).unwrap()[0].text.contains("in the order of the runs"));
    assert_eq!(judged(&sized, "1.5", true), Outcome::Unknown);
}
