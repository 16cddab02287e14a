//! The one table type behind every list on the page, the top-N chart and the exports.

use std::borrow::Cow;
use std::cmp::Ordering;

use model::{Frame, FunctionId, Measure, Symbols, Unit};
use query::compare::Relative;
use query::{Analysis, Basis, FunctionKey, Subject};
use serde::Serialize;

use super::CodeLine;
use crate::Label;
use crate::text::{base_name, printable};

/// Every column has one cell for each of `rows`, which are in the table's natural order.
#[derive(Debug, Default)]
pub struct Table {
    /// Set where the heading depends on the data.
    pub title: String,
    /// What is counted, for the title of a chart of it.
    pub topic: String,
    /// Says what the shares are shares of.
    pub caption: String,
    /// The heading over the names.
    pub name_title: &'static str,
    pub rows: Vec<RowName>,
    pub columns: Vec<Column>,
    /// One for each row of a tree, else empty.
    pub branches: Vec<Branch>,
    /// What picking each row chooses, where its name does not tell; else empty.
    pub keys: Vec<String>,
    /// Its order has a meaning, as in a tree or a source file, so it is not sorted or searched.
    pub is_fixed: bool,
    /// The row to scroll to.
    pub focus: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RowName {
    Subject(Subject),
    Text(Box<str>),
    /// A source line, within one function.
    Place(Frame),
    /// A function, with the line that it calls from.
    Caller(Frame),
    /// A function, with the line that calls it.
    Callee(FunctionId, Frame),
    /// A library's function, with the user's line in it.
    Inlined(Frame),
    Code(Box<CodeLine>),
    /// What no document has a symbol for.
    Labelled(Box<Label>),
}

impl RowName {
    pub fn of(subject: Subject, analysis: &Analysis, symbols: &Symbols) -> Self {
        let inlined_at = subject.function(symbols).and_then(|function| analysis.inlined_at(function));
        inlined_at.map_or(Self::Subject(subject), Self::Inlined)
    }

    pub fn text<'a>(&'a self, symbols: &'a Symbols) -> Cow<'a, str> {
        match self {
            Self::Subject(subject) => subject.name(symbols),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Labelled(label) => Cow::Borrowed(&label.name),
            Self::Code(line) => {
                format!("{} {} {}", line.gutter, line.lanes, line.text).trim().to_owned().into()
            }
            Self::Place(frame) => Subject::Line(frame.file, frame.line).name(symbols),
            Self::Callee(function, _) => symbols.name(*function).into(),
            Self::Caller(frame) | Self::Inlined(frame) => symbols.name(frame.function).into(),
        }
    }

    pub fn label(&self, symbols: &Symbols) -> Label {
        match self {
            Self::Subject(subject) => Label::of(*subject, symbols),
            Self::Text(text) => Label::plain(text),
            Self::Labelled(label) => Label::clone(label),
            Self::Inlined(frame) => Label::inlined(*frame, symbols),
            Self::Place(frame) => {
                let function = Label::of(Subject::Function(frame.function), symbols);
                Label {
                    place: function.name,
                    short_place: function.short,
                    function: function.function,
                    line: Some((symbols.text(frame.file).to_owned(), frame.line)),
                    ..Label::of(Subject::Line(frame.file, frame.line), symbols)
                }
            }
            Self::Caller(frame) => {
                let place = Label::of(Subject::Line(frame.file, frame.line), symbols).name;
                Label {
                    short_place: base_name(&place).to_owned(),
                    place,
                    line: Some((symbols.text(frame.file).to_owned(), frame.line)),
                    ..Label::of(Subject::Function(frame.function), symbols)
                }
            }
            Self::Callee(function, call) => {
                let (call, label) =
                    (Self::Caller(*call).label(symbols), Label::of(Subject::Function(*function), symbols));
                let place = format!("{}, called at {}", label.place, call.place);
                Label { place, short_place: format!("from {}", call.short_place), ..label }
            }
            Self::Code(code) => {
                let function = code.frame.map(|frame| frame.function).filter(|it| !it.is_placeholder());
                Label {
                    place: printable(&code.remark).into_owned(),
                    short_place: printable(&code.remark).into_owned(),
                    function: function.map(|function| FunctionKey::of(function, symbols)),
                    line: code.frame.map(|frame| (symbols.text(frame.file).to_owned(), frame.line)),
                    ..Label::plain(&code.text)
                }
            }
        }
    }

