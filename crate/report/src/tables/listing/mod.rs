//! Source and machine code, with the costs of each line.

mod assembly;
mod compared;
mod lanes;
mod source;

pub use assembly::assembly_table;
pub use compared::{Versions, compared_source_table};
use model::{Document, Frame, Symbols, add_to, order};
use query::{Analysis, PlaceCost};
pub use source::source_table;

use super::{Amounts, RowName, Table, total_phrase};
use crate::text;

/// A remark names this many of a line's calls.
const MOST_CALLS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct CodeLine {
    /// A line's number, or an instruction's address.
    pub gutter: String,
    /// The arrows of jumps, in box-drawing characters.
    pub lanes: String,
    pub text: String,
    /// What it calls, and how often it jumps.
    pub remark: String,
    /// The line that it is or stands for, if that is known.
    #[serde(skip)]
    pub frame: Option<Frame>,
    /// Its part of the cost, from 0 to 1; less than 0 if that is a fall.
    pub heat: f32,
    /// An instruction that never ran.
    pub is_idle: bool,
}

/// Self, inclusive, and whether they are estimated.
type Figures = (Option<i64>, Option<i64>, bool);

#[derive(Default)]
struct Listing {
    lines: Vec<CodeLine>,
    values: Vec<Figures>,
}

impl Listing {
    fn push(&mut self, mut line: CodeLine, places: &[&PlaceCost], symbols: &Symbols) {
        let (mut figures, mut calls) = (Figures::default(), Vec::new());
        for found in places {
            add_to(figures.1.get_or_insert(0), found.cost);
            figures.2 |= found.is_estimated;
            match found.place.callee {
                None => add_to(figures.0.get_or_insert(0), found.cost),
                Some(callee) => calls.push((callee, found.calls, found.cost)),
            }
        }
        order::sort_by(&mut calls, |a, b| order::by_magnitude(a.2, b.2));
        for (nth, &(callee, count, _)) in calls.iter().enumerate().take(MOST_CALLS) {
            line.remark += if nth == 0 { "→ " } else { ", " };
            line.remark += &text::words::name(callee, symbols);
            line.remark += &count.map(|count| format!(" ×{}", text::grouped(count))).unwrap_or_default();
        }
        if calls.len() > MOST_CALLS {
            line.remark += ", …";
        }
        self.lines.push(line);
        self.values.push(figures);
    }

    /// A line with `hottest` has all the heat.
    fn finish(
        mut self,
        document: &Document,
        analysis: &Analysis,
        name_title: &'static str,
        hottest: i64,
    ) -> Table {
        for (line, figures) in self.lines.iter_mut().zip(&self.values) {
            line.heat = heat(figures.1.unwrap_or(0), hottest);
        }
        let whole = total_phrase(document, analysis);
        let mut table = table_of(self.lines, name_title, format!("Percentages are of {whole}."));
        let self_cost = Amounts::costs(analysis, self.values.iter().map(|row| (row.0, row.2)));
        table.add("self", "Self", &format!("Its own cost, and its share of {whole}."), self_cost);
        if self.values.iter().any(|row| row.0 != row.1) {
            let inclusive = Amounts::costs(analysis, self.values.iter().map(|row| (row.1, row.2)));
            table.add(
                "inclusive",
                "With calls",
                "With what it calls. Recursive calls add nothing.",
                inclusive,
            );
        }
        table
    }
}

fn heat(cost: i64, hottest: i64) -> f32 {
    (cost as f32 / hottest.unsigned_abs().max(1) as f32).clamp(-1.0, 1.0)
}

fn table_of(lines: Vec<CodeLine>, name_title: &'static str, caption: String) -> Table {
    let rows = lines.into_iter().map(|line| RowName::Code(Box::new(line)));
    Table { is_fixed: true, ..Table::new(name_title, rows, caption) }
}

/// `www/viewer/parts/syntax.ts` counts characters in the same way.
fn without_tabs(text: &str) -> String {
    text.replace('\t', "    ")
}
