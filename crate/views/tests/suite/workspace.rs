//! The Source and Assembly views, and frames without names.

use report::{FunctionKey, Page};
use views::{PageRequest, RowsRequest, Session, ViewState};

use crate::in_view;

const TWO_CALLS: &str = "events: Ir Dr\nfl=a.c\nfn=main\n1 10 4\ncfn=work\ncalls=1 7\n2 30\ncfn=work\ncalls=2 7\n3 60\nfn=work\n7 50\n8 40\n";

fn open(profile: &str) -> Session {
    Session::new(formats::load(profile.as_bytes()).unwrap())
}

fn selecting(view: &str, name: &str) -> ViewState {
    ViewState { selected: Some(FunctionKey { name: name.into(), ..FunctionKey::default() }), ..in_view(view) }
}

fn page(session: &Session, state: &ViewState, name: &str) -> Page {
    let request =
        PageRequest { state: state.clone(), panel: format!("{name}-table"), ..PageRequest::default() };
    views::page(session, &request).unwrap().page
}

fn rows(page: &Page) -> Vec<String> {
    let text = |row: &report::PageRow| {
        let gutter = row.code.iter().map(|code| code.gutter.as_str());
        let cells = row.cells.iter().map(|cell| cell.text.as_str());
        let words = gutter.chain([row.label.short.as_str(), &row.label.short_place]).chain(cells);
        words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
    };
    page.rows.iter().map(text).collect()
}

#[test]
fn a_caller_has_a_row_for_each_line() {
    let callers = page(&open(TWO_CALLS), &selecting("lines", "work"), "callers");
    assert_eq!(rows(&callers), ["main a.c:3 60 2", "main a.c:2 30 1"]);
    assert_eq!(callers.rows[0].label.line, Some(("a.c".into(), 3)));
}

#[test]
fn hot_lines_rank_by_their_own_cost_or_with_calls() {
    let session = open(TWO_CALLS);
    assert_eq!(rows(&page(&session, &in_view("lines"), "hotLines"))[0], "a.c:7 work 50");
    let with_calls = ViewState { sort: Some("inclusive".into()), ..in_view("lines") };
    assert_eq!(rows(&page(&session, &with_calls, "hotLines"))[..2], ["a.c:3 main 60", "a.c:7 work 50"]);
}

#[test]
fn the_code_stays_in_a_metric_in_which_the_function_has_no_cost() {
    let mut session = open(TWO_CALLS);
    session.set_source(views::SourceText {
        file: "a.c".into(),
        text: Some("1\n2\n3\n4\n5\n6\nhot\n8\n".into()),
        ..Default::default()
    });
    let source =
        page(&session, &ViewState { metric: Some("Dr".into()), ..selecting("lines", "work") }, "source");
    assert_eq!((source.focus, rows(&source)[6].as_str()), (Some(6), "7 hot"));
}

#[test]
fn two_files_of_one_name_each_show_their_own_lines() {
    let mut session =
        open("events: Ir\nfl=util.c\nfn=query\n2 50\nfn=send\n2 7\n5 3\nfn=made_by_macro\n1 1\n");
    let texts = ["query() {\nrows\n}\n", "send() {\nopen\n\n\ncopy\n"].map(String::from);
    let mut shown = |own: usize| {
        let (text, namesakes) = (Some(texts[own].clone()), Some(vec![texts[1 - own].clone()]));
        session.set_source(views::SourceText { file: "util.c".into(), text, earlier: None, namesakes });
        rows(&page(&session, &in_view("lines"), "source"))
    };
    assert_eq!(shown(0), ["1 query() { 1", "2 rows 50", "3 }"]);
    assert_eq!(shown(1), ["1 send() { 1", "2 open 7", "3", "4", "5 copy 3"]);
}

