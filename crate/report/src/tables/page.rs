//! Sorts and searches a table, and formats the few rows that are on screen.

use model::{Symbols, order, sum};
use query::{Search, Subject};
use serde::Serialize;

use super::{Branch, Cells, CodeLine, Column, RowName, Table};
use crate::{Label, text};

/// How wide a sparkline is drawn.
const SPARK_CHARACTERS: usize = 11;
/// A line is marked as hot if the hottest has less than this many times its cost.
const MARKED_HEAT: f32 = 20.0;
const MOST_MARKS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, ts_rs::TS)]
pub struct Arrangement {
    /// A column's id, or "name". Anything else keeps the natural order.
    pub sort: String,
    pub ascending: bool,
    /// Keeps the rows whose name, file or module contains this text, in any case.
    pub search: String,
}

/// The rows to show, in order, and the arrangement that gave them.
pub struct Arranged {
    pub arrangement: Arrangement,
    pub rows: Vec<u32>,
}

/// The rows to show, in order.
pub fn arrange(table: &Table, symbols: &Symbols, arrangement: &Arrangement) -> Vec<u32> {
    let mut shown: Vec<u32> = (0..table.rows.len() as u32).collect();
    if table.is_fixed {
        return shown;
    }
    if let Some(search) = Search::new(&arrangement.search) {
        let is_in_words = |row: u32| {
            table.columns.iter().any(|column| match &column.cells {
                Cells::Texts(texts) => column.is_words && search.matches_text(&texts[row as usize].0),
                _ => false,
            })
        };
        shown.retain(|&row| match &table.rows[row as usize] {
            _ if is_in_words(row) => true,
            RowName::Subject(Subject::Function(function)) => search.matches(*function, symbols),
            RowName::Inlined(frame) if search.matches_text(symbols.text(frame.file)) => true,
            RowName::Place(frame) if search.matches(frame.function, symbols) => true,
            name => search.matches_text(&name.text(symbols)),
        });
    }
    let directed =
        |ordering: std::cmp::Ordering| if arrangement.ascending { ordering } else { ordering.reverse() };
    if let Some(column) = table.column(&arrangement.sort) {
        // A row of plain text sums up the rest, and has no rank.
        let is_rest =
            |row: usize| matches!(&table.rows[row], RowName::Text(text) if text.starts_with("(other: "));
        order::sort_indices(&mut shown, &mut |a, b| {
            is_rest(a).cmp(&is_rest(b)).then(directed(column.compare(a, b)))
        });
    } else if arrangement.sort == "name" {
        order::sort_indices(&mut shown, &mut |a, b| {
            directed(match (&table.rows[a], &table.rows[b]) {
                (RowName::Subject(a), RowName::Subject(b)) => a.compare(*b, symbols),
                (RowName::Place(a), RowName::Place(b)) => {
                    Subject::Line(a.file, a.line).compare(Subject::Line(b.file, b.line), symbols)
                }
                (a, b) => a.text(symbols).cmp(&b.text(symbols)),
            })
        });
    }
    shown
}

#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub title: String,
    pub caption: String,
    pub name_title: &'static str,
    /// The room that the first rows' names need, so that the figures can stand beside them.
    pub name_characters: u32,
    pub columns: Vec<ColumnHead>,
    pub is_tree: bool,
    /// It cannot be sorted or searched.
    pub is_fixed: bool,
    /// The row to scroll to.
    pub focus: Option<u32>,
    /// How many rows the search leaves.
    pub count: u32,
    /// "12 of 340 rows, with 8.2% of the total".
    pub count_text: String,
    pub offset: u32,
    pub rows: Vec<PageRow>,
    pub listing: Option<ListingOutline>,
}

/// What a page of source or instructions shows of all the others.
#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct ListingOutline {
    /// The characters of the widest gutter, and of the longest line.
    pub gutter: u32,
    pub longest: u32,
    /// The hot rows in order, each with its heat.
    pub marks: Vec<(u32, f32)>,
    /// It has addresses without their instructions.
    pub lacks_code: bool,
}

