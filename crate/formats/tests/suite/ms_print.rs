use std::collections::BTreeMap;

use formats::load;
use model::Document;
use query::Scope;
use report::api;
use testing::{assert_refused, assert_warns, costs, fixture, in_metric};

const HEADING: &str = "  n        time(i)         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n";
const ROW: &str = "  7         52,000           10,040           10,000            40            0\n";
const TREE: &str = "\
99.60% (10,000B) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
->69.72% (7,000B) 0x1010: Pool::operator->() (pool.cc:4)
| ->49.80% (5,000B) 0x1020: parse(char const*, int) (parse.cc:9)
| | ->49.80% (5,000B) 0x1030: main (main.cc:3)
| |   
| ->19.92% (2,000B) 0x1040: main::{lambda(int)
|   ->19.92% (2,000B) 0x1050: main (main.cc:5)
|     
->29.88% (3,000B) 0x1060: load (in /usr/lib/libload.so)
  ->19.92% (2,000B) 0x1070: main (main.cc:7)
  | 
  ->09.96% (1,000B) in 2+ places, all below ms_print's threshold (10.00%)
  
";

type Costs = BTreeMap<String, (i64, i64)>;

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(&*document.format, "ms_print");
    document
}

fn at_peak(document: &Document) -> Costs {
    costs(document, &Scope::default())
}

fn tree_costs() -> Costs {
    let rows = [
        ("Pool::operator->()", (7000, 7000)),
        ("parse(char const*, int)", (0, 5000)),
        ("main::{lambda(int)", (0, 2000)),
        ("load", (3000, 3000)),
        ("main", (0, 9000)),
    ];
    rows.map(|(name, costs)| (name.to_owned(), costs)).into()
}

fn report(name: &str) -> String {
    String::from_utf8(fixture(&format!("massif/{name}.ms_print.txt.gz"))).unwrap()
}

#[track_caller]
fn assert_same_heap(ours: &Document, theirs: &Document, what: &str) {
    let timeline = api::timeline(theirs, &Scope::default()).unwrap();
    assert_eq!(api::timeline(ours, &Scope::default()).unwrap(), timeline, "{what}");
    for index in 0..timeline.snapshots.len() {
        let scope = Scope { snapshot: Some(index as u32), ..Scope::default() };
        assert_eq!(costs(ours, &scope), costs(theirs, &scope), "{what}, snapshot {index}");
    }
}

