//! Rows of keys and values. They are kept as text until the table ends, since only all of them
//! together show which columns are values and where one aggregation gives way to the next.

use std::ops::Range;

use super::line::{Chart, Row, integer, split_last_word, words};
use super::sections::{Titles, saturate, value_metric};
use super::window::Token;
use super::{header, names};
use crate::model::{Builder, Metric, Samples, Section, Shape, StackId, StringId, TextInterner, Unit};

#[derive(Default)]
pub struct Table {
    title: String,
    header: Vec<u8>,
    chart: Option<Chart>,
    texts: TextInterner,
    /// Each row's text before its last value, and that value.
    rows: Vec<(u32, i64)>,
    has_percentages: bool,
    layout: u64,
    pub last_width: usize,
}

/// The number and types of the key columns, a bit each.
fn layout(keys: &[u8]) -> u64 {
    names::columns(keys).fold(1, |layout: u64, key| layout.rotate_left(1) ^ u64::from(integer(key).is_some()))
}

fn is_total(keys: &[u8]) -> bool {
    let mut words = words(keys);
    matches!(words.next(), Some(b"TOTAL" | b"TOTAL:")) && words.all(|word| integer(word).is_some())
}

impl Table {
    pub fn with_title(title: String) -> Self {
        Self { title, ..Self::default() }
    }

    pub fn with_header(header: &[u8], title: String) -> Self {
        Self { title, header: header.to_vec(), ..Self::default() }
    }

    pub fn with_chart(chart: Chart, title: String) -> Self {
        Self { title, chart: Some(chart), ..Self::default() }
    }

    pub fn chart(&self) -> Option<Chart> {
        self.chart
    }

    pub fn is_open(&self) -> bool {
        !self.rows.is_empty() || self.has_header()
    }

    fn has_header(&self) -> bool {
        !self.header.is_empty() || self.chart.is_some()
    }

    pub fn continues_with(&self, line: &Token, row: Row) -> bool {
        let keys = &line.text[..row.key_end];
        let fits = || keys.is_empty() || self.layout == 0 || self.layout == layout(keys) || is_total(keys);
        self.is_open() && line.blanks == 0 && (self.has_header() || fits())
    }

    pub fn push(&mut self, line: &Token, row: Row, out: &mut Builder) {
        let keys = &line.text[..row.key_end];
        if self.layout == 0 && !keys.is_empty() {
            self.layout = layout(keys);
        }
        self.has_percentages |= row.value_end < line.text.len();
        self.last_width = line.width();
        self.rows.push((self.texts.intern(keys), saturate(row.value, Some(line.number), out)));
    }

    /// The keys and value of a table that is no more than one bare row.
    pub fn only_row(&self) -> Option<(&[u8], i64)> {
        match self.rows[..] {
            [(text, value)] if !self.has_header() => Some((self.texts.get(text), value)),
            _ => None,
        }
    }

    fn text(&self, row: usize) -> &[u8] {
        self.texts.get(self.rows[row].0)
    }

    /// The labels of the value columns; none if the header shows that the last column is a key.
    fn value_labels(&self) -> Vec<&[u8]> {
        if self.header.is_empty() {
            return vec![if self.chart.is_some() { b"count" } else { b"" }];
        }
        let (mut fewest_words, mut fewest_numbers) = (usize::MAX, usize::MAX);
        for text in (0..self.rows.len()).map(|row| self.text(row)) {
            if !is_total(text) || self.rows.len() == 1 {
                let numbers = words(text).rev().take_while(|word| integer(word).is_some()).count();
                fewest_words = fewest_words.min(words(text).count() + 1);
                fewest_numbers = fewest_numbers.min(numbers + 1);
            }
        }
        let percentages = usize::from(self.has_percentages);
        let mut labels = header::labels(&self.header, fewest_words.max(2).saturating_add(percentages));
        labels.truncate((labels.len() - percentages).max(2));
        let values = labels.iter().skip(1).rev().take_while(|label| !header::is_key_label(label));
        let count = values.take(fewest_numbers).count();
        labels.split_off(labels.len() - count)
    }

    pub fn finish(self, titles: &mut Titles, out: &mut Builder) {
        let labels = self.value_labels();
        if self.rows.is_empty() || labels.is_empty() {
            return;
        }
        let (keys, columns) = self.split_rows(labels.len(), out);
        let labels = header::distinct(&labels);
        let mut scratch = Vec::new();
        for (piece, mut rows) in self.aggregations(&keys, &columns[0]).into_iter().enumerate() {
            let last = rows.end - 1;
            let is_sum = |column: &Vec<i64>| {
                column[rows.start..last].iter().map(|&value| i128::from(value)).sum::<i128>()
                    == column[last].into()
            };
            if rows.len() > 1 && is_total(keys[last]) && columns.iter().any(is_sum) {
                rows.end = last;
            }
            let mut samples = Samples::new(0);
            for key in &keys[rows.clone()] {
                let frame = names::add_key(key, &mut scratch, &mut out.symbols);
                let stack = samples.stacks.child(StackId::EMPTY, frame);
                samples.push(stack, StringId::EMPTY, &[]);
            }
            samples.values = columns.iter().map(|column| column[rows.clone()].to_vec()).collect();
            let metrics =
                labels.iter().zip(&samples.values).map(|(label, column)| metric(label, out.total(column)));
            let title = if piece == 0 { self.title.clone() } else { String::new() };
            titles.add(Section::new(title, metrics.collect(), Shape::Table(samples)), "Table", out);
        }
    }

    /// Each row's keys, and the last `count` numbers of all rows in columns.
    fn split_rows(&self, count: usize, out: &mut Builder) -> (Vec<&[u8]>, Vec<Vec<i64>>) {
        let mut columns = vec![Vec::new(); count];
        let mut all_keys = Vec::new();
        for &(text, last) in &self.rows {
            let mut keys = self.texts.get(text);
            columns[count - 1].push(last);
            for column in columns.iter_mut().rev().skip(1) {
                let (before, word) = split_last_word(keys);
                let value = integer(word).inspect(|_| keys = before.trim_ascii_end());
                column.push(saturate(value.unwrap_or(0), None, out));
            }
            all_keys.push(keys);
        }
        (all_keys, columns)
    }

    /// At exit, aggregations follow one another without a gap. A key occurs once in each and values
    /// ascend, so a repeated key shows that one has ended, and the last fall in value shows where.
    fn aggregations(&self, keys: &[&[u8]], values: &[i64]) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut last_fall) = (Vec::new(), 0, 0);
        let (mut seen, mut last_rows) = (TextInterner::default(), Vec::new());
        for (row, key) in keys.iter().enumerate() {
            if row > 0 && values[row] < values[row - 1] {
                last_fall = row;
            }
            // A symbol is printed once for each process that it was seen in.
            if self.chart.is_some() || key.contains(&b'`') {
                continue;
            }
            let Some(last_row) = last_rows.get_mut(seen.intern(key) as usize) else {
                last_rows.push(row);
                continue;
            };
            let earlier = std::mem::replace(last_row, row);
            if earlier >= start {
                let cut = if last_fall > earlier { last_fall } else { row };
                pieces.push(start..cut);
                start = cut;
            }
        }
        pieces.push(start..keys.len());
        pieces
    }
}

fn metric(label: &str, total: i64) -> Metric {
    match label {
        "" => value_metric(total),
        "count" => Metric::new("count", "Count", Unit::Count, total),
        label => Metric::new(label, label, Unit::Count, total),
    }
}
