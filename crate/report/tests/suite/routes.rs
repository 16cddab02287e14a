//! Routes, on profiles small enough to work out by head.

use std::fmt::Write;

use formats::load;
use model::Document;
use query::Scope;
use query::compare::{Against, Comparison, Pair};
use query::runs::SeriesBuilder;
use report::findings::{self, Finding};

/// Each line is "caller line callee calls cost", or "function line cost" for a self cost.
fn graph(lines: &str) -> Document {
    let mut text =
        "version: 1\ncreator: callgrind-3.19.0\ncmd: ./app\npositions: line\nevents: Ir\nfl=/src/a.c\n"
            .to_owned();
    for line in lines.split(';') {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [function, line, cost] => writeln!(text, "fn={function}\n{line} {cost}"),
            [caller, line, callee, calls, cost] => {
                writeln!(text, "fn={caller}\ncfn={callee}\ncalls={calls} 1\n{line} {cost}")
            }
            _ => panic!("{line}"),
        }
        .unwrap();
    }
    load(text.as_bytes()).unwrap()
}

/// Each stack has its bytes and its frames, such as "grow@a.c:1", from the site outwards. It grows over 20 snapshots.
fn heap(stacks: &[(i64, &str)]) -> Document {
    let mut text = "desc: (none)\ncmd: ./app\ntime_unit: i\n".to_owned();
    for time in 0..20 {
        let all: i64 = stacks.iter().map(|stack| stack.0 * time).sum();
        text += &format!(
            "#-----------\nsnapshot={time}\n#-----------\ntime={time}\nmem_heap_B={all}\nmem_heap_extra_B=0\n\
             mem_stacks_B=0\nheap_tree=detailed\nn{}: {all} (heap allocation functions) malloc\n",
            stacks.len()
        );
        for (bytes, frames) in stacks {
            for (depth, frame) in (1..).zip(frames.split(' ')) {
                let (children, frame) =
                    (usize::from(depth < frames.split(' ').count()), frame.replace('@', " ("));
                text += &format!("{:depth$}n{children}: {} 0x1: {frame})\n", "", bytes * time);
            }
        }
    }
    load(text.as_bytes()).unwrap()
}

fn found(document: &Document) -> Vec<Finding> {
    findings::findings(document, &Scope::default()).unwrap()
}

fn compared(before: &Document, after: &Document) -> Vec<Finding> {
    let pair = Pair::new([(after, 0), (before, 0)], false).unwrap();
    findings::compare::findings(&Comparison::new(pair.into(), &Scope::default(), Against::default()).unwrap())
        .unwrap()
}

fn texts(found: &[Finding]) -> Vec<&str> {
    found.iter().map(|it| it.text.as_str()).collect()
}

