use formats::load;
use model::{Activity, Document, Unit};
use query::{Grouping, Scope};
use testing::{assert_warns, costs, fixture, in_metric, load_in_chunks, places, thread_names};

const STACK: &str = "\t          401000 leaf+0x4 (/opt/app)\n\t          401010 main+0x10 (/opt/app)\n\n";

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert!(load_in_chunks(text.as_bytes(), &[1]).unwrap() == document);
    assert_eq!(&*document.format, "perf-script", "{text}");
    document
}

fn totals(document: &Document) -> Vec<(&str, Vec<i64>)> {
    let sections = document.sections.iter();
    sections
        .map(|section| (&*section.title, section.metrics.iter().map(|metric| metric.total).collect()))
        .collect()
}

fn times(document: &Document, section: usize) -> &[i64] {
    match &document.sections[section].threads.as_ref().unwrap().activity {
        Activity::Sampled { time, .. } => time,
        Activity::Traced(_) => panic!("samples are no trace"),
    }
}

fn functions(document: &Document) -> Vec<(String, String)> {
    let rows = testing::top(document, &Scope::default(), Grouping::Function).unwrap().rows;
    let mut names: Vec<_> = rows.into_iter().map(|row| (row.name, row.module.unwrap_or_default())).collect();
    names.sort();
    names
}

#[test]
fn agrees_with_perf() {
    let document = load(&fixture("threads/threads.perf.txt.gz")).unwrap();
    let (ours, mut total) = (costs(&document, &in_metric("samples")), 0);
    for line in String::from_utf8(fixture("threads/threads.perf.report.txt")).unwrap().lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        assert_eq!(ours[words[3]].0.to_string(), words[1], "{line}");
        total += ours[words[3]].0;
    }
    let section = &document.sections[0];
    assert_eq!((section.metrics[0].total, section.metrics[1].measure.unit), (total, Unit::Nanoseconds));
    assert_eq!((thread_names(&document, 0).len(), &document.warnings[..]), (5, &[][..]));
    assert_eq!(places(&document, "read_disk"), [("pipeline.c", 19)]);
}

#[test]
fn a_header_is_read_with_any_fields() {
    let headers: [(&str, &str, &str, &[i64]); 14] = [
        ("io worker 1 42  7.000001:        500 cycles:uppp: ", "io worker 1 [42]", "cycles:uppp", &[1, 500]),
        (
            "pool 12 [003] 41/42 [001] 7.000000001: 500 a/b=7,c/: ",
            "pool 12 [003] [42]",
            "a/b=7,c/",
            &[1, 500],
        ),
        ("a:b 42/43 44 7.000001: cpu-clock: ", "a:b 42/43 [44]", "cpu-clock", &[1]),
        ("#render 42 7.000001: 3 cycles: ", "#render [42]", "cycles", &[1, 3]),
        ("Gecko\t42 [007] 7.000001:\t\t9 task-clock:u:", "Gecko [42]", "task-clock:u", &[1, 9]),
        ("app 42 [000] U     7.000001: 3 cycles: ", "app [42]", "cycles", &[1, 3]),
        ("app 42 [000] 2025-01-02 03:04:05.000006 7.000001: 3 cycles: ", "app [42]", "cycles", &[1, 3]),
        (":-1 -1/-1 7.000001: cycles: ", ":-1 [-1]", "cycles", &[1]),
        ("app 42 7.000001: kmem:kfree: call_site=f+0x1 ptr=(nil)", "app [42]", "kmem:kfree", &[1]),
        ("app 42 7.000001:          1 page-faults:     7f00deadbeef", "app [42]", "page-faults", &[1, 1]),
        ("app 42 7.000001:        500 ", "app [42]", "Samples", &[1, 500]),
        ("worker 1 4242 cycles: ", "worker 1 [4242]", "cycles", &[1]),
        ("worker 1 4242        500 cycles: ", "worker 1 [4242]", "cycles", &[1, 500]),
        ("worker 1 4242 ", "worker 1 [4242]", "Samples", &[1]),
    ];
    for (header, thread, title, sums) in headers {
        let document = open(&format!("{header}\n{STACK}"));
        assert_eq!(
            (thread_names(&document, 0), totals(&document)),
            (vec![thread], vec![(title, sums.to_vec())])
        );
        let costs = costs(&document, &in_metric("samples"));
        assert_eq!((costs["leaf"], costs["main"], costs.len()), ((1, 1), (0, 1), 2), "{header}");
        assert_eq!(document.warnings, [], "{header}");
    }
}

#[test]
fn a_frame_keeps_its_name_whole() {
    let frames = [
        ("\t  1f f(int, char)+0x1 (/opt/my app (v2)/tool)", "f(int, char)", "/opt/my app (v2)/tool"),
        ("ffffffff81000000 operator+ (/opt/srv (deleted))", "operator+", "/opt/srv (deleted)"),
        ("        b3cea6c4\tLjava/A;::b (/tmp/perf-1.map)", "Ljava/A;::b", "/tmp/perf-1.map"),
        ("\t  1f (anonymous namespace)::g(int)", "(anonymous namespace)::g(int)", ""),
        ("\t  1f LazyCompile:*run /app/a.js:39", "LazyCompile:*run /app/a.js:39", ""),
        ("\t   0 [unknown] ([unknown])", "[unknown]", ""),
        ("\t  1f (/opt/app)", "1f", "/opt/app"),
        ("\t  1f f (/opt/sad :( app) ilen: 3", "f", "/opt/sad :( app"),
    ];
    for (frame, name, module) in frames {
        let document = open(&format!("app 1 7.000001: cycles:\n{frame}\n"));
        assert_eq!(functions(&document), [(name.to_owned(), module.to_owned())]);
    }
}

