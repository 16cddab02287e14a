use formats::load;
use model::{Document, Unit};
use query::{Action, Analysis, Basis, Grouping, Rule, Scope, Target};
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

/// Frames from the root, separated by `;`, and a value for each sample type. A stack that starts with `-` is of a base.
type Stack<'a> = (&'a str, &'a [i64]);

/// Each function is a location, whose symbol is its name. `patterns` are `drop_frames` and `keep_frames`.
fn written(types: &[(&str, &str)], stacks: &[Stack], patterns: [&str; 2]) -> Vec<u8> {
    let mut texts = vec!["", "pprof::base", "true", patterns[0], patterns[1]];
    let mut bytes = Vec::new();
    for &(name, unit) in types {
        bytes.extend(message(1, &[(1, texts.len() as u64), (2, texts.len() as u64 + 1)]));
        texts.extend([name, unit]);
    }
    for (stack, values) in stacks {
        let mut fields: Vec<_> = values.iter().map(|&value| (2, value as u64)).collect();
        for name in stack.trim_start_matches('-').rsplit(';') {
            let id = texts.len() as u64;
            texts.push(name);
            bytes.extend(message(5, &[(1, id), (2, id), (3, id)]));
            bytes.extend(nested(4, &[numbers(&[(1, id)]), message(4, &[(1, id)])].concat()));
            fields.push((1, id));
        }
        let label = if stack.starts_with('-') { message(3, &[(1, 1), (2, 2)]) } else { Vec::new() };
        bytes.extend(nested(2, &[numbers(&fields), label].concat()));
    }
    [bytes, strings(6, &texts), numbers(&[(7, 3), (8, 4)])].concat()
}

fn in_unit(unit: &str, stacks: &[Stack]) -> Document {
    load(&written(&[("cost", unit)], stacks, ["", ""])).unwrap()
}

#[test]
fn units_convert_as_in_pprof() {
    for (written, unit, total) in [
        ("kB", Unit::Bytes, 3 << 10),
        ("Kilobytes", Unit::Bytes, 3 << 10),
        ("mbytes", Unit::Bytes, 3 << 20),
        ("B", Unit::Bytes, 3),
        ("s", Unit::Seconds, 3),
        ("secs", Unit::Seconds, 3),
        ("hours", Unit::Seconds, 10_800),
        ("ms", Unit::Milliseconds, 3),
        ("μs", Unit::Microseconds, 3),
        ("m", Unit::Count, 3),
    ] {
        let metric = &in_unit(written, &[("main", &[3])]).sections[0].metrics[0];
        assert_eq!((metric.measure, metric.total), (unit.into(), total), "{written}");
    }
    assert!(in_unit("PB", &[("main", &[1 << 20])]).lost_data());
}

#[test]
fn a_heap_with_nothing_in_use_opens_on_the_bytes_allocated() {
    let types = [
        ("alloc_objects", "count"),
        ("alloc_space", "bytes"),
        ("inuse_objects", "count"),
        ("inuse_space", "bytes"),
    ];
    let default =
        |values| load(&written(&types, &[("main", values)], ["", ""])).unwrap().sections[0].default_metric;
    assert_eq!([&[2, 64, 1, 32][..], &[2, 64, 0, 0], &[2, 0, 0, 0], &[0; 4]].map(default), [3, 1, 0, 3]);
}

fn told(document: &Document) -> String {
    let analysis = Analysis::new(document, &Scope::default()).unwrap();
    let rows = query::rows(document, &analysis, Grouping::Function);
    let table = report::cost_table(document, &analysis, Grouping::Function, &rows);
    let report::Cells::Amounts(amounts) = &table.columns[0].cells else { panic!("no amounts") };
    let share = report::text::of_whole(rows[0].self_cost, amounts.whole.unwrap(), amounts.basis);
    format!("{}{share} {:?}", table.caption, report::findings::findings(document, &Scope::default()).unwrap())
}

#[test]
fn with_negative_values_shares_are_of_the_sum_of_magnitudes() {
    let document = in_unit("count", &[("main;grown", &[60]), ("main;shrunk", &[-30]), ("idle", &[-30])]);
    let text = told(&document);
    assert!(
        text.starts_with("Percentages are of the sum of magnitudes, 120 (cost). (50.0% of the sum"),
        "{text}"
    );
    assert!(text.contains("60, 50% of the sum of magnitudes"), "{text}");

    let mut scope = Scope::default();
    scope.filter.rules.push(Rule {
        action: Action::Focus,
        target: Target::Function,
        text: "main".into(),
        file: None,
    });
    let analysis = Analysis::new(&document, &scope).unwrap();
    assert_eq!((analysis.total, analysis.whole, analysis.basis), (30, 90, Basis::Magnitudes));
}

#[test]
fn with_a_base_shares_are_of_the_base() {
    let text =
        told(&in_unit("count", &[("main;sort", &[70]), ("-main;sort", &[-10]), ("-main;read", &[-30])]));
    assert!(text.starts_with("Percentages are of the base, 40 (cost). (150.0% of the base)"), "{text}");
    assert!(text.contains("60, 150% of the base"), "{text}");
}