#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnHead {
    pub id: &'static str,
    pub title: String,
    pub help: String,
    pub has_share: bool,
    pub is_words: bool,
    /// The length of its longest value, so that the layout stays fixed while scrolling.
    pub characters: u32,
    pub brief_characters: u32,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct PageRow {
    /// Its place in the table's natural order.
    pub index: u32,
    pub label: Label,
    pub branch: Option<Branch>,
    /// What picking it chooses, where its name does not tell.
    pub key: Option<String>,
    pub cells: Vec<Cell>,
    pub code: Option<CodeLine>,
}

#[derive(Debug, Default, Serialize, ts_rs::TS)]
pub struct Cell {
    pub text: String,
    /// Rounded, for a narrow column.
    pub brief: Option<String>,
    pub exact: String,
    pub share: Option<String>,
    /// The share from 0 to 1, for a bar.
    pub bar: f32,
    /// The heights of a sparkline's bars, from 0 to 100.
    pub spark: Option<Vec<u8>>,
}

/// `shown` comes from [`arrange`].
pub fn page(table: &Table, symbols: &Symbols, shown: &[u32], offset: usize, limit: usize) -> Page {
    let wholes: Vec<_> = table.columns.iter().map(Column::estimated_whole).collect();
    let cells = |row| table.columns.iter().zip(&wholes).map(move |(column, &whole)| cell(column, row, whole));
    let rows = shown.iter().skip(offset).take(limit).map(|&row| PageRow {
        index: row,
        label: table.rows[row as usize].label(symbols),
        branch: table.branches.get(row as usize).copied(),
        key: table.keys.get(row as usize).filter(|key| !key.is_empty()).cloned(),
        cells: cells(row as usize).collect(),
        code: table.rows[row as usize].code().cloned(),
    });
    Page {
        title: table.title.clone(),
        caption: table.caption.clone(),
        name_title: table.name_title,
        name_characters: name_characters(table, symbols, shown),
        columns: table.columns.iter().map(|column| head(column, table.rows.len())).collect(),
        is_tree: !table.branches.is_empty(),
        is_fixed: table.is_fixed,
        focus: table.focus.map(|row| row as u32),
        count: shown.len() as u32,
        count_text: count_text(table, shown),
        offset: offset as u32,
        rows: rows.collect(),
        listing: table.rows.first().and_then(RowName::code).map(|_| outline(table)),
    }
}

fn name_characters(table: &Table, symbols: &Symbols, shown: &[u32]) -> u32 {
    const MEASURED_ROWS: usize = 48;
    let length = |&row: &u32| {
        let Label { short, short_place, .. } = table.rows[row as usize].label(symbols);
        short.chars().count() + short_place.chars().count()
    };
    let indentation = table.branches.iter().map(|branch| 2 * branch.depth + 3).max().unwrap_or(0);
    shown.iter().take(MEASURED_ROWS).map(length).max().unwrap_or(0) as u32 + indentation
}

fn outline(table: &Table) -> ListingOutline {
    let lines = || (0..).zip(table.rows.iter().filter_map(RowName::code));
    let least = lines().map(|(_, line)| line.heat.abs()).fold(0.0, f32::max) / MARKED_HEAT;
    let hot = lines().filter(|(_, line)| line.heat.abs() > least).map(|(row, line)| (row, line.heat));
    let longest = lines().map(|(_, it)| it.lanes.chars().count() + it.text.len() + it.remark.len()).max();
    ListingOutline {
        gutter: lines().map(|(_, line)| line.gutter.len() as u32).max().unwrap_or(0),
        longest: longest.unwrap_or(0) as u32,
        lacks_code: lines().any(|(_, line)| line.gutter.starts_with("0x") && line.text.is_empty()),
        marks: hot.take(MOST_MARKS).collect(),
    }
}

