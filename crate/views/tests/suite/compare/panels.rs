use formats::load;
use report::FunctionKey;
use report::budget::BudgetRequest;
use report::writer::TextFormat;
use views::{PageRequest, Quantity, SelectionRequest, Session, ViewState};

use super::{lines, massif, pair, table};
use crate::in_view;

const BEFORE: &str = "main;old 30\nmain;parse;read 10\nmain;same 20\n";
const AFTER: &str = "main;fresh 5\nmain;parse;read 50\nmain;same 20\n";

fn draw(session: &Session, state: ViewState, size: (u32, u32)) -> String {
    let (surface, picture, _) = crate::draw(session, state, size);
    surface.finish(&picture.drawn.note)
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part} is missing from {text}"));
}

fn histogram(key: &str, buckets: &[(i64, i64)]) -> String {
    let rows: String = buckets.iter().map(|(low, count)| format!("{low:>16} |@ {count}\n")).collect();
    format!("  {key}\n           value  ------------- Distribution ------------- count\n{rows}\n")
}

fn heap(bytes: i64) -> String {
    let tree =
        |bytes, name| format!("\nn1: {bytes} (heap allocation functions)\n n0: {bytes} 0x1: {name} (a.c:1)");
    massif(&[
        (0, 0, "empty"),
        (5, bytes, &format!("peak{}", tree(bytes, "f"))),
        (9, 10, &format!("detailed{}", tree(10, "g"))),
    ])
}

#[test]
fn the_table_ranks_changes_and_marks_what_came_and_went() {
    let mut session = pair(BEFORE, AFTER);
    let expected =
        ["read | 10 | 50 | +40 | +400.0%", "old | 30 | 0 | -30 | gone", "fresh | 0 | 5 | +5 | new"];
    assert_eq!(lines(&session, table("costs"))[..3], expected);
    let mut inclusive = table("costs");
    inclusive.state.quantity = Some(Quantity::Inclusive);
    assert_eq!(lines(&session, inclusive)[3], "main | 60 | 75 | +15 | +25.0%");
    let csv = PageRequest { format: Some(TextFormat::Csv), ..table("costs") };
    assert_holds(&views::export(&session, &csv).unwrap(), &[",10,50,40,400,", ",30,0,-30,\"gone\","]);

    let selected = FunctionKey { name: "main".into(), ..FunctionKey::default() };
    let mut callees = table("callees");
    callees.state.selected = Some(selected.clone());
    let main =
        SelectionRequest { selected, against: Some(Default::default()), ..SelectionRequest::default() };
    assert_eq!(
        session.selection(&main).unwrap().unwrap().figures,
        "Self 0 (no change) · inclusive 60 → 75 (+15, +25.0%)"
    );
    assert_eq!(
        lines(&session, callees)[..2],
        ["parse | 10 | 50 | +40 | +400.0%", "old | 30 | 0 | -30 | gone"]
    );

    session.set_baseline(Some(load(AFTER.as_bytes()).unwrap()));
    assert_eq!(lines(&session, table("costs")), ["(other: 5 unchanged) | 75 | 75 | 0 | 0%"]);
}

#[test]
fn the_flame_graph_shows_what_is_gone() {
    let (session, size) = (pair(BEFORE, AFTER), (1350, 200));
    assert_holds(&draw(&session, in_view("flame"), size), &[">− old<", ">+ fresh<", ">same<"]);
    let hit = crate::draw(&session, in_view("flame"), size).2.hit(&session, 1, (1100, 45)).unwrap();
    assert_eq!((hit.label.short.as_str(), hit.rect.width()), ("old", 300));
    assert_eq!(hit.lines[2].value, "-30, -100%");
    let searched = ViewState { search: Some("pars".into()), inverted: Some(true), ..in_view("flame") };
    assert_holds(&draw(&session, searched, size), &["Matched: 10 → 50"]);
    assert_holds(&draw(&session, in_view("top"), (600, 200)), &[">+40<", ">-30<", ">gone<"]);
}

#[test]
fn an_estimated_path_takes_its_colour_from_what_was_measured() {
    // `dispatch` runs `same` for `a` and `work` for `b`, which the file does not record.
    let run = |work: i64| {
        let calls = |name, cost| format!("cfn={name}\ncalls=1 1\n1 {cost}\n");
        let main = format!("fn=main\n{}{}", calls("a", 100), calls("b", work));
        let callers = format!("fn=a\n{}fn=b\n{}", calls("dispatch", 100), calls("dispatch", work));
        let dispatch = format!("fn=dispatch\n{}{}", calls("same", 100), calls("work", work));
        format!("events: Ir\n{main}{callers}{dispatch}fn=same\n1 100\nfn=work\n1 {work}\n")
    };
    let drawn = draw(&pair(run(100), run(300)), in_view("flame"), (1200, 200));
    let elements: Vec<_> = drawn.lines().collect();
    let fills = |label: &str| -> Vec<_> {
        let boxes = elements.windows(2).filter(|pair| pair[1].contains(label));
        boxes.map(|pair| &pair[0].split_once("fill=").unwrap().1[..9]).collect()
    };
    assert_eq!(fills(">≈ same<"), [fills(">a<")[0]; 2]);
    assert_eq!(fills(">≈ work<"), [fills(">b<")[0]; 2]);
    assert_ne!(fills(">a<"), fills(">b<"));
}

