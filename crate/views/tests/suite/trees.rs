//! The call tree finds what is selected or searched for.

use report::FunctionKey;
use views::{PageRequest, ViewState};

use crate::{in_view, open};

const STACKS: &str = "main;hot;work 90\nmain;cold;a;b;needle;below 6\nmain;colder;needle 3\nmain;idle 1\n";

fn rows(state: ViewState) -> (Vec<String>, Option<u32>) {
    let request = PageRequest { state, panel: "topDown-table".into(), ..PageRequest::default() };
    let page = views::page(&open(STACKS), &request).unwrap().page;
    (page.rows.into_iter().map(|row| row.label.short).collect(), page.focus)
}

#[test]
fn it_opens_to_the_costliest_place_of_the_selection() {
    assert_eq!(rows(in_view("tree")).0, ["main", "hot", "work", "cold", "colder", "idle"]);
    let selected = Some(FunctionKey { name: "needle".into(), ..FunctionKey::default() });
    let (names, focus) = rows(ViewState { selected, ..in_view("tree") });
    assert_eq!(names, ["main", "hot", "work", "cold", "a", "b", "needle", "colder", "idle"]);
    assert_eq!(focus, Some(6));
}

#[test]
fn a_search_keeps_the_paths_to_its_matches() {
    let search = |text: &str| rows(ViewState { search: Some(text.into()), ..in_view("tree") }).0;
    assert_eq!(search("NEED"), ["main", "cold", "a", "b", "needle", "colder", "needle"]);
    assert_eq!(search("absent"), [""; 0]);
}
