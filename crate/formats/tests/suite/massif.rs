use formats::load;
use model::{Document, Measure, Shape, Snapshots, Unit};
use query::{Analysis, Costs, Filter, Grouping, Scope};
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, load_together};

const HEADER: &str = "desc: (none)\ncmd: ./app --tag=#3\ntime_unit: i\n";
const ROOT: &str = "(heap allocation functions) malloc/new/new[], --alloc-fns, etc.";

fn totals(number: u32, time: &str, [heap, extra, stacks]: [u64; 3], kind: &str) -> String {
    format!(
        "#-----------\nsnapshot={number}\n#-----------\ntime={time}\nmem_heap_B={heap}\n\
         mem_heap_extra_B={extra}\nmem_stacks_B={stacks}\nheap_tree={kind}\n"
    )
}

fn plain(number: u32, heap: u64) -> String {
    totals(number, &(number * 10).to_string(), [heap, 0, 0], "empty")
}

/// The root announces as many children as `nodes` has lines at depth 1.
fn tree(number: u32, kind: &str, heap: u64, nodes: &[&str]) -> String {
    let sites = nodes.iter().filter(|node| node.starts_with(" n")).count();
    let totals = totals(number, &(number * 10).to_string(), [heap, 0, 0], kind);
    let nodes: String = nodes.iter().map(|node| format!("{node}\n")).collect();
    format!("{totals}n{sites}: {heap} {ROOT}\n{nodes}")
}

fn one_site(number: u32, kind: &str, heap: u64) -> String {
    let nodes = [format!(" n1: {heap} 0x1: grow (a.c:1)"), format!("  n0: {heap} 0x2: main (a.c:9)")];
    tree(number, kind, heap, &[&nodes[0], &nodes[1]])
}

fn open(snapshots: &[String]) -> Document {
    load((HEADER.to_owned() + &snapshots.concat()).as_bytes()).unwrap()
}

fn heap(document: &Document) -> &Snapshots {
    Scope::default().heap(document).unwrap()
}

fn numbers(document: &Document) -> Vec<u64> {
    heap(document).snapshots.iter().map(|snapshot| snapshot.number).collect()
}

fn times(document: &Document) -> Vec<i64> {
    heap(document).snapshots.iter().map(|snapshot| snapshot.time).collect()
}

fn total(document: &Document) -> i64 {
    document.sections[0].metrics[0].total
}

fn cost(document: &Document, name: &str) -> (i64, i64) {
    costs(document, &Scope::default())[name]
}

#[test]
fn reads_the_header_and_totals() {
    let document = open(&[totals(0, "5000000000", [6_000_000_000, 24, 700], "empty")]);
    assert_eq!((&*document.format, document.command.as_deref()), ("massif", Some("./app --tag=#3")));
    let snapshot = &heap(&document).snapshots[0];
    assert_eq!([snapshot.time, snapshot.heap, snapshot.extra], [5_000_000_000, 6_000_000_000, 24]);
    assert_eq!((snapshot.stacks, snapshot.is_detailed()), (700, false));
    assert_eq!(document.warnings, []);
}

#[test]
fn reads_every_time_unit() {
    let units =
        [("i", Unit::Instructions), ("ms", Unit::Milliseconds), ("B", Unit::Bytes), ("?", Unit::Count)];
    for (word, unit) in units {
        let document = load(format!("cmd: a\ntime_unit: {word}\n{}", plain(0, 1)).as_bytes()).unwrap();
        assert_eq!(heap(&document).time, unit.into());
        assert_eq!(document.warnings.is_empty(), unit != Unit::Count);
    }
}

#[test]
fn the_peak_is_the_marked_snapshot_else_the_largest_detailed_else_the_largest() {
    let marked = open(&[one_site(0, "peak", 10), one_site(1, "detailed", 20), plain(2, 30)]);
    assert_eq!((total(&marked), heap(&marked).largest()), (10, 2));
    assert_eq!(total(&open(&[one_site(0, "detailed", 10), one_site(1, "detailed", 20), plain(2, 30)])), 20);
    assert_eq!(total(&open(&[plain(0, 30), totals(1, "9", [5, 0, 40], "empty")])), 5);
}

