//! Writes a report for a terminal, for Markdown or for programs. Whatever a name contains, it stays text in each.

mod data;
mod escape;
mod folded;
mod markdown;
mod terminal;

pub use data::{TableData, json};
pub use folded::folded;
use model::Symbols;
use serde::Deserialize;
pub use terminal::grid;

use crate::Table;
use crate::budget::Verdict;
use crate::findings::Finding;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum TextFormat {
    #[default]
    Text,
    Markdown,
    Csv,
    Json,
}

/// What is absent or empty is left out.
#[derive(Default)]
pub struct Report<'a> {
    pub title: String,
    /// Labels and values.
    pub facts: Vec<(String, String)>,
    pub findings: &'a [Finding],
    pub tables: Vec<Listed<'a>>,
    pub verdicts: Vec<&'a Verdict>,
    pub sections: Vec<Report<'a>>,
}

/// The first rows of a table, in the order that they are shown in.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub table: &'a Table,
    pub symbols: &'a Symbols,
    pub shown: &'a [u32],
    pub limit: usize,
}

impl Listed<'_> {
    pub fn rows(&self) -> &[u32] {
        &self.shown[..self.shown.len().min(self.limit)]
    }
}

impl Report<'_> {
    /// CSV and JSON have the tables alone. The results of the API are written by [`json`].
    pub fn write(&self, format: TextFormat) -> String {
        let paragraphs = match format {
            TextFormat::Text => terminal::paragraphs(self),
            TextFormat::Markdown => markdown::paragraphs(self, "###"),
            TextFormat::Csv => return self.tables.iter().map(data::csv).collect(),
            TextFormat::Json => return self.tables.iter().map(|it| json(&TableData::new(it))).collect(),
        };
        let filled = paragraphs.iter().filter(|lines| !lines.is_empty());
        filled.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }
}
