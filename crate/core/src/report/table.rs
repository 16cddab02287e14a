//! The one table type behind every list on the page, the top-N chart and the exports.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde::Serialize;

use super::Label;
use crate::model::{Measure, Symbols};
use crate::query::Subject;

/// Every column has one cell for each of `rows`, which are in the table's natural order.
#[derive(Debug, Default)]
pub struct Table {
    /// Says what the shares are shares of.
    pub caption: String,
    /// The heading over the names.
    pub name_title: &'static str,
    pub rows: Vec<RowName>,
    pub columns: Vec<Column>,
    /// One for each row of a tree, else empty. A tree cannot be sorted or searched.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RowName {
    Subject(Subject),
    Text(Box<str>),
}

impl RowName {
    pub fn text<'a>(&'a self, symbols: &'a Symbols) -> Cow<'a, str> {
        match self {
            Self::Subject(subject) => subject.name(symbols),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }

    pub fn label(&self, symbols: &Symbols) -> Label {
        match self {
            Self::Subject(subject) => Label::of(*subject, symbols),
            Self::Text(text) => Label::plain(text),
        }
    }

    pub fn subject(&self) -> Option<Subject> {
        match self {
            Self::Subject(subject) => Some(*subject),
            Self::Text(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Branch {
    pub depth: u32,
    /// The same for the same path in every snapshot and metric.
    pub key: u32,
    /// `None` for a leaf.
    pub open: Option<bool>,
}

#[derive(Debug)]
pub struct Column {
    /// Names the column in links and exports.
    pub id: &'static str,
    pub title: String,
    pub help: String,
    pub cells: Cells,
}

#[derive(Debug)]
pub enum Cells {
    Amounts(Amounts),
    Averages {
        values: Vec<Option<f64>>,
        measure: Measure,
    },
    /// Each with the number that it sorts by.
    Texts(Vec<(String, i64)>),
}

#[derive(Debug, Default)]
pub struct Amounts {
    pub values: Vec<Option<i64>>,
    pub measure: Measure,
    /// Set to show each value's share.
    pub whole: Option<i64>,
    /// The values do not overlap, so the rows that are left out can be summed as "other".
    pub is_additive: bool,
    /// Empty if every value is exact.
    pub approximate: Vec<bool>,
}

impl Amounts {
    pub fn new(values: impl Iterator<Item = Option<i64>>, measure: Measure, whole: Option<i64>) -> Self {
        Self { values: values.collect(), measure, whole, ..Self::default() }
    }

    pub fn is_approximate(&self, row: usize) -> bool {
        self.approximate.get(row).copied().unwrap_or(false)
    }
}

impl Column {
    pub fn new(id: &'static str, title: impl Into<String>, help: impl Into<String>, cells: Cells) -> Self {
        Self { id, title: title.into(), help: help.into(), cells }
    }

    /// Smallest magnitude first, after the empty cells.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        match &self.cells {
            Cells::Amounts(Amounts { values, .. }) => {
                values[a].map(i64::unsigned_abs).cmp(&values[b].map(i64::unsigned_abs))
            }
            Cells::Averages { values, .. } => {
                values[a].map_or(-1.0, f64::abs).total_cmp(&values[b].map_or(-1.0, f64::abs))
            }
            Cells::Texts(texts) => texts[a].1.cmp(&texts[b].1),
        }
    }
}

impl Table {
    pub fn column(&self, id: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == id)
    }
}
