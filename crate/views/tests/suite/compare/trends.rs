use formats::load;
use query::{Filter, Scope};
use report::trend::TrendResult;
use views::{CompareRequest, Session, TrendBuilder, TrendOptions, TrendRequest};

use super::properties::Random;
use super::{lines, massif, pair, table};

fn session_of(runs: &[String], flags: &[(&str, &str)]) -> model::Result<Session> {
    let flags = flags.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let mut builder = TrendBuilder::new(TrendOptions { flags: Some(flags), ..TrendOptions::default() });
    for (index, run) in runs.iter().enumerate() {
        let name = format!("history/run-{index}.out");
        match load(run.as_bytes()) {
            Ok(document) => builder.add(&name, Session::new(document)),
            Err(error) => builder.skip(&name, &error.message),
        }
    }
    builder.finish()
}

fn trend(runs: &[String]) -> TrendResult {
    session_of(runs, &[]).unwrap().trend_result(&TrendRequest::default()).unwrap()
}

fn totals(trend: &TrendResult) -> Vec<Option<i64>> {
    trend.runs.iter().map(|run| run.total.as_ref().map(|total| total.value)).collect()
}

/// `parse` has these costs, beside a `main` of 1,000.
fn findings(costs: &[i64]) -> Vec<String> {
    let runs: Vec<_> = costs.iter().map(|cost| format!("main 1000\nmain;parse {cost}\n")).collect();
    trend(&runs).findings.into_iter().map(|finding| finding.text).collect()
}

#[test]
fn every_step_equals_the_comparison_of_its_runs() {
    for seed in 0..200 {
        let mut random = Random(seed);
        let runs: Vec<_> = (0..4).map(|_| random.profile(seed % 2 == 0).0).collect();
        let session = session_of(&runs, &[]).unwrap();
        for fold_libraries in [false, true] {
            let scope = Scope { filter: Filter { fold_libraries, ..Filter::default() }, ..Scope::default() };
            let trend = session.trend_result(&TrendRequest { scope: scope.clone(), limit: None }).unwrap();
            for run in 1..runs.len() {
                let request = CompareRequest { scope: scope.clone(), ..CompareRequest::default() };
                let compared = pair(&runs[run - 1], &runs[run]).compare(&request).unwrap();
                assert_eq!(trend.runs[run].delta.as_ref(), Some(&compared.delta), "seed {seed}");
                // These graphs' calls cost more than their callees, so folding them has no right answer.
                if fold_libraries && seed % 2 == 0 {
                    continue;
                }
                // Namesakes in several files may be told apart in one and not in the other, so names are summed.
                let mut changes = std::collections::BTreeMap::<_, i64>::new();
                let stable = |name: &str| query::compare::stable_name(name).into_owned();
                for row in &trend.rows {
                    let [before, after] = [run - 1, run].map(|at| row.values[at].as_ref().unwrap().value);
                    *changes.entry(stable(&row.name)).or_default() += after - before;
                }
                for row in &compared.rows {
                    *changes.entry(stable(&row.name)).or_default() -= row.after.value - row.before.value;
                }
                changes.retain(|_, difference| *difference != 0);
                assert!(changes.is_empty(), "seed {seed}, run {run}, folded {fold_libraries}: {changes:?}");
            }
        }
    }
}

#[test]
fn steps_and_creep_are_told_from_noise() {
    let step = "+50% at run-3 (2,000 → 3,000), mostly in parse: +1,000.";
    assert_eq!(findings(&[1000, 1010, 1000, 2000, 2010, 1990]), [step]);
    let creep = "+15% in small steps from run-0 to run-5 (2,000 → 2,300), mostly in parse: +300.";
    assert_eq!(findings(&[1000, 1060, 1120, 1180, 1240, 1300]), [creep]);
    let nothing = "Nothing stands out: there is no step, and no steady creep.";
    assert_eq!(findings(&[1000, 1300, 950, 1250, 1000, 1350, 1050]), [nothing]);
}

#[test]
fn an_unreadable_or_cut_run_is_a_gap_and_fails_a_limit() {
    let whole = |cost| format!("events: Ir\nfn=main\n1 {cost}\ntotals: {cost}\n");
    let cut = "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\nsummary: 90\nfn=main\n1 5\n";
    let runs = [whole(100), "Dear diary".to_owned(), cut.to_owned(), whole(130)];
    let found = trend(&runs);
    assert_eq!(totals(&found), [Some(100), None, None, Some(130)]);
    assert_eq!(found.runs[3].delta.as_ref().unwrap().value, 30);
    let refusal =
        session_of(&runs, &[]).unwrap().trend_budget(&report::budget::BudgetRequest::default()).unwrap_err();
    assert!(refusal.message.contains("run-1.out is left out"), "{}", refusal.message);
}

#[test]
fn a_heap_counts_at_its_true_maximum() {
    let peak = "peak\nn1: 100 (heap allocation functions) malloc\n n0: 100 0x1: load (a.c:1)";
    let runs = [101, 400].map(|most| massif(&[(0, 100, peak), (1, most, "empty"), (2, 0, "empty")]));
    let found = trend(&runs);
    assert_eq!(totals(&found), [Some(101), Some(400)]);
    assert_eq!(found.runs[1].other.as_ref().unwrap().value, 300);
}

#[test]
fn a_filter_may_name_a_function_that_only_some_runs_have() {
    let runs = ["main;early 5\n", "main;early 5\nmain;late 7\n"].map(str::to_owned);
    let with = |flag| session_of(&runs, &[flag])?.trend_result(&TrendRequest::default());
    assert_eq!(totals(&with(("focus", "late")).unwrap()), [Some(0), Some(7)]);
    assert_eq!(totals(&with(("hide", "late")).unwrap()), [Some(5), Some(5)]);
    assert!(with(("hide", "typo")).unwrap_err().message.contains("names no function"));
}

#[test]
fn the_dumps_of_one_file_are_a_trend_whose_steps_compare_them() {
    let dump = |(part, cost)| format!("part: {part}\nevents: Ir\nfn=main\n1 10\nfn=work\n2 {cost}\n");
    let text: String = [(1, 10), (2, 10), (3, 90)].map(dump).concat();
    let session = Session::new(load(text.as_bytes()).unwrap());
    assert_eq!(totals(&session.trend_result(&TrendRequest::default()).unwrap()), [20, 20, 100].map(Some));
    let mut step = table("costs");
    step.state.step = Some((1, 2));
    assert_eq!(lines(&session, step)[0], "work | 10 | 90 | +80 | +800.0%");
}