fn head(column: &Column, rows: usize) -> ColumnHead {
    let length = |row| cell(column, row, 0.0).text.chars().count();
    // With units, a smaller value can be the longer one: "1,023 KiB" and "1 MiB".
    let longest = || (0..rows).max_by(|&a, &b| column.compare(a, b)).map_or(0, length).max(8);
    let characters = match &column.cells {
        Cells::Texts(texts) => texts.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(0),
        Cells::Amounts(amounts) if amounts.approximate.contains(&true) => longest() + "≈ ".chars().count(),
        Cells::Relatives(values) => {
            let largest = values.iter().filter_map(|value| value.percent()).fold(1.0, f64::max);
            text::grouped(largest as i64).len().max(4) + "+.0%".len()
        }
        Cells::Sparks(_) => SPARK_CHARACTERS,
        _ => longest(),
    };
    ColumnHead {
        id: column.id,
        title: column.title.clone(),
        help: column.help.clone(),
        has_share: column.estimated_whole() > 0.0
            || matches!(&column.cells, Cells::Amounts(amounts) if amounts.whole.is_some_and(|whole| whole != 0)),
        is_words: column.is_words,
        characters: characters as u32,
        brief_characters: match &column.cells {
            // A size or a time keeps its unit.
            Cells::Amounts(amounts) if !text::rounded(1_234_567, amounts.measure).contains(' ') => {
                5 + u32::from(amounts.is_signed) + 2 * u32::from(amounts.approximate.contains(&true))
            }
            _ => characters as u32,
        },
    }
}

/// `estimated_whole` is the column's.
pub fn cell(column: &Column, row: usize, estimated_whole: f64) -> Cell {
    let plain = |text| Cell { text, ..Cell::default() };
    let filled = match &column.cells {
        Cells::Texts(texts) => Some(plain(texts[row].0.clone())),
        Cells::Relatives(values) => Some(plain(text::relative_text(values[row]))),
        Cells::Sparks(sparks) => Some(Cell { spark: Some(sparks[row].0.clone()), ..Cell::default() }),
        Cells::Estimates(values) => {
            let bar = if estimated_whole > 0.0 { values[row] / estimated_whole } else { 0.0 };
            let share =
                text::percent((bar * 1e9).round() as i64, 1_000_000_000).filter(|_| estimated_whole > 0.0);
            let text = format!("≈ {}", text::compact(values[row], Default::default()));
            Some(Cell { share, bar: bar as f32, ..plain(text) })
        }
        Cells::Averages { values, measure } => values[row].map(|value| plain(text::average(value, *measure))),
        Cells::Amounts(amounts) => amounts.values[row].map(|value| {
            let (mark, remark) =
                if amounts.is_approximate(row) { ("≈ ", " (approximate)") } else { ("", "") };
            let whole = amounts.whole.unwrap_or(0);
            let sign = if amounts.is_signed && value > 0 { "+" } else { "" };
            Cell {
                text: format!("{mark}{sign}{}", text::readable(value, amounts.measure)),
                brief: Some(format!("{mark}{sign}{}", text::rounded(value, amounts.measure))),
                exact: text::exact(value, amounts.measure) + remark,
                share: text::percent(value, whole),
                bar: if whole == 0 { 0.0 } else { (value as f32 / whole as f32).abs().min(1.0) },
                spark: None,
            }
        }),
    };
    filled.unwrap_or_default()
}

fn count_text(table: &Table, shown: &[u32]) -> String {
    let all = text::counted(table.rows.len(), "row");
    if shown.len() == table.rows.len() {
        return all;
    }
    let share = table.columns.iter().find_map(|column| match &column.cells {
        Cells::Amounts(amounts) if amounts.is_additive => {
            let part = sum(shown.iter().filter_map(|&row| amounts.values[row as usize]));
            Some(format!(
                ", with {} of {}",
                text::percent(part, amounts.whole?)?,
                text::whole_name(amounts.basis)
            ))
        }
        _ => None,
    });
    format!("{} of {all}{}", text::grouped(shown.len() as i64), share.unwrap_or_default())
}
