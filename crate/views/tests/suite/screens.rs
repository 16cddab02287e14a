//! Lays out every view of every fixture, and works its controls as the page does.

use testing::{fixture, fixtures};
use views::command::{FlagRequest, apply_flags};
use views::{Act, Control, Input, PageRequest, Screen, Session, ViewState, act, screen, section};

use crate::in_view;

fn open(name: &str) -> Session {
    Session::new(formats::load(&fixture(name)).unwrap())
}

fn give(session: &Session, state: &ViewState, effect: u32, value: &str) -> model::Result<ViewState> {
    Ok(act(session, Act { state: state.clone(), effect, input: Input::Value(value.into()) })?.state)
}

fn field(screen: &Screen, wanted: &str) -> Option<u32> {
    screen.filter_menu.iter().find_map(|control| match control {
        Control::Field { label, effect, .. } if *label == wanted => Some(*effect),
        _ => None,
    })
}

#[test]
fn every_offered_view_has_a_table_and_all_its_panels_answer() {
    let mut seen = std::collections::BTreeSet::new();
    for (name, bytes) in fixtures() {
        let session = Session::new(formats::load(&bytes).unwrap());
        let in_section = |index| ViewState { section: Some(index), ..ViewState::default() };
        let offered = |index| section(&session, &in_section(index)).unwrap().views.clone();
        let sections = 0..session.document.sections.len() as u32;
        for (index, view) in sections.flat_map(|index| std::iter::repeat(index).zip(offered(index))) {
            let state = ViewState { section: Some(index), ..in_view(&view.value) };
            let screen = screen(&session, &state).unwrap();
            assert_eq!(screen.view, view.value);
            assert!(screen.panels.iter().any(|panel| panel.table.is_some()), "{name}: {}", view.value);
            for panel in screen.panels.into_iter().chain(screen.time_strip) {
                let (state, id) = (state.clone(), panel.id);
                let answer = if panel.table.is_some() {
                    views::page(
                        &session,
                        &PageRequest { state, panel: id.clone(), limit: Some(5), ..Default::default() },
                    )
                    .err()
                } else {
                    let request = views::DrawRequest {
                        state,
                        panel: id.clone(),
                        width: 500,
                        height: 300,
                        ..Default::default()
                    };
                    views::Drawings::default().svg(&session, request).err()
                };
                assert_eq!(answer, None, "{name}: {id}");
            }
            seen.insert(view.value.clone());
        }
    }
    assert_eq!(seen.len(), 14, "{seen:?}");
}

#[test]
fn a_key_changes_with_what_its_panel_shows_and_nothing_else() {
    let session = open("examples/massif.out");
    let keys = |state| {
        screen(&session, &state).unwrap().panels.into_iter().map(|panel| panel.key).collect::<Vec<_>>()
    };
    let (plain, zoomed) =
        (keys(ViewState::default()), keys(ViewState { zoom: Some((0.0, 9.0)), ..ViewState::default() }));
    assert_eq!([plain[0] == zoomed[0], plain[1] == zoomed[1]], [false, true]);
}

#[test]
fn a_filter_has_a_field_a_chip_and_a_flag_only_where_it_applies() {
    const LABEL: &str = "Ignore calls shorter than";
    let (trace, heap) = (open("threads/threads.json"), open("examples/massif.out"));
    let plain = ViewState::default();
    let effect = field(&screen(&trace, &plain).unwrap(), LABEL).unwrap();
    for (text, time) in [("1.1 us", 1100.0), ("10,000", 10_000.0), ("2s", 2e9)] {
        let state = give(&trace, &plain, effect, text).unwrap();
        assert_eq!(state.shortest, Some(time));
    }
    for text in ["1,5ms", ".5", "5.", "1e3", "3 min", "-1"] {
        assert!(give(&trace, &plain, effect, text).unwrap_err().message.contains("such as"), "{text}");
    }

    let flags = FlagRequest { flags: vec![("min-duration".into(), "10us".into())], ..Default::default() };
    let state = apply_flags(&trace, &flags).unwrap().state;
    let chips = screen(&trace, &state).unwrap().chips;
    assert_eq!(chips[0].text, "Calls of at least 10,000 ns");
    assert_eq!(give(&trace, &state, chips[0].effect, "").unwrap().shortest, None);

    let elsewhere = screen(&heap, &state).unwrap();
    assert_eq!(
        (field(&elsewhere, LABEL), elsewhere.chips.len(), elsewhere.scope.filter.shortest),
        (None, 0, None)
    );
    let refusal = apply_flags(&heap, &flags).unwrap_err().message;
    assert_eq!(refusal, "--min-duration needs a profile with traced calls.");
}