#[test]
fn sums_a_function_s_sites_and_counts_recursion_once() {
    let nodes = [
        " n1: 70 0x1: walk (a.c:3)",
        "  n1: 70 0x2: walk (a.c:4)",
        "   n0: 70 0x3: main (a.c:9)",
        " n1: 30 0x4: walk (a.c:5)",
        "  n0: 30 0x3: main (a.c:9)",
    ];
    let document = open(&[tree(0, "peak", 100, &nodes)]);
    assert_eq!([cost(&document, "walk"), cost(&document, "main")], [(100, 100), (0, 100)]);
}

#[test]
fn inlined_frames_share_an_address() {
    let document = open(&[tree(0, "peak", 8, &[" n1: 8 0x1: inner (a.h:3)", "  n0: 8 0x1: outer (a.c:4)"])]);
    assert_eq!([cost(&document, "inner"), cost(&document, "outer")], [(8, 8), (0, 8)]);
}

#[test]
fn takes_a_location_off_a_label_only_if_it_is_one() {
    let cases = [
        ("0x1: add(int)", "add(int)", "", "", 0),
        ("0x0: ???", "???", "", "", 0),
        ("0x1: (below main)", "(below main)", "", "", 0),
        ("0x1: (below main) (libc-start.c:226)", "(below main)", "", "libc-start.c", 226),
        (
            "0x1: f::{lambda(int)#1}::operator()() const (a b.cc:7)",
            "f::{lambda(int)#1}::operator()() const",
            "",
            "a b.cc",
            7,
        ),
        (
            "0x1: g(void (*)(int)) (in /opt/Tools (x86)/g.so)",
            "g(void (*)(int))",
            "/opt/Tools (x86)/g.so",
            "",
            0,
        ),
        ("0x1: h() (in /odd (path/h.so)", "h()", "/odd (path/h.so", "", 0),
        ("0x1: <T as Trait>::f (C:\\src (old)\\f.rs:2)", "<T as Trait>::f", "", "C:\\src (old)\\f.rs", 2),
        ("0x1: call<void (int)> (std::string)", "call<void (int)> (std::string)", "", "", 0),
        ("0x7f3a: png_row (/lib/png.so.3)", "png_row", "/lib/png.so.3", "", 0),
        ("0x7f3a: ??? (???)", "???", "", "", 0),
    ];
    for (label, name, module, file, line) in cases {
        let document = open(&[tree(0, "peak", 8, &[&format!(" n0: 8 {label}")])]);
        let (symbols, heap) = (&document.symbols, heap(&document));
        let frame = symbols.frame(symbols.joined(heap.paths.node(heap.entry_path[0]).1));
        let function = symbols.function(frame.function);
        let texts = [function.name, function.module, frame.file].map(|id| symbols.text(id));
        assert_eq!((texts, frame.line), ([name, module, file], line));
    }
}

#[test]
fn bytes_without_a_function_stay_in_the_total() {
    let nodes = [
        " n0: 5 in 1 place, below massif's threshold (01.00%)",
        " n2: 80 0x1: grow (a.c:1)",
        "  n0: 7 in 3 places, all below massif's threshold (1.00%)",
        "  n0: 50 0x2: main (a.c:9)",
        " n0: 0 0x3: freed (a.c:2)",
    ];
    let document = open(&[tree(0, "peak", 100, &nodes)]);
    assert_eq!(heap(&document).entry_bytes, [5, 7, 50, 23, 15]);
    assert_eq!([cost(&document, "grow"), cost(&document, "main")], [(80, 80), (0, 50)]);
    assert_eq!(costs(&document, &Scope::default()).len(), 2);
    let rows = testing::top(&document, &Scope::default(), Grouping::Function).unwrap().rows;
    assert_eq!(rows.iter().filter(|row| row.placeholder).map(|row| row.self_cost.value).sum::<i64>(), 20);
    assert_eq!(document.warnings, []);
}

#[test]
fn a_node_like_the_one_in_the_last_snapshot_is_not_taken_for_it() {
    let site = " n1: 8 0x1: allocate_from_the_pool (a.c:1)";
    let document = open(&[
        tree(0, "detailed", 8, &[site, "  n0: 8 0x2: a_long_name_1_with_a_long_end (a.c:2)"]),
        tree(1, "peak", 8, &[site, "  n0: 8 0x2: a_long_name_2_with_a_long_end (a.c:2)"]),
    ]);
    assert_eq!(cost(&document, "a_long_name_2_with_a_long_end"), (0, 8));
}

