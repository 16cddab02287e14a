//! Charts that show whose code is.

use views::{DrawRequest, Drawings, Session, ViewState};

use crate::{draw, in_view, open};

/// Two threads, whose own code starts at different depths.
const THREADS: &str = "\
CPU     ID                    FUNCTION:NAME
  0      2                             :END

              libz.so.1`deflate
              app`pack
              app`main
              libc.so.6`__libc_start_call_main
              libc.so.6`__libc_start_main
              app`_start
               60

              libc.so.6`malloc
              app`worker
              libc.so.6`start_thread
              libc.so.6`clone3
               40
";

fn names_by_row(session: &Session, state: ViewState) -> Vec<Vec<String>> {
    let (_, _, drawings) = draw(session, state, (1000, 200));
    let name = |x, row: i32| drawings.hit(session, 1, (x, row * 19 + 5)).map(|hit| hit.label.short);
    (1..3).map(|row| [10, 990].into_iter().filter_map(|x| name(x, row)).collect()).collect()
}

#[test]
fn the_flame_graph_starts_below_each_thread_s_start_up() {
    let session = open(THREADS);
    assert_eq!(names_by_row(&session, in_view("flame")), [["main", "worker"], ["pack", "malloc"]]);
    let all = ViewState { start_up: Some(true), ..in_view("flame") };
    assert_eq!(names_by_row(&session, all)[0], ["_start", "clone3"]);
    let sought = ViewState { search: Some("start_thread".into()), ..in_view("flame") };
    assert_eq!(names_by_row(&session, sought)[0], ["main", "start_thread"]);
}

#[test]
fn the_legend_names_the_owners_that_are_drawn() {
    let session = open(THREADS);
    let legend = |state| -> Vec<_> {
        draw(&session, state, (1000, 200)).1.drawn.legend.into_iter().map(|item| item.label.short).collect()
    };
    assert_eq!(legend(in_view("flame")), ["your code", "libz.so.1", "allocator"]);
    assert_eq!(
        legend(ViewState { mine: Some(vec!["libz.so.1".into()]), ..in_view("flame") }),
        ["your code", "allocator"]
    );
}

#[test]
fn the_sum_of_the_rest_does_not_shrink_the_bars() {
    let lines: String =
        (0..500).map(|at| format!("fn=f{at}\n1 {}\n", if at == 0 { 20 } else { 10 })).collect();
    let session = open(&format!("events: Ir\n{lines}"));
    let request = DrawRequest {
        state: in_view("top"),
        panel: "top".into(),
        width: 900,
        height: 420,
        ..Default::default()
    };
    let svg = Drawings::default().svg(&session, request).unwrap();
    let first = svg.lines().find(|line| line.contains("#0072b2")).unwrap();
    let width: u32 = first.split("width=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
    assert!(width > 500, "{first}");
}

#[test]
fn the_keys_of_a_table_are_nobodys_code() {
    let session =
        open("\n  mmap                                   40\n  read                                   60\n");
    assert!(draw(&session, in_view("top"), (1000, 200)).1.drawn.legend.is_empty());
}

#[test]
fn hiding_a_shared_function_casts_no_doubt_on_a_path_with_one_caller() {
    let session = open(
        "events: Ir\nfn=main\n1 10\ncfn=a\ncalls=1 1\n1 45\ncfn=b\ncalls=1 1\n1 45\nfn=a\n1 5\ncfn=shared\ncalls=1 1\n1 40\n\
         fn=b\n1 5\ncfn=shared\ncalls=1 1\n1 40\nfn=shared\n1 40\ncfn=slow\ncalls=2 1\n1 20\ncfn=leaf\ncalls=2 1\n1 20\n\
         fn=slow\n1 20\nfn=leaf\n1 20\n",
    );
    let hide = query::Rule {
        action: query::Action::Hide,
        target: query::Target::Function,
        text: "slow".into(),
        file: None,
    };
    let (_, _, drawings) =
        draw(&session, ViewState { rules: Some(vec![hide]), ..in_view("flame") }, (1000, 200));
    let doubts = |row: i32| {
        let hit = drawings.hit(&session, 1, (10, row * 19 + 5)).unwrap();
        (hit.label.short, hit.hint.contains("may never have run"))
    };
    assert_eq!(
        [1, 2, 3, 4].map(doubts).map(|it| format!("{} {}", it.0, it.1)),
        ["main false", "a false", "shared false", "leaf true"]
    );
}