#[test]
fn a_pattern_matches_the_demangled_name_without_templates_and_parameters() {
    let kept = |stack, patterns| {
        let document = load(&written(&[("cost", "")], &[(stack, &[1])], patterns)).unwrap();
        assert_eq!(document.warnings, []);
        samples(&document, 0)[0].split(';').count()
    };
    for (stack, drop, frames) in [
        ("main;_ZN4Pool3getEm;mmap", "Pool::get", 1),
        ("main;_ZN4PoolIcE3getILi8EEEPci;mmap", "Pool::get", 1),
        ("main;_Znwm;mmap", r"operator new(\[\])?", 1),
        ("main;void* (anonymous namespace)::get<int>(int)", r"\(anonymous namespace\)::get", 1),
        ("main;bool operator< <int>(Key<int>)", "operator< ?", 1),
        ("main;Heap::operator()(int)", r"Heap::operator\(\)", 1),
        ("main;std::vector<Pool>::size()", ".*Pool.*", 2),
        ("main;get_more", "get", 2),
        ("run.start;run.main;main;run.alloc;mmap", r"run\..*", 3),
    ] {
        assert_eq!(kept(stack, [drop, ""]), frames, "{stack}");
    }
    assert_eq!(kept("main;run.panic;run.alloc", [r"run\..*", r"run\.panic"]), 2);
}

#[test]
fn a_pattern_that_is_invalid_or_too_costly_drops_nothing_and_warns() {
    // Each name leads the automaton through states of its own.
    let names: Vec<_> =
        (1..2000_u64).map(|n| format!("main;{:b}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    let stacks: Vec<Stack> = names.iter().map(|name| (name.as_str(), &[1][..])).collect();
    for pattern in ["(", ".*1.{40}"] {
        let document = load(&written(&[("cost", "")], &stacks, [pattern, ""])).unwrap();
        assert_warns(&document, "all frames are shown");
        assert_eq!(costs(&document, &Scope::default())["main"], (0, 1999));
    }
}

#[test]
fn two_profiles_in_one_file_are_refused() {
    assert_refused(load(&profile(&[]).repeat(2)), "several profiles in one file");
    let empty = [written(&[("cost", "")], &[], ["", ""]), numbers(&[(9, 5)])].concat();
    assert_refused(load(&[empty, profile(&numbers(&[(9, 6)]))].concat()), "several profiles in one file");
}

#[test]
fn what_a_small_file_expands_to_is_limited() {
    let location = |id, function, lines| {
        nested(4, &[numbers(&[(1, id)]), message(4, &[(1, function)]).repeat(lines)].concat())
    };
    let sample = |ids: &[u8]| nested(2, &nested(1, ids));
    let deep = |root| sample(&[vec![3; 99], vec![root]].concat());
    let roots = (10..70)
        .flat_map(|id| [nested(4, &[numbers(&[(1, id), (3, id)])].concat()), deep(id as u8)].concat());
    let long_name = [strings(6, &[&"x".repeat(1 << 20)]), message(5, &[(1, 4), (2, 11)])].concat();
    let name = strings(6, &[&"x".repeat(30_000)]);
    let unnamed = |id| message(4, &[(1, id), (2, 1), (3, id)]);
    let label = |number| nested(2, &[numbers(&[(1, 1)]), message(3, &[(1, 11), (3, number)])].concat());
    for (more, limit) in [
        ([location(3, 1, 1000), sample(&[3; 101])].concat(), "frames in one stack"),
        ([location(3, 1, 1000), roots.collect()].concat(), "different call paths"),
        ([location(3, 1, 1000), deep(3).repeat(700)].concat(), "frames and labels in all samples"),
        ((3..9).flat_map(|id| location(id, 1, 200_000)).collect(), "locations, inlined frames included"),
        (sample(&vec![1; 2 << 20]), "in one sample"),
        ([long_name.clone(), location(3, 4, 300)].concat(), "names and paths"),
        (
            [long_name.clone(), message(3, &[(1, 1), (5, 11)]), (3..40).flat_map(unnamed).collect()].concat(),
            "function names of over",
        ),
        (
            [name.clone(), message(3, &[(1, 1), (5, 11)]), (3..1200).flat_map(unnamed).collect()].concat(),
            "names of its functions",
        ),
        ([long_name, label(1)].concat(), "labels on one sample"),
        ([name, (0..2400).flat_map(label).collect()].concat(), "different labels"),
        ([message(1, &[(1, 1)]).repeat(62), sample(&[]).repeat(130_000)].concat(), "values in its samples"),
        (nested(13, &[0; 1_000_000]).repeat(5), "other entries"),
    ] {
        assert_refused(load(&profile(&more)), limit);
    }
}

#[test]
fn a_call_graph_with_negative_costs_has_the_same_basis() {
    let document = load(b"cmd: a\nevents: Ir\nfl=a.c\nfn=up\n0 50\nfn=down\n0 -49\nsummary: 1\n").unwrap();
    assert!(told(&document).contains("(50.5% of the sum of magnitudes)"));
}