#[test]
fn figures_that_disagree_are_kept_with_a_warning() {
    let excess = open(&[tree(0, "peak", 10, &[" n1: 10 0x1: grow (a.c:1)", "  n0: 12 0x2: main (a.c:9)"])]);
    assert_eq!(cost(&excess, "grow"), (10, 10));
    assert_warns(&excess, "callers add up to more");
    let root = open(&[one_site(0, "peak", 10).replace("mem_heap_B=10", "mem_heap_B=14")]);
    assert_eq!((total(&root), heap(&root).entry_bytes.iter().sum()), (14, 14));
    assert_warns(&root, "differs from");
    assert_warns(&open(&[plain(0, u64::MAX)]), "64 bits");
}

#[test]
fn reads_heaptrack_s_export_with_its_header_last_and_children_missing() {
    let snapshots = [(0, "0.5", 10), (1, "1.025", 30), (2, "2", 20)].map(|(number, time, bytes)| {
        totals(number, time, [bytes, 0, 0], "detailed") + &format!("n15: {bytes} {ROOT}\n")
    });
    let header = "desc: heaptrack\ncmd: ./app\ntime_unit: s\n";
    for text in [snapshots.concat() + header, header.to_owned() + &snapshots.concat()] {
        let document = load(text.as_bytes()).unwrap();
        assert_eq!(heap(&document).time, Measure { unit: Unit::Seconds, decimals: 3 });
        assert_eq!((times(&document), total(&document)), (vec![500, 1025, 2000], 30));
        assert_eq!((document.truncated, document.warnings.len()), (false, 1));
        assert_warns(&document, "names no functions");
    }
}

#[test]
fn an_xtree_gives_one_metric_for_each_measure() {
    let document = load(&fixture("massif/xtree.ms")).unwrap();
    let section = &document.sections[0];
    let metrics: Vec<_> = section.metrics.iter().map(|metric| (metric.name.as_str(), metric.total)).collect();
    assert_eq!(metrics[..2], [("heap", 40_000), ("heap_blocks", 1)]);
    assert_eq!(metrics[2..4], [("total_bytes", 90_016), ("total_blocks", 37)]);
    assert_eq!(metrics[4..], [("freed_bytes", 50_016), ("freed_blocks", 36)]);
    assert!(matches!(section.shape, Shape::Samples(_)));
    assert_eq!(cost(&document, "load_table"), (0, 40_000));
    assert_eq!(costs(&document, &in_metric("total_blocks"))["checked_malloc"], (31, 31));
}

#[test]
fn pages_are_named_as_such() {
    let document = load(&fixture("massif/pages.out")).unwrap();
    assert_eq!(document.sections[0].metrics[0].title, "Mapped pages at the peak");
}

#[test]
fn a_cut_anywhere_in_a_snapshot_drops_it_and_warns() {
    let (first, last) = (one_site(0, "detailed", 10), one_site(1, "peak", 200));
    for length in 1..last.len() - 1 {
        let document = open(&[first.clone(), last[..length].to_owned()]);
        assert_eq!(
            (numbers(&document), total(&document), document.truncated),
            (vec![0], 10, true),
            "{length}"
        );
        assert_eq!(heap(&document).entry_bytes, [10]);
    }
}

#[test]
fn a_missing_last_newline_is_no_cut() {
    for last in [one_site(0, "peak", 10), plain(0, 10), tree(0, "detailed", 0, &[])] {
        assert_eq!(open(&[last.trim_end().to_owned()]), open(&[last]));
    }
}

#[test]
fn refuses_a_file_without_a_complete_snapshot() {
    assert_refused(load(HEADER.as_bytes()), "without a complete snapshot");
    assert_refused(load(format!("{HEADER}{}", &plain(0, 1)[..70]).as_bytes()), "without a complete snapshot");
}

