use formats::load;
use model::Document;
use query::{Grouping, Scope};
use testing::{assert_refused, assert_warns, costs, fixture, in_metric};

const REPORTS: [&str; 7] =
    ["callgrind", "callgrind-tree", "callgrind-inclusive", "cg-old", "cg-old-diff", "cg-new", "cg-new-diff"];

fn report(name: &str) -> String {
    String::from_utf8(fixture(&format!("annotate/{name}.txt.gz"))).unwrap()
}

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(&*document.format, "annotate");
    document
}

fn rows(document: &Document, by: Grouping) -> Vec<String> {
    let rows = testing::top(document, &Scope::default(), by).unwrap().rows;
    rows.into_iter().map(|row| format!("{} {}", row.name, row.self_cost.value)).collect()
}

#[test]
fn reports_agree_with_their_profiles() {
    for (name, profile, function) in [
        ("callgrind", "callgrind/calls.out", "helper"),
        ("cg-old", "cachegrind/shop.out.gz", "next_random()"),
        ("cg-old-diff", "cachegrind/shop-diff.out.gz", "_int_malloc"),
        ("cg-new", "cachegrind/shop.out.gz", "count_in_stock()"),
        ("cg-new-diff", "cachegrind/shop-diff.out.gz", "find_coupon(int)"),
    ] {
        let (report, profile) = (open(&report(name)), load(&fixture(profile)).unwrap());
        assert_eq!(report.warnings, [], "{name}");
        for metric in &report.sections[0].metrics {
            assert!(profile.sections[0].metrics.contains(metric), "{name}: {metric:?}");
            let [read, exact] = [&report, &profile].map(|document| costs(document, &in_metric(&metric.name)));
            assert_eq!(read[function].0, exact[function].0, "{name}");
            for (function, cost) in read {
                // Only the new layout adds up a function's files before it applies the threshold.
                assert!(cost.0 == exact[&function].0 || !name.contains("new"), "{name}: {function}");
            }
        }
    }
}

#[test]
fn rows_keep_file_and_object_and_the_rest_is_other() {
    let document = open(
        "Ir\n1,000 (100.0%)  PROGRAM TOTALS\n\nIr file:function\n\
         500 (50.00%)  a.c:A::f(int) [clone .isra.0] [/bin/my app]\n\
         300 (30.00%)  b.h:A::f(int) [clone .isra.0]\n\
         195 (19.50%)  C:\\g.c:g'2 [/lib/c.so]\n\n2 things: see a.c:f\n",
    );
    assert_eq!(document.warnings, []);
    let other = "(other: below threshold) 5";
    assert_eq!(rows(&document, Grouping::Function), ["A::f(int) [clone .isra.0] 800", "g 195", other]);
    assert_eq!(rows(&document, Grouping::File), ["a.c 500", "b.h 300", "C:\\g.c 195", other]);
    assert_eq!(rows(&document, Grouping::Module), ["/bin/my app 800", "/lib/c.so 195", other]);
}

#[test]
fn calls_in_a_tree_are_not_self_cost() {
    let tree = open(&report("callgrind-tree"));
    assert_eq!(rows(&tree, Grouping::Function), rows(&open(&report("callgrind")), Grouping::Function));
    assert_warns(&tree, "--tree");
}

#[test]
fn inclusive_rows_are_called_that() {
    let document = open(&report("callgrind-inclusive"));
    assert_warns(&document, "rows are inclusive");
    assert_eq!(document.sections[0].metrics[0].title, "Instructions executed, inclusive");
    assert_eq!(costs(&document, &Scope::default())["fibonacci"].1, 31_563);
    assert_warns(&open("90 (90.00%)  a.c:main\n80 (80.00%)  a.c:f\n"), "rows are inclusive");
    let rows = "40 (40.00%)  a.c:main\n30 (30.00%)  a.c:f\n";
    assert_warns(&open(&format!("$ callgrind_annotate --inclusive=yes out\n{rows}")), "rows are inclusive");
    assert_warns(&open(rows), "whether --inclusive=yes");
}

fn wrap(line: &str, width: usize) -> String {
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        if column > 0 && column + word.trim_end().len() > width {
            wrapped.push('\n');
            column = 0;
        }
        wrapped += word;
        column += word.len();
    }
    wrapped
}

#[test]
fn pasted_reports_give_the_same_rows() {
    let changes: [fn(&str) -> String; 3] = [
        |line| line.split_whitespace().collect::<Vec<_>>().join(" "),
        |line| wrap(line, 72),
        |line| line.as_bytes().chunks(80).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n"),
    ];
    for name in REPORTS {
        let clean = report(name);
        let expected = rows(&open(&clean), Grouping::Function);
        for (index, change) in changes.iter().enumerate() {
            let changed: Vec<_> = clean.lines().map(change).collect();
            let pasted = open(&format!("Hello, I ran it 3 times:\n\n{}\nAny idea?\n", changed.join("\n")));
            assert_eq!(rows(&pasted, Grouping::Function), expected, "{name}, change {index}");
        }
    }
}

#[test]
fn excerpts_say_what_is_missing() {
    let start =
        |name, lines| report(name).lines().take(lines).flat_map(|line| [line, "\n"]).collect::<String>();
    let cut = open(&start("callgrind", 30));
    assert_warns(&cut, "Rows are missing");
    assert_eq!((cut.truncated, cut.sections[0].metrics[0].total), (true, 171_666));
    assert_warns(&open(&start("cg-new", 40)), "summary by file was read");
    assert_refused(load(start("callgrind", 22).as_bytes()), "lacks the table");
    let bare = open("1,500  a.c:f\n  700  a.c:g\n");
    assert_warns(&bare, "PROGRAM TOTALS row is missing");
    assert_warns(&bare, "columns are numbered");
    assert_eq!(rows(&bare, Grouping::Function), ["f 1500", "g 700"]);
}

#[test]
fn each_report_is_a_section() {
    let document = open(&["cg-new", "callgrind", "cg-old-diff"].map(report).join("And then:\n"));
    let totals: Vec<_> = document.sections.iter().map(|section| section.metrics[0].total).collect();
    let alone =
        ["cg-new", "callgrind", "cg-old-diff"].map(|name| open(&report(name)).sections[0].metrics[0].total);
    assert_eq!((&totals[..], &document.warnings[..]), (&alone[..], &[][..]));
}
