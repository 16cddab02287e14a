//! The screen, the command, the API and an export differ in form only.

use model::{Code, Result};
use query::{Action, Rule, Target};
use report::writer::TextFormat;
use serde_json::Value;
use views::command::{Command, FlagRequest, Output, PrintRequest, apply_flags, print};
use views::{DrawRequest, Drawings, PageRequest, RowsRequest, Session, ViewState, screen};

use crate::compare::pair;
use crate::compare::properties::Random;
use crate::{in_view, open};

type Flags<'a> = &'a [(&'a str, &'a str)];

fn given(flags: Flags) -> Vec<(String, String)> {
    flags.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

fn printed(session: &Session, command: Command, flags: Flags, format: TextFormat) -> Result<String> {
    let request =
        PrintRequest { command, flags: given(flags), format, limit: Some(u32::MAX), ..Default::default() };
    Ok(print(session, &request)?.text)
}

fn names_in(json: &str) -> Vec<String> {
    let value: Value = serde_json::from_str(json).unwrap();
    value["rows"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect()
}

/// Each name is in a line of its own, in this order.
#[track_caller]
fn assert_in_order<'a>(text: &str, names: impl IntoIterator<Item = &'a String>) {
    let mut lines = text.lines();
    for name in names {
        assert!(lines.any(|line| line.contains(name)), "{name} is out of order in\n{text}");
    }
}

fn svg(session: &Session, state: ViewState, panel: &str) -> String {
    let request = DrawRequest { state, panel: panel.into(), width: 1600, height: 600, ..Default::default() };
    Drawings::default().svg(session, request).unwrap()
}

fn assert_one_ranking(session: &Session, command: Command, flags: Flags) {
    let request = FlagRequest { flags: given(flags), output: Output::Table, ..Default::default() };
    let applied = apply_flags(session, &request).unwrap();
    let table = |format| PageRequest {
        state: applied.state.clone(),
        panel: applied.panel.clone(),
        format,
        ..Default::default()
    };
    let rows = views::page(session, &table(None)).unwrap().page.rows;
    let ranked = names_in(&views::export(session, &table(Some(TextFormat::Json))).unwrap());
    assert_eq!(ranked.len(), rows.len());
    // The screen leaves out a Rust name's hash.
    assert!(
        ranked.iter().zip(&rows).all(|(name, row)| name.starts_with(&row.label.name) || name.contains("_Z")),
        "{ranked:?}"
    );
    // A table sums the rows that did not change. Programs get each.
    let is_sum = |name: &String| name.ends_with(" unchanged)");
    let all = names_in(&printed(session, command, flags, TextFormat::Json).unwrap());
    let mut rest = all.iter();
    assert!(ranked.iter().all(|name| is_sum(name) || rest.any(|it| it == name)), "{flags:?}");
    assert!(ranked.iter().any(is_sum) || ranked == all, "{flags:?}");
    let ranked = all;
    assert_in_order(
        &printed(session, command, flags, TextFormat::Text).unwrap(),
        rows.iter().map(|row| &row.label.short),
    );
    if applied.state.sort.is_some() || applied.state.quantity.is_some() {
        return;
    }
    let (scope, by) = (screen(session, &applied.state).unwrap().scope, applied.state.by);
    let scope = query::Scope { snapshot: None, ..scope };
    let api: Vec<_> = if command == Command::Diff {
        let compared = session.compare(&RowsRequest { scope, by, ..Default::default() }).unwrap();
        compared.rows.into_iter().map(|row| row.name).collect()
    } else {
        let top = session.top(&RowsRequest { scope, by, ..Default::default() }).unwrap();
        top.rows.into_iter().map(|row| row.name).collect()
    };
    assert_eq!(ranked, api, "{flags:?}");
}

#[test]
fn every_way_out_ranks_the_same_rows() {
    let choices: [Flags; 5] = [
        &[],
        &[("sort", "inclusive")],
        &[("sort", "name")],
        &[("fold-libraries", "")],
        &[("collapse-recursion", "")],
    ];
    for seed in 0..400 {
        let mut random = Random(seed);
        let [before, after] = [(); 2].map(|()| random.profile(seed % 2 == 0).0);
        let flags = choices[seed as usize % choices.len()];
        assert_one_ranking(&open(&after), Command::Top, flags);
        assert_one_ranking(&pair(before, after), Command::Diff, flags);
    }
    for (_, bytes) in testing::fixtures() {
        assert_one_ranking(&Session::new(formats::load(&bytes).unwrap()), Command::Top, &[]);
    }
}

const THREE: &str = "main;alpha 1\nmain;beta 30\nmain;alpha;gamma 200\n";

#[test]
fn the_picture_of_top_is_sorted_and_searched_as_its_table() {
    let session = open(THREE);
    let by_name = ViewState { sort: Some("name".into()), ascending: Some(true), ..in_view("top") };
    let names = [">alpha<", ">beta<", ">gamma<"].map(str::to_owned);
    assert_in_order(&svg(&session, by_name, "top"), &names);
    let searched = svg(&session, ViewState { search: Some("bet".into()), ..in_view("top") }, "top");
    assert_eq!(names.map(|name| searched.contains(&name)), [false, true, false]);
}

#[test]
fn a_picture_says_what_it_leaves_out() {
    let deep: String = (0..1000).map(|level| format!("f{level};")).collect();
    let picture = svg(&open(&format!("{deep}leaf 1\n")), in_view("flame"), "flame");
    assert!(picture.contains("more levels."), "{}", &picture[picture.len() - 400..]);
}

#[test]
fn a_view_without_a_chart_is_drawn_as_its_table() {
    let session = Session::new(formats::load(&testing::fixture("examples/massif.out")).unwrap());
    let request =
        FlagRequest { flags: given(&[("view", "sites")]), output: Output::First, ..Default::default() };
    let applied = apply_flags(&session, &request).unwrap();
    let first = printed(&session, Command::Top, &[("view", "sites")], TextFormat::Json).unwrap();
    let (picture, name) = (svg(&session, applied.state, &applied.panel), &names_in(&first)[0]);
    assert!(
        picture.contains("Sites over the whole run") && picture.contains(name.split('(').next().unwrap()),
        "{picture}"
    );
}

#[test]
fn a_flag_that_would_change_nothing_is_refused() {
    let session = open(THREE);
    for flags in [
        [("view", "tree"), ("by", "module")],
        [("view", "top"), ("function", "beta")],
        [("view", "top"), ("sort", "size")],
    ] {
        let refusal = printed(&session, Command::Top, &flags, TextFormat::Text).unwrap_err();
        assert!(
            refusal.code == Code::BadOption && refusal.message.starts_with(&format!("--{}", flags[1].0)),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_chip_says_that_its_rule_matches_nothing_in_this_section() {
    let session = open("reads:\n\n  app`read\n  5\n\nwrites:\n\n  app`write\n  7\n\n");
    let rule = Rule { action: Action::Focus, target: Target::Function, text: "read".into(), file: None };
    let chip = |section| {
        let state =
            ViewState { section: Some(section), rules: Some(vec![rule.clone()]), ..Default::default() };
        screen(&session, &state).unwrap().chips.remove(0).text
    };
    assert_eq!([chip(0), chip(1)], ["Focus on read", "Focus on read (matches nothing)"]);
}

#[test]
fn the_lines_of_a_function_leave_out_those_of_others() {
    let session = open("events: Ir\nfl=a.c\nfn=work\n3 70\n4 20\nfn=idle\n9 10\n");
    let json = printed(&session, Command::Top, &[("view", "lines"), ("function", "work")], TextFormat::Json);
    assert_eq!(names_in(&json.unwrap()), ["a.c:3", "a.c:4", "(other: the rest of the profile)"]);
}

#[test]
fn a_cropped_call_graph_keeps_its_centre() {
    let session = open("a;b;c;d;e;f;g;hot 9\n");
    let request = DrawRequest {
        state: in_view("graph"),
        panel: "graph".into(),
        width: 720,
        height: 320,
        is_cropped: Some(true),
        ..Default::default()
    };
    let picture = Drawings::default().svg(&session, request).unwrap();
    assert_eq!(
        [">hot<", ">g<", ">a<", "levels."].map(|text| picture.contains(text)),
        [true, true, false, true]
    );
}
