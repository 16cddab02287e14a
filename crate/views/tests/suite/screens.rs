//! Lays out every view of every fixture, and works its controls as the page does.

use testing::{fixture, fixtures};
use views::{
    Act, Control, Input, PageRequest, Screen, Session, ViewState, act, apply_flags, screen, section,
};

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
    assert_eq!(seen.len(), 13, "{seen:?}");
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
    let zoomed = ViewState { span: Some((0.1, 0.2)), ..ViewState::default() };
    let effect = field(&screen(&trace, &zoomed).unwrap(), LABEL).unwrap();
    for (text, time) in [("1.1 us", 1100.0), ("10,000", 10_000.0), ("2s", 2e9)] {
        let state = give(&trace, &zoomed, effect, text).unwrap();
        assert_eq!((state.shortest, state.span), (Some(time), None));
    }
    for text in ["1,5ms", ".5", "5.", "1e3", "3 min", "-1"] {
        assert!(give(&trace, &zoomed, effect, text).unwrap_err().message.contains("such as"), "{text}");
    }

    let flags = [("min-duration".to_owned(), "10us".to_owned())];
    let state = apply_flags(&trace, &ViewState::default(), &flags).unwrap();
    let chips = screen(&trace, &state).unwrap().chips;
    assert_eq!(chips[0].text, "Calls of at least 10,000 ns");
    assert_eq!(give(&trace, &state, chips[0].effect, "").unwrap().shortest, None);

    let elsewhere = screen(&heap, &state).unwrap();
    assert_eq!(
        (field(&elsewhere, LABEL), elsewhere.chips.len(), elsewhere.scope.filter.shortest),
        (None, 0, None)
    );
    let refusal = apply_flags(&heap, &ViewState::default(), &flags).unwrap_err().message;
    assert_eq!(refusal, "--min-duration needs a profile with traced calls.");
}
