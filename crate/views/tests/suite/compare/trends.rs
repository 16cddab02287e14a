use formats::load;
use query::{Filter, Scope};
use report::series::TrendResult;
use views::command::{RunReader, RunsRequest};
use views::{RowsRequest, Session};

use super::properties::Random;
use super::{lines, massif, pair, table};

pub fn session_of(runs: &[String], flags: &[(&str, &str)]) -> model::Result<Session> {
    let flags = flags.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let mut builder = RunReader::new(RunsRequest { flags: Some(flags), ..RunsRequest::default() });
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
    session_of(runs, &[]).unwrap().trend(&Default::default()).unwrap()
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
            let trend = session.trend(&RowsRequest { scope: scope.clone(), ..Default::default() }).unwrap();
            for run in 1..runs.len() {
                let request = RowsRequest { scope: scope.clone(), ..RowsRequest::default() };
                let compared = pair(&runs[run - 1], &runs[run]).compare(&request).unwrap();
                assert_eq!(trend.runs[run].delta.as_ref(), Some(&compared.delta), "seed {seed}");
                // These graphs' calls cost more than their callees, so folding them has no right answer.
                if fold_libraries && seed % 2 == 0 {
                    continue;
                }
                // Namesakes in several files may be told apart in one and not in the other, so names are summed.
                let mut changes = std::collections::BTreeMap::<_, i64>::new();
                let stable = |name: &str| query::matching::stable_name(name).replace("()", "");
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
fn a_trend_of_two_runs_equals_their_comparison_row_by_row() {
    for seed in 0..1000 {
        let mut random = Random(seed);
        let runs = [(); 2].map(|()| random.profile(seed % 2 == 0).0);
        let (series, compared) = (trend(&runs), super::compare(&runs[0], &runs[1]));
        let mut ours: Vec<_> = series
            .rows
            .iter()
            .map(|row| {
                let costs = [0, 1].map(|run| row.values[run].as_ref().unwrap().value);
                (&row.name, &row.module, &row.file, costs)
            })
            .collect();
        let mut theirs: Vec<_> = compared
            .rows
            .iter()
            .map(|row| (&row.name, &row.module, &row.file, [row.before.value, row.after.value]))
            .collect();
        for rows in [&mut ours, &mut theirs] {
            rows.retain(|row| row.3 != [0, 0]);
            rows.sort();
        }
        assert_eq!(ours, theirs, "seed {seed}");
        assert_eq!(totals(&series), [Some(compared.before.value), Some(compared.after.value)], "seed {seed}");
    }
}

#[test]
fn a_function_is_followed_through_clones_and_a_new_parameter() {
    let runs = ["parse(int) 10", "parse(int) [clone .part.0] 20", "parse(int, bool) 40"]
        .map(|it| format!("main;{it}\n"));
    let rows = trend(&runs).rows;
    let costs: Vec<_> = rows[0].values.iter().map(|cost| cost.as_ref().unwrap().value).collect();
    assert_eq!((rows[0].name.as_str(), costs), ("parse(int, bool)", vec![10, 20, 40]));
    assert_eq!(super::figures(&super::compare(&runs[0], &runs[2]))[0], ("parse(int, bool)", 10, 40));
    // An overload that was added beside the old function is new.
    let both = super::compare(&runs[0], format!("{}{}", runs[0], runs[2]));
    assert_eq!(super::figures(&both)[0], ("parse(int, bool)", 0, 40));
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
    let last: Vec<_> = found.rows.iter().map(|row| row.values[1].as_ref().unwrap().value).collect();
    assert_eq!((last, found.rows[1].name.as_str()), (vec![300, 100], "load"));
}

#[test]
fn a_filter_may_name_a_function_that_only_some_runs_have() {
    let runs = ["main;early 5\n", "main;early 5\nmain;late 7\n"].map(str::to_owned);
    let with = |flag| session_of(&runs, &[flag])?.trend(&Default::default());
    assert_eq!(totals(&with(("focus", "late")).unwrap()), [Some(0), Some(7)]);
    assert_eq!(totals(&with(("hide", "late")).unwrap()), [Some(5), Some(5)]);
    assert!(with(("hide", "typo")).unwrap_err().message.contains("names no function"));
}

#[test]
fn the_dumps_of_one_file_are_a_trend_whose_steps_compare_them() {
    let dump = |(part, cost)| format!("part: {part}\nevents: Ir\nfn=main\n1 10\nfn=work\n2 {cost}\n");
    let text: String = [(1, 10), (2, 10), (3, 90)].map(dump).concat();
    let session = Session::new(load(text.as_bytes()).unwrap());
    assert_eq!(totals(&session.trend(&Default::default()).unwrap()), [20, 20, 100].map(Some));
    let mut step = table("costs");
    step.state.step = Some((1, 2));
    assert_eq!(lines(&session, step)[0], "work | 10 | 90 | +80 | +800.0%");
}
