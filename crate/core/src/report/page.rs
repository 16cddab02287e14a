//! Sorts and searches a table, and formats the few rows that are on screen.

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::{Branch, Cells, Column, Label, RowName, Table};
use crate::model::Symbols;
use crate::query::{Subject, sum};
use crate::{order, text};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(default)]
pub struct Arrangement {
    /// A column's id, or "name". Anything else keeps the natural order.
    pub sort: String,
    pub ascending: bool,
    /// Keeps the rows whose name, file or module holds this text, in any case.
    pub search: String,
}

/// The rows to show, in order.
pub fn arrange(table: &Table, symbols: &Symbols, arrangement: &Arrangement) -> Vec<u32> {
    let mut shown: Vec<u32> = (0..table.rows.len() as u32).collect();
    if !table.branches.is_empty() {
        return shown;
    }
    let search = arrangement.search.trim().to_lowercase();
    if !search.is_empty() {
        let finder = Finder::new(&search);
        let mut lowered = Vec::new();
        shown.retain(|&row| {
            lower_searched_text(&table.rows[row as usize], symbols, &mut lowered);
            finder.find(&lowered).is_some()
        });
    }
    let directed =
        |ordering: std::cmp::Ordering| if arrangement.ascending { ordering } else { ordering.reverse() };
    if let Some(column) = table.column(&arrangement.sort) {
        order::sort_indices(&mut shown, &mut |a, b| directed(column.compare(a, b)));
    } else if arrangement.sort == "name" {
        order::sort_indices(&mut shown, &mut |a, b| {
            directed(match (&table.rows[a], &table.rows[b]) {
                (RowName::Subject(a), RowName::Subject(b)) => a.compare(*b, symbols),
                (a, b) => a.text(symbols).cmp(&b.text(symbols)),
            })
        });
    }
    shown
}

fn lower_searched_text(name: &RowName, symbols: &Symbols, lowered: &mut Vec<u8>) {
    lowered.clear();
    if let RowName::Subject(Subject::Function(id)) = name {
        let function = symbols.function(*id);
        for text in [function.name, function.file, function.module] {
            lowered.extend_from_slice(symbols.bytes(text));
            lowered.push(b'\n');
        }
    } else {
        lowered.extend_from_slice(name.text(symbols).as_bytes());
    }
    if lowered.is_ascii() {
        lowered.make_ascii_lowercase();
    } else {
        *lowered = String::from_utf8_lossy(lowered).to_lowercase().into_bytes();
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub caption: String,
    pub name_title: &'static str,
    pub columns: Vec<ColumnHead>,
    pub is_tree: bool,
    /// How many rows the search leaves.
    pub count: u32,
    /// "12 of 340 rows, with 8.2% of the total".
    pub count_text: String,
    pub offset: u32,
    pub rows: Vec<PageRow>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ColumnHead {
    pub id: &'static str,
    pub title: String,
    pub help: String,
    pub has_share: bool,
    /// The length of its longest value, so that the layout holds still while scrolling.
    pub characters: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct PageRow {
    /// Its place in the table's natural order.
    pub index: u32,
    pub label: Label,
    pub branch: Option<Branch>,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Cell {
    pub text: String,
    pub exact: String,
    pub share: Option<String>,
    /// The share from 0 to 1, for a bar.
    pub bar: f32,
}

/// `shown` comes from [`arrange`].
pub fn page(table: &Table, symbols: &Symbols, shown: &[u32], offset: usize, limit: usize) -> Page {
    let rows = shown.iter().skip(offset).take(limit).map(|&row| PageRow {
        index: row,
        label: table.rows[row as usize].label(symbols),
        branch: table.branches.get(row as usize).copied(),
        cells: table.columns.iter().map(|column| cell(column, row as usize)).collect(),
    });
    Page {
        caption: table.caption.clone(),
        name_title: table.name_title,
        columns: table.columns.iter().map(|column| head(column, table.rows.len())).collect(),
        is_tree: !table.branches.is_empty(),
        count: shown.len() as u32,
        count_text: count_text(table, shown),
        offset: offset as u32,
        rows: rows.collect(),
    }
}

fn head(column: &Column, rows: usize) -> ColumnHead {
    let length = |row| cell(column, row).text.chars().count();
    // With units, a smaller value can be the longer one: "1,023 KiB" and "1 MiB".
    let longest = || (0..rows).max_by(|&a, &b| column.compare(a, b)).map_or(0, length).max(8);
    let characters = match &column.cells {
        Cells::Texts(texts) => texts.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(0),
        Cells::Amounts(amounts) if amounts.approximate.contains(&true) => longest() + "≈ ".chars().count(),
        _ => longest(),
    };
    ColumnHead {
        id: column.id,
        title: column.title.clone(),
        help: column.help.clone(),
        has_share: matches!(&column.cells, Cells::Amounts(amounts) if amounts.whole.is_some_and(|whole| whole != 0)),
        characters: characters as u32,
    }
}

pub(super) fn cell(column: &Column, row: usize) -> Cell {
    let plain = |text| Cell { text, ..Cell::default() };
    let filled = match &column.cells {
        Cells::Texts(texts) => Some(plain(texts[row].0.clone())),
        Cells::Averages { values, measure } => values[row].map(|value| plain(text::average(value, *measure))),
        Cells::Amounts(amounts) => amounts.values[row].map(|value| {
            let (mark, remark) =
                if amounts.is_approximate(row) { ("≈ ", " (approximate)") } else { ("", "") };
            let whole = amounts.whole.unwrap_or(0);
            Cell {
                text: format!("{mark}{}", text::readable(value, amounts.measure)),
                exact: text::exact(value, amounts.measure) + remark,
                share: text::percent(value, whole),
                bar: if whole == 0 { 0.0 } else { (value as f32 / whole as f32).abs().min(1.0) },
            }
        }),
    };
    filled.unwrap_or_else(|| plain("–".to_owned()))
}

fn count_text(table: &Table, shown: &[u32]) -> String {
    let all = format!(
        "{} row{}",
        text::grouped(table.rows.len() as i64),
        if table.rows.len() == 1 { "" } else { "s" }
    );
    if shown.len() == table.rows.len() {
        return all;
    }
    let share = table.columns.iter().find_map(|column| match &column.cells {
        Cells::Amounts(amounts) if amounts.is_additive => {
            text::percent(sum(shown.iter().filter_map(|&row| amounts.values[row as usize])), amounts.whole?)
        }
        _ => None,
    });
    let share = share.map(|share| format!(", with {share} of the total")).unwrap_or_default();
    format!("{} of {all}{share}", text::grouped(shown.len() as i64))
}