    pub fn code(&self) -> Option<&CodeLine> {
        if let Self::Code(line) = self { Some(line) } else { None }
    }

    pub fn subject(&self) -> Option<Subject> {
        match self {
            Self::Subject(subject) => Some(*subject),
            Self::Place(frame) | Self::Caller(frame) | Self::Inlined(frame) => {
                Some(Subject::Function(frame.function))
            }
            Self::Callee(function, _) => Some(Subject::Function(*function)),
            Self::Text(_) | Self::Code(_) | Self::Labelled(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ts_rs::TS)]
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
    /// Its texts are no figures: they are set flush left, and searched like the names.
    pub is_words: bool,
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
    /// Parts of a whole that need not fit an integer.
    Estimates(Vec<f64>),
    /// Bar heights from 0 to 100, with the number that they sort by.
    Sparks(Vec<(Vec<u8>, i64)>),
    /// Changes between two runs, as parts of the values before.
    Relatives(Vec<Relative>),
}

#[derive(Debug, Default)]
pub struct Amounts {
    pub values: Vec<Option<i64>>,
    pub measure: Measure,
    /// Set to show each value's share.
    pub whole: Option<i64>,
    pub basis: Basis,
    /// The values do not overlap, so the rows that are left out can be summed as "other".
    pub is_additive: bool,
    /// Empty if every value is exact.
    pub approximate: Vec<bool>,
    /// The values are changes, and show their sign.
    pub is_signed: bool,
}

impl Amounts {
    pub fn new(values: impl Iterator<Item = Option<i64>>, measure: Measure, whole: Option<i64>) -> Self {
        Self { values: values.collect(), measure, whole, ..Self::default() }
    }

    /// Shares of an analysis' whole. Each cost comes with whether it is estimated.
    pub fn costs(analysis: &Analysis, costs: impl Iterator<Item = (Option<i64>, bool)>) -> Self {
        let (values, approximate) = costs.unzip();
        Self {
            values,
            approximate,
            measure: analysis.measure,
            whole: Some(analysis.whole),
            basis: analysis.basis,
            ..Self::default()
        }
    }

    pub fn signed(self) -> Self {
        Self { is_signed: true, ..self }
    }

    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    pub fn is_approximate(&self, row: usize) -> bool {
        self.approximate.get(row).copied().unwrap_or(false)
    }
}

impl From<Amounts> for Cells {
    fn from(amounts: Amounts) -> Self {
        Self::Amounts(amounts)
    }
}

impl Column {
    pub fn new(id: &'static str, title: &str, help: &str, cells: impl Into<Cells>) -> Self {
        Self { id, title: title.to_owned(), help: help.to_owned(), cells: cells.into(), is_words: false }
    }

    pub fn calls(help: &str, counts: impl Iterator<Item = Option<i64>>, whole: Option<i64>) -> Self {
        Self::new("calls", "Calls", help, Amounts::new(counts, Unit::Calls.into(), whole))
    }

    /// What the shares of [`Cells::Estimates`] are shares of; else 0.
    pub fn estimated_whole(&self) -> f64 {
        if let Cells::Estimates(values) = &self.cells { values.iter().sum() } else { 0.0 }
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
            Cells::Estimates(values) => values[a].total_cmp(&values[b]),
            Cells::Relatives(values) => values[a].size().total_cmp(&values[b].size()),
            Cells::Sparks(sparks) => sparks[a].1.cmp(&sparks[b].1),
        }
    }
}

impl Table {
    pub fn new(name_title: &'static str, rows: impl IntoIterator<Item = RowName>, caption: String) -> Self {
        Self { name_title, rows: rows.into_iter().collect(), caption, ..Self::default() }
    }

    pub fn add(&mut self, id: &'static str, title: &str, help: &str, cells: impl Into<Cells>) {
        self.columns.push(Column::new(id, title, help, cells));
    }

    pub fn column(&self, id: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == id)
    }
}