#[test]
fn a_comparison_gives_each_lines_change_only_where_the_file_is_the_same() {
    let compared = |after: &str| {
        let mut session = open(after);
        session.set_baseline(Some(formats::load(TWO_CALLS.as_bytes()).unwrap()));
        page(&session, &selecting("lines", "work"), "source")
    };
    let same = compared(&TWO_CALLS.replace("8 40", "8 45"));
    assert_eq!(rows(&same)[3..], ["7 (in work) 50 50 0", "8 (in work) 40 45 +5"]);
    let moved = compared(&TWO_CALLS.replace("7 50\n8 40", "8 50\n9 40"));
    assert_eq!(rows(&moved)[3..], ["8 (in work) 50", "9 (in work) 40"]);
    assert!(moved.caption.contains("may have moved"));
    // A line that only one run has may be an edit that moved the others.
    let widened = compared(&TWO_CALLS.replace("7 50\n8 40", "7 50\n8 1\n9 40"));
    assert_eq!(
        rows(&widened)[..5],
        [
            "1 (in main) 10 10 0",
            "2 (in main) 30 30 0",
            "3 (in main) 60 60 0",
            "7 (in work) 50",
            "8 (in work) 1"
        ]
    );
}

#[test]
fn with_both_sources_a_line_is_compared_with_itself_wherever_it_moved() {
    let mut session = open("events: Ir\nfl=a.c\nfn=work\n2 50\n3 7\n4 45\n");
    session.set_baseline(Some(formats::load(b"events: Ir\nfl=a.c\nfn=work\n1 50\n2 9\n3 40\n").unwrap()));
    let [earlier, text] = ["first\nold\nlast\n", "note\nfirst\nnew\nlast\n"].map(|it| Some(it.to_owned()));
    session.set_source(views::SourceText { file: "a.c".into(), text, earlier, namesakes: None });
    let state = selecting("lines", "work");
    let expected = ["+1 note", "2 first 50 50 0", "-2 old 9 0 -9", "+3 new 0 7 +7", "4 last 40 45 +5"];
    assert_eq!(rows(&page(&session, &state, "source")), expected);
    assert_eq!(
        rows(&page(&session, &ViewState { swapped: Some(true), ..state }, "source"))[4],
        "3 last 45 40 -5"
    );
}

#[test]
fn assembly_without_instructions_says_how_to_record_them() {
    let session = open(&TWO_CALLS.replace("fl=", "ob=app\nfl="));
    assert!(page(&session, &in_view("assembly"), "assembly").caption.contains("--dump-instr=yes"));
}

#[test]
fn jumps_are_counted_in_either_spelling() {
    let body = "0x10 1 5\n+2 * 5\njcnd=4/5 -2 *\n* * \n+2 * 1\njcnd=3 1 0x10 1\n* *\n";
    let session = open(&format!(
        "creator: callgrind-3.19.0\npositions: instr line\nevents: Ir\nfn=f\n{body}totals: 11\n"
    ));
    let listed = rows(&page(&session, &in_view("assembly"), "assembly"));
    assert_eq!(listed[2..], ["0x12 jumps to 0x10 4 of 5 times 5", "0x14 jumps to 0x10 1 of 3 times 1"]);
}

#[test]
fn a_stripped_heap_has_its_sites_where_the_paths_part() {
    let node = |depth: usize, children, bytes, address| {
        format!("{:depth$}n{children}: {bytes} {address}: ??? (in /bin/app)\n", "")
    };
    let tree = [
        node(1, 1, 9000, "0x10A001"),
        node(2, 2, 9000, "0x10A002"),
        node(3, 1, 5000, "0x10B001"),
        node(4, 0, 5000, "0x10C001"),
        node(3, 1, 4000, "0x10B002"),
        node(4, 0, 4000, "0x10C001"),
    ];
    let head = "desc: a\ncmd: app\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=9000\nmem_heap_extra_B=0\nmem_stacks_B=0";
    let session =
        open(&format!("{head}\nheap_tree=peak\nn1: 9000 (heap allocation functions)\n{}", tree.concat()));
    let listed = rows(&page(&session, &in_view("top"), "costs"));
    assert_eq!(listed[..2], ["app 0x10b001 4.88 KiB 4.88 KiB", "app 0x10b002 3.91 KiB 3.91 KiB"]);
    let mut request = RowsRequest::default();
    request.scope.filter.fold_allocators = true;
    assert_eq!(session.top(&request).unwrap().rows[0].name, "app 0x10b001");
    let findings = report::findings::findings(&session.document, &Default::default()).unwrap();
    assert!(
        findings[0].text.starts_with("Unnamed code in app holds 8.79 KiB")
            && findings[0].text.contains("add the binary")
    );
}
