//! Time ranges, threads and durations, against a plain scan and against the calls that made the trace.

use std::collections::BTreeMap;

use formats::load;
use model::Document;
use proptest::prelude::*;
use query::timed::{indexed_sums, scanned_sums};
use query::{Action, Grouping, Rule, Scope, Target, Window, timed};
use report::api;

const NAMES: [&str; 2] = ["a", "b"];
const THREADS: u32 = 3;

#[derive(Clone, Debug)]
struct Call {
    thread: u32,
    name: &'static str,
    start: i64,
    end: i64,
    parent: Option<usize>,
}

/// A step waits, and then enters a function or leaves one.
fn run(steps: &[(u32, i64, usize)]) -> (String, Vec<Call>) {
    let mut events = vec![r#"{"ph":"i","name":"zero","pid":9,"tid":0,"ts":0}"#.to_owned()];
    let mut calls: Vec<Call> = Vec::new();
    for thread in 0..THREADS {
        let (mut now, mut open) = (0, Vec::<usize>::new());
        let of_thread = steps.iter().filter(|step| step.0 == thread).map(|step| (step.1, step.2));
        for (wait, action) in [(0, 0)].into_iter().chain(of_thread).chain([(1, NAMES.len()); 3]) {
            now += wait;
            let at = format!(r#""pid":9,"tid":{thread},"ts":{now}e-3"#);
            if let Some(&name) = NAMES.get(action).filter(|_| open.len() < 3) {
                calls.push(Call { thread, name, start: now, end: now, parent: open.last().copied() });
                open.push(calls.len() - 1);
                events.push(format!(r#"{{"ph":"B","name":"{name}",{at}}}"#));
            } else if let Some(call) = open.pop() {
                calls[call].end = now;
                events.push(format!(r#"{{"ph":"E",{at}}}"#));
            }
        }
    }
    (format!("[{}]", events.join(",\n")), calls)
}

/// Self, inclusive and calls by name, worked out call by call.
fn expected(calls: &[Call], scope: &Scope) -> BTreeMap<String, (i64, i64, i64)> {
    let (from, to) = (scope.from.unwrap() as i64, scope.to.unwrap() as i64);
    let mut rows = BTreeMap::<_, (i64, i64, i64)>::new();
    for call in calls {
        let is_inside = from < to && call.start < to && (call.end > from || call.start >= from);
        let is_picked = scope.threads.is_empty() || scope.threads.contains(&call.thread);
        if !is_inside || !is_picked || ((call.end - call.start) as f64) < scope.filter.shortest.unwrap() {
            continue;
        }
        let time = call.end.min(to) - call.start.max(from);
        let mut callers = std::iter::successors(call.parent, |&caller| calls[caller].parent);
        let is_nested = callers.any(|caller| calls[caller].name == call.name);
        let row = rows.entry(call.name.to_owned()).or_default();
        *row = (row.0 + time, row.1 + if is_nested { 0 } else { time }, row.2 + 1);
        if let Some(parent) = call.parent {
            rows.entry(calls[parent].name.to_owned()).or_default().0 -= time;
        }
    }
    rows
}

fn rows(document: &Document, scope: &Scope, by: Grouping) -> BTreeMap<String, (i64, i64, i64)> {
    let top = testing::top(document, scope, by).unwrap();
    assert_eq!(top.other, 0, "self times add up to the total");
    let value = |amount: Option<api::Amount>| amount.map_or(0, |amount| amount.value);
    let named = top.rows.into_iter().filter(|row| !row.placeholder);
    named.map(|row| (row.name, (row.self_cost.value, value(row.inclusive), value(row.calls)))).collect()
}

fn between(from: i64, to: i64) -> Scope {
    Scope { from: Some(from as f64), to: Some(to as f64), ..Scope::default() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn indexed_ranges_equal_the_plain_scan(
        steps in prop::collection::vec((0..THREADS, 0..4_i64, 0..4_usize), 0..3000),
        questions in prop::collection::vec(
            (-5..1600_i64, 0..1600_i64, prop::collection::vec(0..THREADS, 0..3), prop_oneof![Just(0), 0..9]),
            20,
        ),
    ) {
        let (text, calls) = run(&steps);
        let document = load(text.as_bytes()).unwrap();
        let (samples, threads) = timed::parts(&document.sections[0]).unwrap();
        let trace = threads.trace().unwrap();
        for (from, length, threads, shortest) in questions {
            let mut scope = Scope { threads, ..between(from, from + length) };
            scope.filter.shortest = Some(shortest.into());
            let window = Window::new(&scope, &document.sections[0]).unwrap();
            prop_assert_eq!(
                indexed_sums(trace, &samples.stacks, &window),
                scanned_sums(trace, &samples.stacks, &window)
            );
            let wanted = expected(&calls, &scope);
            prop_assert_eq!(&rows(&document, &scope, Grouping::Function), &wanted);

            let mut apart = rows(&document, &Scope { apart: true, ..scope.clone() }, Grouping::Function);
            apart.retain(|name, _| NAMES.contains(&name.as_str()));
            prop_assert_eq!(&apart, &wanted);

            let counts = timed::durations(&document, &scope).unwrap().into_iter().map(|it| it.count);
            prop_assert_eq!(counts.sum::<i64>(), wanted.values().map(|row| row.2).sum::<i64>());
        }
    }
}

/// `main` calls `work` for 2, 4 and 9 µs, the last of which calls `leaf`. Another thread works for 5 µs.
const TRACE: &str = r#"[
{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"pool"}},
{"ph":"X","name":"main","pid":1,"tid":1,"ts":100,"dur":30},
{"ph":"X","name":"work","pid":1,"tid":1,"ts":101,"dur":2},
{"ph":"X","name":"work","pid":1,"tid":1,"ts":105,"dur":4},
{"ph":"X","name":"work","pid":1,"tid":1,"ts":110,"dur":9},
{"ph":"X","name":"leaf","pid":1,"tid":1,"ts":111,"dur":1},
{"ph":"X","name":"work","pid":1,"tid":2,"ts":120,"dur":5}]"#;

fn durations_of_work(scope: &Scope) -> (timed::Durations, timed::Distribution) {
    let document = load(TRACE.as_bytes()).unwrap();
    let key = report::FunctionKey { name: "work".into(), ..Default::default() };
    let work = key.find(&document.symbols).unwrap();
    let found = timed::durations(&document, scope).unwrap().remove(work.index());
    (found.clone(), timed::distribution(&document, scope, work, &found).unwrap())
}

#[test]
fn statistics_are_of_single_calls() {
    let (work, distribution) = durations_of_work(&Scope::default());
    assert_eq!((work.count, work.shortest, work.longest, work.mean()), (4, 2000, 9000, 5000.0));
    assert!((work.deviation().unwrap() - (26e6_f64 / 3.0).sqrt()).abs() < 1e-6);
    assert_eq!((work.slowest.thread, work.slowest.start, work.slowest.end), (0, 10_000.0, 19_000.0));
    let filled = distribution.histogram.buckets.iter().filter(|bucket| bucket.count > 0);
    let filled: Vec<_> =
        filled.map(|bucket| (bucket.low.unwrap(), bucket.high.unwrap(), bucket.count)).collect();
    assert_eq!(filled, [(2000, 2500, 1), (4000, 4500, 1), (5000, 5500, 1), (9000, 9500, 1)]);
}

#[test]
fn statistics_clip_calls_to_the_range() {
    let (work, _) = durations_of_work(&between(6000, 11_000));
    assert_eq!((work.count, work.shortest, work.longest), (2, 1000, 3000));
    assert_eq!(durations_of_work(&between(6000, 7000)).0.deviation(), None);
}

#[test]
fn a_short_calls_time_stays_with_its_caller_or_becomes_other() {
    let document = load(TRACE.as_bytes()).unwrap();
    let mut scope = Scope::default();
    scope.filter.shortest = Some(6000.0);
    let top = testing::top(&document, &scope, Grouping::Function).unwrap();
    let self_cost: Vec<_> = top.rows.iter().map(|row| (row.name.as_str(), row.self_cost.value)).collect();
    assert_eq!(self_cost, [("main", 21_000), ("work", 9000), ("(other: hidden)", 5000)]);
    assert_eq!(top.total, 35_000);
}

#[test]
fn threads_keep_their_share_under_a_focus() {
    let document = load(TRACE.as_bytes()).unwrap();
    let mut scope = Scope::default();
    let totals = |scope: &Scope| {
        Vec::from_iter(rows(&document, scope, Grouping::Thread).into_iter().map(|(name, row)| (name, row.0)))
    };
    assert_eq!(totals(&scope), [("Thread [1]".into(), 30_000), ("pool [2]".into(), 5000)]);
    scope.filter.rules.push(Rule {
        action: Action::Focus,
        target: Target::Function,
        text: "work".into(),
        file: None,
    });
    assert_eq!(totals(&scope), [("Thread [1]".into(), 15_000), ("pool [2]".into(), 5000)]);
}

#[test]
fn what_a_profile_does_not_record_is_refused() {
    let (untimed, trace) = (load(b"main;work 3\nmain 1\n").unwrap(), load(TRACE.as_bytes()).unwrap());
    let refusal = |document, scope: Scope, by| testing::top(document, &scope, by).unwrap_err().message;
    assert!(refusal(&untimed, between(0, 1), Grouping::Function).contains("no timestamps"));
    assert!(refusal(&untimed, Scope::default(), Grouping::Thread).contains("no threads"));
    assert!(refusal(&trace, Scope::default(), Grouping::CacheLine).contains("no cache lines"));
    assert!(refusal(&trace, between(2, 1), Grouping::Function).contains("ends before it starts"));
    let missing = Scope { threads: vec![2], ..Scope::default() };
    assert!(refusal(&trace, missing, Grouping::Function).contains("no thread 2"));
}

#[test]
fn samples_that_share_a_stack_are_drawn_as_one_call_until_the_thread_sleeps() {
    let sample = |(time, leaf): (u32, &str)| {
        format!("app 7 1.{time:06}: 1 cycles:\n\t1 {leaf} (app)\n\t2 main (app)\n\n")
    };
    let text = [(0, "a"), (10, "a"), (20, "b"), (30, "a"), (90, "a")].map(sample).concat();
    let document = load(text.as_bytes()).unwrap();
    let (samples, threads) = timed::parts(&document.sections[0]).unwrap();
    let track = &timed::Estimate::new(samples, threads, &document.symbols).tracks[0];
    let row = |depth| {
        Vec::from_iter(track.row(depth).map(|call| (track.start[call] / 1000, track.end[call] / 1000)))
    };
    assert_eq!(row(0), [(0, 40), (90, 100)]);
    assert_eq!(row(1), [(0, 20), (20, 30), (30, 40), (90, 100)]);
    let counted = rows(
        &document,
        &Scope { metric: Some("samples".into()), ..between(10_000, 30_000) },
        Grouping::Function,
    );
    assert_eq!((counted["a"].0, counted["b"].0, counted["main"].1), (1, 1, 2));
}
