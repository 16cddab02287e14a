use formats::load;
use model::Unit;
use query::Scope;
use testing::protobuf::{message, nested, numbers, strings};
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, load_together, places, samples};

/// `main` has `work` inlined, which calls `alloc`. The samples come last.
fn profile(more: &[u8]) -> Vec<u8> {
    let line = |function, line| message(4, &[(1, function), (2, line)]);
    let label = message(3, &[(1, 9), (2, 10)]);
    [
        message(1, &[(1, 1), (2, 2)]),
        message(1, &[(1, 3), (2, 4)]),
        strings(
            6,
            &["", "samples", "count", "cpu", "nanoseconds", "main", "work", "alloc", "a.go", "user", "ann"],
        ),
        (1..=3).flat_map(|id| message(5, &[(1, id), (2, 4 + id), (4, 8)])).collect(),
        nested(4, &[numbers(&[(1, 1)]), line(2, 20), line(1, 10)].concat()),
        nested(4, &[numbers(&[(1, 2)]), line(3, 30)].concat()),
        more.to_vec(),
        nested(2, &[numbers(&[(1, 1), (2, 1), (2, 100)]), label].concat()),
        message(2, &[(1, 2), (1, 1), (2, 2), (2, 200)]),
    ]
    .concat()
}

#[test]
fn agrees_with_go_tool_pprof() {
    for name in ["cpu", "heap"] {
        let document = load(&fixture(&format!("neighbours/{name}.pb.gz"))).unwrap();
        let report = String::from_utf8(fixture(&format!("neighbours/{name}.report.txt"))).unwrap();
        let row = |line: &str| {
            let words: Vec<_> = line.split_whitespace().collect();
            let number = |at: usize| words[at].trim_end_matches(['n', 's', 'B']).parse::<i64>().unwrap();
            (words[5].to_owned(), (number(0), number(3)))
        };
        let theirs = report.lines().skip_while(|line| !line.contains("flat%")).skip(1).map(row).collect();
        let mut ours = costs(&document, &Scope::default());
        ours.retain(|_, cost| cost.1 != 0);
        assert_eq!((ours, &document.warnings), (theirs, &vec![]), "{name}");
    }
}

#[test]
fn keeps_inlined_frames_lines_labels_and_units() {
    let document = load(&profile(&[])).unwrap();
    assert_eq!(samples(&document, 0), ["user=ann: main;work 1 100", "main;work;alloc 2 200"]);
    assert_eq!(places(&document, "work"), [("a.go", 20)]);
    assert_eq!(document.sections[0].metrics[1].measure, Unit::Nanoseconds.into());
    assert_eq!(costs(&document, &in_metric("samples"))["work"], (1, 3));
}

#[test]
fn the_default_metric_is_the_file_s_or_else_the_last() {
    let default = |more: &[u8]| load(&profile(more)).unwrap().sections[0].default_metric;
    assert_eq!((default(&[]), default(&numbers(&[(14, 1)]))), (1, 0));
}

#[test]
fn frames_are_dropped_as_the_file_asks() {
    assert_eq!(samples(&load(&profile(&numbers(&[(7, 7)]))).unwrap(), 0)[1], "main;work 2 200");
}

#[test]
fn files_of_the_same_types_add_up() {
    let document = load_together(&[("a", &profile(&[])), ("b", &profile(&[]))]).unwrap();
    assert_eq!((document.sections.len(), document.sections[0].metrics[1].total), (1, 600));
}

#[test]
fn damage_keeps_what_is_readable_and_warns() {
    let whole = profile(&[]);
    let cut = load(&whole[..whole.len() - 3]).unwrap();
    assert!(cut.truncated && cut.sections[0].metrics[1].total == 100);
    assert_warns(&load(&profile(&message(2, &[(1, 99), (2, 1), (2, 1)]))).unwrap(), "lacks names");
    // A length far past the end allocates nothing.
    assert!(load(&[&whole[..], b"\x12\xff\xff\xff\xff\x7f"].concat()).unwrap().truncated);
    assert_refused(load(&message(2, &[(1, 1), (2, 5)])), "what it measures");
}