fn rows(finding: &Finding) -> Vec<String> {
    finding
        .route
        .iter()
        .map(|frame| frame.cells.join(" ").split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

fn reloading(times: i64, shift: i64) -> Document {
    let (cost, line) = (times * 1000, 30 + shift);
    graph(&format!(
        "main 5 clean 1 {cost}; clean {line} load {times} {cost}; load 12 parse {times} {cost}; parse 20 {cost}"
    ))
}

#[test]
fn the_route_climbs_to_the_call_where_the_count_multiplies() {
    let found = found(&reloading(200, 0));
    assert_eq!(
        texts(&found),
        ["parse takes 100%, at a.c:20. clean runs once and calls load 200 times at a.c:30, for 100%. \
          All of it comes through load (a.c:12)."]
    );
    assert_eq!(
        rows(&found[0]),
        ["100% a.c:20 parse", "100% 200 calls a.c:12 load", "100% 200 calls a.c:30 clean"]
    );
    let last = &found[0].route[2];
    assert_eq!((last.line, last.share, last.calls), (Some(30), Some(1.0), Some(200.into())));
    assert_eq!((last.link.view, &last.link.line), (Some("lines"), &Some(("/src/a.c".to_owned(), 30))));
}

#[test]
fn a_loop_is_found_where_no_function_has_much_of_its_own() {
    let helpers: String = (0..25).map(|it| format!("; step {} f{it} 50 40; f{it} 90 40", 10 + it)).collect();
    assert_eq!(
        texts(&found(&graph(&format!("main 5 run 1 1000; run 7 step 50 1000{helpers}")))),
        ["step takes 100% with what it calls, spread over many functions. \
          run runs once and calls it 50 times at a.c:7, for 100%."]
    );
}

#[test]
fn callers_are_summed_by_line_and_listed_where_none_dominates() {
    let of = |line| {
        let calls =
            format!("main 1 a 1 55; main 2 b 1 45; a 9 equal 500 55; b {line} equal 400 45; equal 20 100");
        found(&graph(&calls)).remove(0).text
    };
    assert_eq!(of(9), "equal takes 100%, at a.c:20. Inlined code calls it 900 times at a.c:9, for 100%.");
    assert_eq!(
        of(14),
        "equal takes 100%, at a.c:20. No caller dominates: the largest are a (a.c:9) and b (a.c:14)."
    );
}

#[test]
fn a_count_is_not_given_to_a_line_that_made_only_some_of_the_calls() {
    let found = found(&graph("main 1 run 1 100; run 7 f 60 95; run 8 f 40 5; f 20 100"));
    assert!(found[0].text.ends_with("calls it 100 times, for 100%, with the most at a.c:7."), "{found:?}");
}

#[test]
fn a_caller_is_not_blamed_for_a_cost_that_may_be_under_another() {
    // `rare` has 25% of `shared`, which is enough for all of `hot`.
    let others: String = (0..20).map(|it| format!("; shared 12 f{it} 1 4; f{it} 90 4")).collect();
    let calls =
        "main 1 usual 1 75; main 2 rare 1 25; usual 5 shared 1 75; rare 6 shared 1 25; shared 11 hot 1 20";
    let found = found(&graph(&format!("{calls}; hot 20 20{others}")));
    let hot = found.iter().find(|it| it.function.as_deref() == Some("hot")).unwrap();
    assert_eq!(rows(hot), ["20% a.c:20 hot", "20% 1 call a.c:11 shared"]);
}

#[test]
fn a_cycle_without_depths_is_one_function() {
    let found = found(&graph(
        "main 1 run 1 100; run 3 value 90 100; value 10 array 200 150; array 15 value 200 150; value 11 100",
    ));
    assert_eq!(rows(&found[0]), ["100% a.c:11 value", "100% 90 calls a.c:3 run"]);
}

#[test]
fn a_growth_has_the_first_frame_of_the_next_files_and_six_places_at_most() {
    let stack =
        "patch@d.c:1 a@s.c:2 b@s.c:3 a@s.c:4 c@s.c:5 d@s.c:6 e@s.c:7 fill@blame.c:99 f@blame.c:8 main@m.c:9";
    let found = found(&heap(&[(10_000, stack)]));
    assert!(found[0].text.ends_with("through s.c:2, 3, 5 and 6, then fill (blame.c:99)."), "{found:?}");
    assert_eq!(found[0].route.len(), 6);
}

#[test]
fn sites_that_grow_under_one_caller_are_one_finding() {
    let of = |caller: &str| {
        let other = format!("error@e.c:4 {caller}main@m.c:2");
        found(&heap(&[(20_000, "text@s.c:1 trim@b.c:8 main@m.c:2"), (10_000, &other)]))
    };
    let found = of("trim@b.c:8 ");
    assert_eq!(found.len(), 1);
    assert!(found[0].text.ends_with("The same route also has 186 KiB in error (e.c:4)."), "{found:?}");
    assert_eq!(of("").len(), 2);
}

#[test]
fn a_comparison_and_a_trend_give_the_line_whose_calls_changed() {
    let (before, after) = (reloading(1, 4), reloading(200, 0));
    assert_eq!(
        texts(&compared(&before, &after)),
        ["clean +199k, +19,900% with what it calls. Its calls to load went from 1 to 200, at a.c:30. \
          The largest part is in parse, from a.c:20. All of the change comes through load (a.c:12)."]
    );
    let fixed = compared(&after, &before).remove(0);
    assert!(fixed.text.contains("at a.c:30") && fixed.text.ends_with("Lines are those of the run before."));
    assert!(fixed.route.iter().all(|frame| frame.link.line.is_none()));

    let mut series = SeriesBuilder::default();
    assert!([("1", &before), ("2", &after)].iter().all(|(name, run)| series.add(
        name,
        run,
        &Scope::default()
    )));
    let step = report::series::findings(&series.finish().unwrap()).remove(0);
    assert_eq!(rows(&step)[2], "+199k 100% 1 → 200 calls a.c:30 clean");
}

#[test]
fn a_line_that_only_moved_is_not_blamed() {
    let before = graph("main 1 f 1 9100; f 10 50; f 12 9000; f 14 50");
    let after = graph("main 1 f 1 12110; f 20 50; f 21 3000; f 23 9010; f 25 50");
    assert_eq!(compared(&before, &after)[0].route[0].line, Some(21));
}

#[test]
fn a_fall_by_nearly_all_keeps_its_sign() {
    let fall = compared(&graph("main 1 f 1 900000; f 3 900000"), &graph("main 1 f 1 9; f 3 9")).remove(0);
    assert!(fall.text.starts_with("f -900k, -99.9%"), "{}", fall.text);
}

fn sampled(counts: [usize; 2]) -> Document {
    let sample =
        |name| format!("app 1 1.0: 250000 cpu-clock:\n\t1 {name}+0x1 (/app)\n\t2 main+0x1 (/app)\n\n");
    load((sample("parse").repeat(counts[0]) + &sample("draw").repeat(counts[1])).as_bytes()).unwrap()
}

#[test]
fn a_change_in_samples_is_told_only_beyond_chance() {
    let before = sampled([1000, 100]);
    assert_eq!(
        texts(&compared(&before, &sampled([1080, 120]))),
        ["No function changed by more than so many samples leave to chance."]
    );
    let found = compared(&before, &sampled([1080, 200]));
    assert_eq!(found.iter().map(|it| it.function.as_deref()).collect::<Vec<_>>(), [Some("draw")]);
}

#[test]
fn too_few_samples_are_told() {
    let is_told = |counts| found(&sampled(counts)).iter().any(|it| it.text.contains("samples are too few"));
    assert!(is_told([9, 3]) && !is_told([900, 300]));
}

#[test]
fn records_tell_what_their_stacks_share() {
    let record = |caller| {
        format!(
            "  0  1  grow:entry\n              libtext.so`grow\n              libtext.so`{caller}+0x8\n              \
             liburi.so`to_string+0x1c\n\n"
        )
    };
    let text = format!(
        "CPU     ID                    FUNCTION:NAME\n{}{}",
        record("append").repeat(3),
        record("new").repeat(2)
    );
    assert_eq!(
        texts(&found(&load(text.as_bytes()).unwrap())),
        ["grow is hit 5 times, 100%. No caller dominates: the largest are append and new. \
          All of it comes through to_string."]
    );
}