#[test]
fn without_a_call_graph_a_sample_is_one_line() {
    let document = open(concat!(
        "            cafe    42   7.000001:         10 cycles:            401000 add+0x4 (/opt/app)\n",
        "  add.c:3\n",
        "            cafe    42   7.000002:         20 cycles:      7f00deadbeef           401000 add (/opt/app)\n",
        "             w 2    43   7.000003: sched:wakeup: comm=a pid=3 ffffffff81000000 wake ([kernel.kallsyms])\n",
        "             w 2    43   7.000004: sched:wakeup: 12 ffffffff81000000 (nil)\n",
    ));
    assert_eq!(totals(&document), [("cycles", vec![2, 30]), ("sched:wakeup", vec![2])]);
    assert_eq!(
        (costs(&document, &Scope::default())["add"].0, places(&document, "add")),
        (30, vec![("add.c", 3)])
    );
    let woken = costs(&document, &Scope { section: 1, ..Scope::default() });
    assert_eq!(woken.into_iter().collect::<Vec<_>>(), [("wake".to_owned(), (1, 1))]);
    assert_eq!((document.details.len(), document.warnings.len()), (0, 0));

    let document = open("  cafe 42           40100a add\n  cafe 42           40101a sub\n");
    assert_eq!((totals(&document), functions(&document).len()), (vec![("Samples", vec![2])], 2));
}

#[test]
fn an_inlined_function_is_one_row_with_its_lines() {
    let document = open(concat!(
        "app 1 7.000001: cycles:\n\t 1437 square+0x27\n  a.h:4 (inlined)\n\t 1437 main+0x27 (/opt/app)\n  a.c:9\n\n",
        "app 1 7.000002: cycles:\n\t 1440 square (inlined)\n\t 1440 main (/opt/app)\n  app[1440]\n\n",
        "app 1 7.000003: cycles:\n\t 1500 square (/opt/app)\n  ??:0\n\t 1450 main (/opt/app)\n\n",
    ));
    assert_eq!((functions(&document).len(), costs(&document, &Scope::default())["square"]), (2, (3, 3)));
    assert!(places(&document, "square").contains(&("a.h", 4)) && document.warnings.is_empty());
}

#[test]
fn events_stay_apart_on_one_clock_and_a_thread_keeps_its_last_name() {
    let document = open(&format!(
        "# cmdline : perf record ./app\n#\nswapper 0 0.000000: PERF_RECORD_MMAP -1/0: [0x1(0x2) @ 0]: x a\n\
         sh 5 20411873.000000001: 1   cycles:u:\n{STACK}sh 5 20411873.000000004: 2 cycles:\n{STACK}\
         app 5 20411873.000000008: 4   cycles:u:\n\n"
    ));
    assert_eq!(totals(&document), [("cycles:u", vec![2, 5]), ("cycles", vec![1, 2])]);
    assert_eq!((times(&document, 0), times(&document, 1)), (&[0, 7][..], &[3][..]));
    assert_eq!(
        (thread_names(&document, 0), document.command.as_deref()),
        (vec!["app [5]"], Some("perf record ./app"))
    );
    assert_eq!(document.warnings, []);
}

#[test]
fn other_text_is_no_sample() {
    for header in ["app 1 7.000001: cycles:", "app 1 cycles:"] {
        let text = format!(
            "{STACK}Warning:\nProcessed 9 events and lost 1 chunks!\n\nFound 3 errors:\n\n\
             {header}\n{STACK}1 out of order events recorded.\n{header}\n{STACK}"
        );
        let document = open(&text);
        assert_eq!(totals(&document), [("cycles", vec![2])]);
        ["lost samples", "neither a sample", "without the first line"]
            .iter()
            .for_each(|words| assert_warns(&document, words));
    }
}

#[test]
fn a_last_line_counts_only_if_it_is_whole() {
    let text = format!("app 1 7.000001: 5 cycles:\n{STACK}app 1 7.000002: 5 cycles:\n{STACK}");
    assert_eq!(open(text.trim_end()).warnings, []);
    for cut_after in ["7.000002: 5 cyc", "7.000002: 5 cycles:\n\t          401000 le"] {
        let document = open(&text[..text.find(cut_after).unwrap() + cut_after.len()]);
        assert!(document.truncated && document.sections.len() == 1);
        assert_eq!(costs(&document, &Scope::default()).len(), 2);
    }
}

#[test]
fn the_output_of_other_tracers_is_left_to_them() {
    let bpftrace = "Attaching 1 probe...\n\n@[\n\tffffffff81000000 f+12 ([kernel])\n\tffffffff81000010 g+1 ([kernel])\n]: 3\n";
    let table =
        "  bash   1234                3\n  sshd   1250               14\n  cron   1300               15\n";
    for (text, format) in
        [(bpftrace, "bpftrace"), (table, "dtrace"), ("app 12;main;f 3\napp 12;main 4\n", "folded")]
    {
        assert_eq!(load(text.as_bytes()).unwrap().format, format);
    }
    assert!(load(b"kernel 12 100.000001: usb: new device\nkernel 12 100.000002: usb: gone\n").is_err());
}

#[test]
fn an_offset_in_the_module_makes_no_other_function() {
    let sample = |offset| {
        format!(
            "app 7 1.00000{offset}: 5 cycles:\n\t    40100{offset} leaf+0x{offset} (/opt/app+0x100{offset})\n\n"
        )
    };
    let top = testing::top(&open(&(sample(4) + &sample(8))), &Scope::default(), Grouping::Function).unwrap();
    assert_eq!(top.rows.iter().map(|row| row.self_cost.value).collect::<Vec<_>>(), [10]);
}
