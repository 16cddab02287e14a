use formats::load;
use model::{Document, Result, Trace};
use testing::{
    assert_refused, assert_warns, calls, fixture, load_in_chunks, load_together, places, thread_names,
};

/// Events from "PHASE NAME TS [DUR]", parted by semicolons, on one thread.
fn json(events: &str) -> String {
    let event = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        let duration = words.get(3).map_or(String::new(), |duration| format!(r#","dur":{duration}"#));
        let name = if words[1] == "-" { String::new() } else { format!(r#","name":"{}""#, words[1]) };
        format!(r#"{{"ph":"{}"{name},"pid":1,"tid":1,"ts":{}{duration}}}"#, words[0], words[2])
    };
    format!("[{}]", events.split(';').map(event).collect::<Vec<_>>().join(",\n"))
}

fn read(text: &str) -> Result<Document> {
    let whole = load(text.as_bytes());
    assert!(load_in_chunks(text.as_bytes(), &[1]) == whole);
    whole
}

fn open(events: &str) -> Document {
    read(&json(events)).unwrap()
}

fn trace(document: &Document) -> &Trace {
    document.sections[0].threads.as_ref().unwrap().trace().unwrap()
}

#[test]
fn agrees_with_uftrace() {
    let document = load(&fixture("threads/threads.json")).unwrap();
    assert_eq!((&*document.format, &document.warnings[..]), ("trace-event", &[][..]));
    let (ours, report) =
        (calls(&document), String::from_utf8(fixture("threads/threads.report.txt")).unwrap());
    assert_eq!(ours.len(), report.lines().count() - 2);
    for line in report.lines().skip(2) {
        let words: Vec<_> = line.split_whitespace().collect();
        // The report cuts each time off after three decimals.
        let agrees = |time: i64, at: usize| {
            let step = 1000_i64
                .pow(["us", "ms", "s"].iter().position(|&unit| unit == words[at + 1]).unwrap() as u32);
            time / step == words[at].replace('.', "").parse::<i64>().unwrap()
        };
        let (own, inclusive, count) = ours[words[5]];
        assert!(
            agrees(inclusive, 0) && agrees(own, 2) && count.to_string() == words[4],
            "{line}: {own} {inclusive}"
        );
    }
    let names: Vec<_> =
        thread_names(&document, 0).iter().map(|name| name.split(" [").next().unwrap()).collect();
    assert_eq!(names, ["pipeline", "worker 1", "worker 2", "worker 3", "logger"]);
    assert_eq!(document.command.as_deref(), Some("uftrace record --no-sched ./pipeline"));
}

#[test]
fn recursion_counts_once_and_order_does_not_matter() {
    for events in [
        "B main 10; B f 11; B f 12; E f 15; E - 17; E main 20",
        "E main 20; E - 17; B f 12; B main 10; E f 15; B f 11",
        "X f 12 3; X f 11 6; X main 10 10",
        "B main 10; X f 11 6; B f 12; E f 15; E main 20",
    ] {
        let document = open(events);
        let calls = calls(&document);
        assert_eq!((calls["main"], calls["f"]), ((4000, 10_000, 1), (6000, 6000, 2)), "{events}");
        assert_eq!((trace(&document).end, document.warnings.len()), (10_000, 0));
    }
}

#[test]
fn times_are_exact_in_any_spelling() {
    let calls = calls(&open(
        r#"X a 1790000000123456.789 0.001; X b "1790000000123456.790" "2.5e-1"; X c 1.79e15 1.0999999999"#,
    ));
    assert_eq!((calls["a"], calls["b"], calls["c"]), ((1, 1, 1), (250, 250, 1), (1100, 1100, 1)));
    let document = open("i - -5; X a -2 3; X b 0e999999999 1e-999999999");
    assert_eq!((trace(&document).end, document.warnings.len()), (6000, 0));
}

#[test]
fn impossible_times_are_skipped() {
    for event in [
        "X b 1 -1",
        "X b 1e300 1",
        "X b 4e15 4e15",
        "X b 1",
        "B b null",
        r#"B b "soon""#,
        "B b 1e99999999999",
    ] {
        let document = open(&format!("X a 0 5; {event}"));
        assert_warns(&document, "missing or impossible");
        assert_eq!((calls(&document).len(), document.warnings[0].line), (1, Some(2)), "{event}");
    }
    assert_refused(read(&json("X a 1790000000123456789 5")), "must be microseconds");
    assert_refused(read(&json("i a 1; b a 2")), "holds no calls");
    assert_refused(read(r#"{"traceEvents":[]}"#), "holds no calls");
}

#[test]
fn touching_calls_are_siblings_and_equal_ones_nest() {
    let touching = calls(&open("X b 5 5; X a 0 5; X tick 10 0; X inner 0 2"));
    assert_eq!(
        (touching["a"], touching["b"], touching["tick"]),
        ((3000, 5000, 1), (5000, 5000, 1), (0, 0, 1))
    );
    for events in ["X main 0 9; X outer 1 5; X inner 1 5", "X inner 1 5; X outer 1 5; X main 0 9"] {
        let calls = calls(&open(events));
        assert_eq!((calls["outer"], calls["inner"]), ((0, 5000, 1), (5000, 5000, 1)), "{events}");
    }
}

#[test]
fn an_overlapping_call_is_kept_whole_with_its_callees() {
    let document = open("X first 0 40; X second 30 20; X callee 42 6; X later 60 5");
    let calls = calls(&document);
    assert_eq!((calls["first"], calls["second"]), ((40_000, 40_000, 1), (14_000, 20_000, 1)));
    assert_eq!((trace(&document).tracks.len(), thread_names(&document, 0).len()), (2, 1));
    assert_warns(&document, "overlaps");

    let staircase: Vec<_> = (0..3000).map(|start| format!("X step {start} 100")).collect();
    let document = load(json(&staircase.join(";")).as_bytes()).unwrap();
    assert_eq!(testing::calls(&document)["step"], (300_000_000, 300_000_000, 3000));
    assert_eq!(trace(&document).tracks.len(), 100);
}

#[test]
fn unmatched_ends_and_starts_warn() {
    let document = open("E early 0; B loop 1; B draw 2; E other 4; C heap 9");
    assert_eq!(calls(&document)["loop"], (6000, 8000, 1));
    ["was not recorded", "never ends", "another function"]
        .iter()
        .for_each(|words| assert_warns(&document, words));
}

#[test]
fn the_end_of_a_preemption_ends_no_other_call() {
    let events = "B f 0; E linux:schedule 3; B linux:schedule 4; E linux:schedule 6; E f 10";
    assert_eq!(calls(&open(events))["f"], (8000, 10_000, 1));
}

#[test]
fn events_are_found_in_every_layout() {
    let event = r#"{"args":{"ph":"B","ts":9,"name":"no"},"ph":"X","name":"a","ts":1,"tdur":2}"#;
    for text in [
        format!("[{event}"),
        format!("[{event},\n"),
        format!("[{{}},{event},]"),
        format!(r#"[{{"ph":"C","ts":1,"args":{{"loss":NaN,"low":-Infinity}}}},{event}]"#),
        format!("{event}\n"),
        format!(
            r#"{{"other":[{event}],"in":{{"traceEvents":[{event}]}},"traceEvents":[{event}],"z":[{event}]}}"#
        ),
    ] {
        let document = read(&text).unwrap();
        assert_eq!((calls(&document)["a"], document.warnings.len()), ((2000, 2000, 1), 0), "{text}");
    }
    for text in [format!(r#"[{event},{{"ph":"X","ts":5,"dur":1"#), format!(r#"{{"traceEvents":[{event},"#)] {
        let document = read(&text).unwrap();
        assert_eq!((document.truncated, document.sections[0].metrics[0].total), (true, 2000));
    }
}

#[test]
fn threads_are_named_and_sorted() {
    let call = |ids: &str| format!(r#"{{"ph":"X","name":"f",{ids},"ts":1,"dur":1}},"#);
    let title =
        |kind, ids, name| format!(r#"{{"ph":"M","name":"{kind}_name",{ids},"args":{{"name":"{name}"}}}},"#);
    let text = [
        call(r#""pid":20,"tid":10"#),
        call(r#""pid":20,"tid":9"#),
        call(r#""pid":20"#),
        call(r#""pid":"3","tid":9"#),
        title("thread", r#""pid":20,"tid":9"#, "io"),
        title("process", r#""pid":20"#, "server"),
        title("thread", r#""pid":5,"tid":5"#, "idle"),
    ];
    let document = read(&format!("[{}", text.concat())).unwrap();
    assert_eq!(
        thread_names(&document, 0),
        ["Thread [3/9]", "server [20/20]", "server: io [20/9]", "server [20/10]"]
    );
}

#[test]
fn a_location_leaves_the_name_and_clangs_sums_leave_the_total() {
    let text = r#"[{"ph":"X","name":"work (/my app (v2)/job.py:5)","ts":3,"dur":2},
        {"ph":"X","name":"Total cost","tid":1,"ts":3,"dur":1},
        {"ph":"X","name":"Total work","tid":2,"ts":0,"dur":2,"args":{"count":1,"avg ms":0}}]"#;
    let document = read(text).unwrap();
    assert_eq!((document.sections[0].metrics[0].total, trace(&document).end), (3000, 5000));
    assert_eq!(places(&document, "work"), [("/my app (v2)/job.py", 5)]);
    assert!(
        document
            .details
            .iter()
            .any(|(label, text)| label == "Left out" && text.text().unwrap().contains("Total"))
    );
}

#[test]
fn calls_of_two_files_do_not_nest() {
    let (a, b) = (json("X a 0 10"), json("X b 2 3"));
    let document = load_together(&[("a", a.as_bytes()), ("b", b.as_bytes())]).unwrap();
    assert_eq!(calls(&document)["a"], (10_000, 10_000, 1));
}

#[test]
fn pytorchs_span_over_the_recording_is_no_call() {
    let span = r#"{"ph":"X","cat":"Trace","name":"PyTorch Profiler (0)","pid":"Spans","tid":"PyTorch Profiler","ts":0,"dur":9}"#;
    let document = read(&json("X matmul 2 5").replace(']', &format!(",{span}]"))).unwrap();
    assert_eq!(calls(&document), calls(&open("X matmul 2 5")));
    assert_eq!(document.sections[0].metrics[0].total, 5000);
}