#[test]
fn spliced_snapshots_are_left_out() {
    let whole = one_site(1, "peak", 99);
    let splices = [
        whole.replace("mem_heap_extra_B=0\n", ""),
        whole.replace("mem_stacks_B=0", "mem_sta 0x2: main (a.c:9)"),
        whole.replace("  n0: 99", "     n0: 99"),
        whole.replace("  n0: 99 0x2", "\0\0\0"),
        whole.clone() + " n0: 5 0x7: of_another_process (b.c:1)\n",
    ];
    for spliced in splices {
        let document = open(&[one_site(0, "detailed", 10), spliced, one_site(2, "detailed", 20)]);
        assert_eq!((numbers(&document), &heap(&document).entry_bytes), (vec![0, 2], &vec![10, 20]));
        assert_warns(&document, "%p");
    }
}

#[test]
fn a_tree_with_lines_missing_warns() {
    let document = open(&[tree(0, "peak", 10, &[" n2: 10 0x1: grow (a.c:1)"]), plain(1, 5)]);
    assert_eq!(cost(&document, "grow"), (10, 10));
    assert_warns(&document, "lacks lines");
}

#[test]
fn runs_that_share_a_file_get_a_section_each() {
    let (first, second) = (plain(0, 1) + &one_site(1, "peak", 10), plain(0, 2) + &one_site(1, "peak", 20));
    let earlier_clock = totals(2, "3", [20, 0, 0], "empty");
    for rest in [HEADER.to_owned() + &second, second, earlier_clock] {
        let document = open(&[first.clone(), rest]);
        let totals: Vec<_> = document.sections.iter().map(|section| section.metrics[0].total).collect();
        assert_eq!(totals, [10, 20]);
        assert_warns(&document, "more than one run");
    }
}

#[test]
fn a_clock_that_steps_back_slightly_is_one_run() {
    let at = |number, time, bytes| totals(number, time, [bytes, 0, 0], "empty");
    let document = open(&[at(0, "9002", 1), at(1, "9001", 9), at(2, "9000", 2)]);
    assert_eq!((times(&document), document.sections.len()), (vec![9001; 3], 1));
}

#[test]
fn files_opened_together_get_a_section_each() {
    let [parent, child] = [10, 20].map(|bytes| HEADER.to_owned() + &one_site(0, "peak", bytes));
    let document = load_together(&[("parent", parent.as_bytes()), ("child", child.as_bytes())]).unwrap();
    let sections: Vec<_> =
        document.sections.iter().map(|each| (&*each.title, each.metrics[0].total)).collect();
    assert_eq!(sections, [("parent", 10), ("child", 20)]);
    assert_eq!(costs(&document, &Scope { section: 1, ..Scope::default() })["grow"], (20, 20));
    assert_eq!(document.warnings, []);
}

#[test]
fn missing_snapshots_are_lost_data_but_a_second_whole_run_is_not() {
    assert!(open(&[plain(7, 10), plain(8, 20)]).lost_data());
    assert!(open(&[plain(0, 10), plain(2, 20)]).lost_data());
    assert!(open(&[plain(0, 10), plain(1, 20), plain(1, 5)]).lost_data());
    assert!(open(&[plain(0, 10), HEADER.to_owned(), plain(0, 30), plain(1, 20)]).lost_data());
    assert!(!open(&[one_site(0, "peak", 10), HEADER.to_owned(), plain(0, 20)]).lost_data());
}

#[test]
fn a_deep_stack_with_bytes_at_every_level_takes_one_row_a_level() {
    let depth = 1000;
    let node = |level: usize| {
        let (indent, children) = (" ".repeat(level + 1), u8::from(level + 1 < depth));
        format!("{indent}n{children}: {} 0x1: f{level} (a.c:1)", depth - level)
    };
    let nodes: Vec<_> = (0..depth).map(node).collect();
    let document =
        open(&[tree(0, "peak", depth as u64, &nodes.iter().map(String::as_str).collect::<Vec<_>>())]);
    for fold_allocators in [false, true] {
        let scope = Scope { filter: Filter { fold_allocators, ..Filter::default() }, ..Scope::default() };
        let Costs::Stacks(stacks) = Analysis::new(&document, &scope).unwrap().costs else {
            panic!("no stacks")
        };
        assert_eq!(stacks.rows().len(), depth);
        let costs = costs(&document, &scope);
        assert_eq!((costs["f0"], costs["f900"]), ((1000, 1000), (0, 100)));
    }
}