fn collapse(text: &str) -> String {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

fn wrap_at_spaces(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for mut line in text.lines() {
        while let Some(at) = line.get(..=width).and_then(|start| start.rfind(' ')) {
            wrapped += &format!("{}\n", &line[..at]);
            line = line[at..].trim_start();
        }
        wrapped += &format!("{line}\n");
    }
    wrapped
}

fn wrap_as_terminal(text: &str, width: usize) -> String {
    let lines =
        text.lines().flat_map(|line| line.as_bytes().chunks(width).chain(line.is_empty().then_some(&[][..])));
    lines.map(|line| String::from_utf8_lossy(line) + "\n").collect()
}

#[test]
fn a_report_gives_what_its_massif_file_does() {
    for name in ["default", "never-frees", "pages", "stacks", "time-bytes", "time-ms"] {
        let (printed, raw) = (open(&report(name)), load(&fixture(&format!("massif/{name}.out"))).unwrap());
        assert_same_heap(&printed, &raw, name);
        assert_eq!(printed.warnings, [], "{name}");
        assert_eq!((&printed.command, &printed.details), (&raw.command, &raw.details));
        assert_eq!(printed.sections[0].metrics, raw.sections[0].metrics);
    }
    // ms_print cuts this program's lambdas at their `#`, so only the timelines can be the same.
    for (name, raw) in [("shop", "examples/massif.out"), ("shop-after", "massif/shop-after.out.gz")] {
        let timeline = |document| api::timeline(&document, &Scope::default()).unwrap();
        assert_eq!(timeline(open(&report(name))), timeline(load(&fixture(raw)).unwrap()));
    }
}

#[test]
fn a_report_of_an_xtree_has_its_measures() {
    let (printed, raw) = (open(&report("xtree")), load(&fixture("massif/xtree.ms")).unwrap());
    assert_eq!(printed.sections[0].metrics, raw.sections[0].metrics);
    assert_eq!(costs(&printed, &in_metric("total_blocks")), costs(&raw, &in_metric("total_blocks")));
}

#[test]
fn pasted_reports_read_as_the_clean_one() {
    for name in ["default", "stacks", "time-bytes"] {
        let clean = report(name);
        let one_line = collapse(&clean).replace('\n', " ");
        let forms = [
            ("skipped", format!("Hi, 3 of 4 runs do this:\n$ ms_print massif.out\n{clean}\nAny ideas?\n")),
            ("guessed", collapse(&clean)),
            ("guessed", wrap_at_spaces(&one_line, 70)),
            ("guessed", one_line),
            ("Wrapped", wrap_at_spaces(&clean, 60)),
            ("Wrapped", wrap_at_spaces(&clean, 72)),
        ];
        for (index, (warning, text)) in forms.iter().enumerate() {
            let pasted = open(text);
            assert_same_heap(&pasted, &open(&clean), &format!("{name}, form {index}"));
            assert_warns(&pasted, warning);
            assert!(!pasted.truncated, "{name}, form {index}");
        }
    }
}

#[test]
fn lines_that_a_terminal_cut_inside_words_are_joined() {
    let clean = report("pages");
    assert_same_heap(&open(&wrap_as_terminal(&clean, 80)), &open(&clean), "80 columns");
}

#[test]
fn depth_comes_from_the_arrow_or_else_from_the_bytes() {
    let indented: String = TREE.lines().map(|line| format!("    {line}\n")).collect();
    let one_line = collapse(TREE).replace('\n', " ") + "Is that much?";
    let trimmed = TREE.lines().map(|line| line.trim().to_owned() + "\n").collect();
    for tree in [TREE.to_owned(), indented, trimmed, TREE.replace('\n', "\n\n"), collapse(TREE), one_line] {
        assert_eq!(at_peak(&open(&tree)), tree_costs(), "{tree}");
    }
}

#[test]
fn bars_tell_a_sibling_from_a_caller_where_names_do_not() {
    let tree = "100.00% (100B) (heap allocation functions) ->50.00% (50B) 0x1: a (a.c:1) \
        | ->50.00% (50B) 0x2: b (a.c:2) | ->30.00% (30B) 0x3: c (a.c:3) | ->30.00% (30B) 0x2: b (a.c:2) \
        | ->20.00% (20B) 0x4: d (a.c:4)";
    let found: Vec<_> = at_peak(&open(tree)).into_values().collect();
    assert_eq!(found, [(50, 50), (0, 80), (30, 30), (20, 20)]);
}

#[test]
fn an_excerpt_keeps_its_row() {
    let document = open(&format!("{HEADING}{ROW}{TREE}"));
    let heap = Scope::default().heap(&document).unwrap();
    let row = &heap.snapshots[0];
    assert_eq!((heap.snapshots.len(), row.number, row.time, row.heap, row.extra), (1, 7, 52_000, 10_000, 40));
    assert_eq!(at_peak(&document), tree_costs());
    assert_warns(&document, "only that of these rows");
    assert_eq!(open(ROW).sections[0].metrics[0].total, 10_000);
}

#[test]
fn a_tree_is_not_given_to_another_snapshot() {
    let document = open(&format!("{HEADING} 3 100 508 500 8 0\n...\n{TREE}"));
    let totals: Vec<_> = document.sections.iter().map(|section| section.metrics[0].total).collect();
    assert_eq!(totals, [10_000, 500]);
    assert_warns(&document, "without its row");
}

#[test]
fn a_named_peak_that_is_absent_gives_way() {
    let list = "Number of snapshots: 63\n Detailed snapshots: [7, 5\n7 (peak)]\n";
    let document = open(&format!("{list}{HEADING}{ROW}{TREE}{HEADING} 8 53,000 20,008 20,000 8 0\n"));
    assert_eq!(document.sections[0].metrics[0].total, 10_000);
    assert_warns(&document, "snapshot 57, is missing");
    assert_warns(&document, "2 of the 63");
}

#[test]
fn a_tree_without_its_start_or_end_says_so() {
    let lines: Vec<_> = TREE.split_inclusive('\n').collect();
    let headless = open(&lines[2..].concat());
    assert_eq!(headless.sections[0].metrics[0].total, 3000);
    assert_warns(&headless, "allocation site is not in the text");
    assert_refused(load(lines[2..5].concat().as_bytes()), "not the allocation site");

    let cut = open(&TREE[..TREE.find("ad (in").unwrap()]);
    assert!(cut.truncated && !at_peak(&cut).contains_key("lo"));
    assert_eq!(cut.sections[0].metrics[0].total, 10_000);
}

#[test]
fn damaged_rows_are_skipped() {
    let document = open(&format!("{HEADING} 5 10 999 500 8 0\n 6 20 508\n{ROW}"));
    assert_eq!(Scope::default().heap(&document).unwrap().snapshots.len(), 1);
    assert_warns(&document, "does not add up");
}

#[test]
fn two_reports_are_two_sections() {
    let document = open(&(report("default") + &report("stacks")));
    assert_eq!((document.sections.len(), &document.warnings[..]), (2, &[][..]));
}

#[test]
fn prose_and_a_graph_alone_are_refused() {
    assert_refused(load(b"My useful-heap(B) went from 10 to 20 in 3 runs.\n"), "without a row");
    let clean = report("default");
    assert_refused(load(&clean.as_bytes()[..clean.find("  n  ").unwrap()]), "Copy the tables");
}
