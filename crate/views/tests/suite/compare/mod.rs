//! Compares profiles through the session, as the boundary does.

mod bounds;
mod budgets;
mod fixtures;
mod matching;
mod panels;
pub mod properties;
mod scaling;
mod trends;

use formats::load;
use model::transfer;
use report::api::{Compared, ComparedRow};
use report::findings::Finding;
use testing::fixture;
use views::{PageRequest, RowsRequest, Session};

pub fn pair(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Session {
    let mut session = Session::new(load(after.as_ref()).unwrap());
    session.set_baseline(Some(transfer::restore(&transfer::save(&load(before.as_ref()).unwrap())).unwrap()));
    session
}

fn compare(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Compared {
    pair(before, after).compare(&RowsRequest::default()).unwrap()
}

fn findings_of(session: &Session, RowsRequest { scope, against, .. }: &RowsRequest) -> Vec<Finding> {
    views::pair_overview(session, scope, *against).unwrap().findings.unwrap()
}

#[track_caller]
fn row<'a>(compared: &'a Compared, name: &str) -> &'a ComparedRow {
    let found = compared.rows.iter().find(|row| row.name.split('(').next() == Some(name));
    found.unwrap_or_else(|| panic!("no row {name}"))
}

/// Each row's name and self costs, in order.
fn figures(compared: &Compared) -> Vec<(&str, i64, i64)> {
    compared.rows.iter().map(|row| (row.name.as_str(), row.before.value, row.after.value)).collect()
}

/// The table of this name, in the view that has it.
fn table(name: &str) -> PageRequest {
    let view = match name {
        "costs" => "top",
        "callees" => "callers",
        "histograms" => "histogram",
        name => name,
    };
    PageRequest { state: crate::in_view(view), panel: format!("{name}-table"), ..PageRequest::default() }
}

/// Each row's name and cells, with bars between them.
fn lines(session: &Session, table: PageRequest) -> Vec<String> {
    let rows = views::page(session, &table).unwrap().page.rows.into_iter();
    rows.map(|row| row.cells.iter().fold(row.label.short, |line, cell| line + " | " + &cell.text)).collect()
}

/// Each snapshot is a time, a heap size and what follows `heap_tree=`.
fn massif(snapshots: &[(i64, i64, &str)]) -> String {
    let mut text = "desc: (none)\ncmd: a\ntime_unit: ms\n".to_owned();
    for (number, (time, heap, tree)) in snapshots.iter().enumerate() {
        text += &format!("snapshot={number}\ntime={time}\nmem_heap_B={heap}\n");
        text += &format!("mem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={tree}\n");
    }
    text
}