/// The title, and each row's name.
fn table_of(session: &Session, state: &ViewState, panel: &str) -> (String, Vec<String>) {
    let request = PageRequest { state: state.clone(), panel: format!("{panel}-table"), ..Default::default() };
    let page = views::page(session, &request).unwrap().page;
    (page.title, page.rows.into_iter().map(|row| row.label.name).collect())
}

#[test]
fn a_view_of_one_site_moves_to_a_snapshot_that_has_it() {
    let session = open("examples/massif-default.out");
    let selected = Some(report::FunctionKey { name: "export_report(int)".into(), ..Default::default() });
    let state = ViewState { selected, snapshot: Some(50), ..in_view("callers") };
    assert_eq!(screen(&session, &state).unwrap().scope.snapshot, Some(34));
    assert_eq!(table_of(&session, &state, "callers").0, "Who calls export_report(int)");
}

#[test]
fn a_stale_peak_gives_way_to_the_largest_detailed_snapshot() {
    let snapshot = |number: usize, bytes: i64, tree: &str, name: &str| {
        format!(
            "snapshot={number}\ntime={number}\nmem_heap_B={bytes}\nmem_heap_extra_B=0\nmem_stacks_B=0\n\
             heap_tree={tree}\nn1: {bytes} (heap allocation functions)\n n0: {bytes} 0x1: {name} (a.c:1)\n"
        )
    };
    let text = format!(
        "desc: (none)\ncmd: a\ntime_unit: i\n{}{}",
        snapshot(0, 10, "peak", "early"),
        snapshot(1, 900, "detailed", "leak")
    );
    let session = Session::new(formats::load(text.as_bytes()).unwrap());
    assert_eq!(table_of(&session, &in_view("top"), "costs").1, ["leak"]);
    assert_eq!(section(&session, &in_view("top")).unwrap().facts[0].value, "900 B");
    assert_eq!(session.top(&Default::default()).unwrap().rows[0].name, "leak");
}

#[test]
fn blocks_keep_their_ranking_when_sorted_and_follow_the_metric() {
    let text = r#"{"dhatFileVersion":2,"mode":"heap","verb":"Allocated","bklt":true,"bkacc":false,"tu":"instrs",
        "Mtu":"Minstr","tuth":500,"cmd":"a","pid":1,"te":9000,"tg":5,"pps":[
        {"tb":9000,"tbk":1,"tl":900,"mb":9000,"mbk":1,"gb":9000,"gbk":1,"eb":0,"ebk":0,"fs":[1]},
        {"tb":400,"tbk":4,"tl":9000,"mb":400,"mbk":4,"gb":400,"gbk":4,"eb":400,"ebk":4,"fs":[2]}],
        "ftbl":["[root]","0x1: load (a.c:1)","0x2: leak (a.c:2)"]}"#;
    let session = Session::new(formats::load(text.as_bytes()).unwrap());
    let leaks = ["leak", "(other: not in this ranking)"];
    let sorted = ViewState {
        ranking: Some("exit".into()),
        sort: Some("total_bytes".into()),
        row: Some(7),
        ..in_view("blocks")
    };
    assert_eq!(table_of(&session, &sorted, "blocks").1, leaks);
    assert!(!crate::draw(&session, sorted, (400, 200)).1.drawn.description.contains("no row"));
    let by_metric = ViewState { metric: Some("end_bytes".into()), ..in_view("blocks") };
    assert_eq!(table_of(&session, &by_metric, "blocks").1, leaks);
}