#[test]
fn times_are_brought_to_the_finer_unit() {
    let run =
        |unit, time| format!("event: sysTime : sysTime (elapsed {unit})\nevents: sysTime\nfn=f\n1 {time}\n");
    let session = pair(run("ms", 2), run("us", 2500));
    assert_eq!(lines(&session, table("costs")), ["f | 2.00 ms | 2.50 ms | +500 µs | +25.0%"]);
    for (limit, passes) in [("0.5ms", true), ("499999ns", false)] {
        let request = BudgetRequest { limit: limit.into(), ..BudgetRequest::default() };
        assert_eq!(session.budget(&request).unwrap().verdict.passes, passes, "{limit}");
    }
}

#[test]
fn sites_are_compared_at_their_largest_and_before_the_teardown() {
    let session = pair(heap(100), heap(300));
    let expected = [
        "f | 100 B | 300 B | +200 B | +200.0% | 100 B | 300 B | +200 B | +200 B",
        "g | 10 B | 10 B | 0 B | 0% | 0 B | 0 B | 0 B | 0 B",
    ];
    assert_eq!(lines(&session, table("sites")), expected);
    assert_holds(&draw(&session, in_view("heap"), (600, 300)), &["before: 100 B", "after: 300 B"]);
    let session = pair(heap(100).replace("time_unit: ms", "time_unit: i"), heap(300));
    assert_holds(&draw(&session, in_view("heap"), (600, 300)), &["clocks differ"]);
}

#[test]
fn histograms_are_matched_by_key() {
    let before = histogram("close", &[(1, 1), (2, 0)]) + &histogram("read", &[(1, 0), (2, 9), (4, 0)]);
    let session = pair(before, histogram("read", &[(4, 0), (8, 12), (16, 0)]));
    let rows = lines(&session, table("histograms"));
    assert!(
        rows[0].starts_with("read | 9 | 12 | +3 | +33.3% | 2–3 → 8–15")
            && rows[1].starts_with("close | 1 | 0 | -1 | gone"),
        "{rows:?}"
    );
    assert_holds(&draw(&session, in_view("histogram"), (600, 300)), &["Count 9 → 12"]);
}

#[test]
fn without_a_baseline_two_sections_are_compared() {
    let text = "@first[read]: 5\n@first[open]: 1\n\n@second[read]: 9\n@second[close]: 2\n";
    let session = Session::new(load(text.as_bytes()).unwrap());
    let mut spec = table("costs");
    (spec.state.section, spec.state.against) = (Some(1), Some(0));
    assert_eq!(
        lines(&session, spec),
        ["read | 5 | 9 | +4 | +80.0%", "close | 0 | 2 | +2 | new", "open | 1 | 0 | -1 | gone"]
    );
}

#[test]
fn more_calls_are_traced_to_the_function_that_makes_them() {
    let run = |calls: i64| {
        let cost = calls * 10;
        format!(
            "events: Ir\nfn=main\n1 1\ncfn=find\ncalls=2 1\n1 {}\nfn=find\n1 4\ncfn=hash\ncalls={calls} 1\n1 {cost}\nfn=hash\n1 {cost}\n",
            cost + 4
        )
    };
    let found = views::section(&pair(run(10), run(90)), &ViewState::default()).unwrap();
    assert_holds(&found.findings.as_ref().unwrap()[0].text, &["find", "+800, +769%", "hash", "10 to 90"]);
}

#[test]
fn extreme_values_and_sizes_still_draw() {
    let counts = |count| histogram("k", &[(-4, count), (2, i64::MAX), (4, 0)]);
    let stacks = |count| format!("a;b {count}\na;c 1\n");
    let cases = [
        (massif(&[(0, 0, "empty")]), heap(i64::MAX), "heap"),
        (counts(-i64::MAX), counts(i64::MAX), "histogram"),
        (stacks(0), stacks(i64::MAX), "flame"),
        (stacks(i64::MAX), stacks(0), "top"),
    ];
    for (before, after, kind) in cases {
        let session = pair(before, after);
        assert_eq!(views::section(&session, &ViewState::default()).unwrap().facts[2].label, "Change");
        for size in [(1, 1), (30, 500), (500, 30), (4000, 2000)] {
            assert!(draw(&session, in_view(kind), size).ends_with("</svg>\n"));
        }
    }
}
