//! Rows of keys and values. They are kept as text until the table ends, since only all of them
//! together show which columns are values and where one aggregation gives way to the next.

use std::cmp::Ordering;
use std::ops::Range;

use model::{Builder, Loss, Metric, Samples, Section, Shape, StackId, StringId, TextInterner, Unit};
use rustc_hash::FxHashSet;

use super::grammar::{Chart, Row, STRING_INDENT, STRING_WIDTH};
use super::window::Token;
use super::{header, names};
use crate::common::numbers::integer;
use crate::common::sections::{Titles, saturate, value_metric};
use crate::common::text::{split_last_word, words};

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<u8>,
    pub chart: Option<Chart>,
    texts: TextInterner,
    /// Each row's text before its last value, and that value.
    rows: Vec<(u32, i64)>,
    has_percentages: bool,
    /// The first row whose keys show their types.
    first: Option<Row>,
    is_ambiguous: bool,
    layout: u64,
    line: u64,
    pub last_width: usize,
}

/// The number and types of the key columns, a bit each.
fn layout(keys: &[u8]) -> u64 {
    names::columns(keys).fold(1, |layout: u64, key| layout.rotate_left(1) ^ u64::from(integer(key).is_some()))
}

/// A string that overflows its field and ends in a number may be two keys.
fn is_ambiguous(keys: &[u8]) -> bool {
    let overflows = |key: &&[u8]| key.len() > STRING_WIDTH - STRING_INDENT;
    names::columns(keys).filter(overflows).any(|key| integer(split_last_word(key).1).is_some())
}

/// How often the values rise, and how often they fall.
fn rises_and_falls(values: &[i64]) -> (usize, usize) {
    let count = |order| values.windows(2).filter(|pair| pair[1].cmp(&pair[0]) == order).count();
    (count(Ordering::Greater), count(Ordering::Less))
}

fn is_total(keys: &[u8]) -> bool {
    let mut words = words(keys);
    matches!(words.next(), Some(b"TOTAL" | b"TOTAL:")) && words.all(|word| integer(word).is_some())
}

impl Table {
    pub fn is_open(&self) -> bool {
        !self.rows.is_empty() || self.has_header()
    }

    pub fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn is_value_first(&self) -> bool {
        self.first.is_some_and(|row| row.key_start > 0)
    }

    fn has_header(&self) -> bool {
        !self.header.is_empty() || self.chart.is_some()
    }

    pub fn continues_with(&self, line: &Token, row: Row) -> bool {
        let keys = &line.text[row.key_start..row.key_end];
        let fits = |first: Row| match (first.key_types, row.key_types) {
            _ if first.key_start > 0 || row.key_start > 0 => first.key_start > 0 && row.key_start > 0,
            _ if self.has_header() || keys.is_empty() || is_total(keys) => true,
            (Some(first), Some(types)) => first == types || self.is_ambiguous || is_ambiguous(keys),
            _ => self.layout == layout(keys),
        };
        self.is_open() && line.blanks == 0 && self.first.is_none_or(fits)
    }

    pub fn push(&mut self, line: &Token, row: Row, out: &mut Builder) {
        let keys = &line.text[row.key_start..row.key_end];
        if (self.first.is_none() || self.is_ambiguous) && !keys.is_empty() {
            self.is_ambiguous = row.key_types.is_some() && is_ambiguous(keys);
            (self.first, self.layout, self.line) = (Some(row), layout(keys), line.number);
        }
        self.has_percentages |= row.has_percentage;
        self.last_width = line.width();
        self.rows.push((self.texts.intern(keys), saturate(row.value, Some(line.number), out)));
    }

    /// The keys and value of a table that is no more than one bare row.
    pub fn only_row(&self) -> Option<(&[u8], i64)> {
        match self.rows[..] {
            [(text, value)] if !self.has_header() && !self.is_value_first() => {
                Some((self.texts.get(text), value))
            }
            _ => None,
        }
    }

    fn text(&self, row: usize) -> &[u8] {
        self.texts.get(self.rows[row].0)
    }

    fn keys(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.rows.len()).map(|row| self.text(row))
    }

    fn warn(&self, loss: Loss, message: &str, out: &mut Builder) {
        out.warn(loss, Some(self.line), message);
    }

    /// The labels of the value columns; none if the rows have no value.
    fn value_labels(&self, out: &mut Builder) -> Vec<&[u8]> {
        if self.is_value_first() {
            return self.first_label(out).into_iter().collect();
        }
        if self.header.is_empty() {
            let is_default = self.chart.is_some() || self.first.is_none_or(|row| row.key_types.is_some());
            if !is_default && self.keys().all(|keys| integer(split_last_word(keys).1).is_some()) {
                let message = "A table has several columns of numbers and no header. The last was read as \
                               the value, and the others as keys.";
                self.warn(Loss::None, message, out);
            }
            return vec![if self.chart.is_some() { b"count" } else { b"" }];
        }
        let (mut fewest_words, mut fewest_numbers) = (usize::MAX, usize::MAX);
        for text in self.keys() {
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
        let mut count = values.take(fewest_numbers).count();
        if count + 1 == labels.len() && fewest_numbers == labels.len() && self.is_first_a_value(&labels, out)
        {
            count += 1;
        }
        labels.split_off(labels.len() - count)
    }

    /// The label of a value that comes before its keys. `printf("%d %s\n", pid, execname)` looks the
    /// same, but only an aggregation is sorted.
    fn first_label(&self, out: &mut Builder) -> Option<&[u8]> {
        let label = header::labels(&self.header, usize::MAX).first().copied().unwrap_or_default();
        let values: Vec<_> = self.rows.iter().map(|&(_, value)| value).collect();
        let (rises, falls) = rises_and_falls(&values);
        let is_list = values.len() > 2 && values.iter().copied().eq((1..).take(values.len()));
        let is_sorted = (rises == 0 || 2 * falls <= rises) && !is_list;
        let is_sure = header::is_count(label) || self.keys().any(|keys| keys.contains(&b'`'));
        if header::is_key_label(label) || !is_sure && !is_sorted {
            return None;
        }
        if !is_sure || self.keys().all(|keys| words(keys).next().and_then(integer).is_some()) {
            let message = "Rows begin with a number and end in text. That number was read as the value.";
            self.warn(Loss::None, message, out);
        }
        Some(label)
    }

    /// In a table of only numbers, the first column is an aggregation's key, or each row is an interval.
    /// An aggregation has each key once, is sorted by some column, and seldom has a plural for its key.
    fn is_first_a_value(&self, labels: &[&[u8]], out: &mut Builder) -> bool {
        if header::is_key_label(labels[0]) || labels.last().is_some_and(|label| header::is_count(label)) {
            return false;
        }
        let (_, columns) = self.split_rows(labels.len(), out);
        let is_sorted = |column: &Vec<i64>| matches!(rises_and_falls(column), (0, _) | (_, 0));
        let is_value = matches!(labels[0].last(), Some(b'S' | b's'))
            || columns[0].iter().collect::<FxHashSet<_>>().len() < self.rows.len()
            || !columns.iter().any(is_sorted);
        let reading = if is_value { "a value, and each row as an interval" } else { "the key" };
        self.warn(
            Loss::None,
            &format!("A table has only numbers. The first column was read as {reading}."),
            out,
        );
        is_value
    }

    pub fn finish(self, titles: &mut Titles, out: &mut Builder) {
        if self.rows.is_empty() {
            return;
        }
        let labels = self.value_labels(out);
        if labels.is_empty() {
            // Without a header it may be the traced program's own output.
            let loss = if self.header.is_empty() { Loss::None } else { Loss::Data };
            return self.warn(
                loss,
                "Rows whose first and last columns are no aggregation's values were skipped.",
                out,
            );
        }
        let (keys, columns) = self.split_rows(labels.len(), out);
        let labels = header::distinct(&labels);
        let mut scratch = Vec::new();
        let is_series = !self.header.is_empty() && keys.iter().all(|key| key.is_empty());
        let pieces = if is_series {
            vec![Range { start: 0, end: keys.len() }]
        } else {
            self.aggregations(&keys, &columns[0])
        };
        for (piece, mut rows) in pieces.into_iter().enumerate() {
            let last = rows.end - 1;
            let is_sum = |column: &Vec<i64>| {
                column[rows.start..last].iter().map(|&value| i128::from(value)).sum::<i128>()
                    == column[last].into()
            };
            if rows.len() > 1 && is_total(keys[last]) && columns.iter().any(is_sum) {
                rows.end = last;
            }
            let (rises, falls) = rises_and_falls(&columns[0][rows.clone()]);
            let is_default = self.first.is_some_and(|row| row.key_types.is_some());
            let sort_keys =
                keys[rows.clone()].iter().map(|keys| (words(keys).next().and_then(integer), keys));
            if is_default && (1..=rises).contains(&falls) && !sort_keys.is_sorted() {
                let message = "A table's values fall and rise again, so it may be several aggregations, \
                               which were read as one. Print a title before each.";
                self.warn(Loss::None, message, out);
            }
            let mut samples = Samples::new(0);
            for (row, key) in keys[rows.clone()].iter().enumerate() {
                let frame = match is_series {
                    true => out.symbols.add_named_frame(format!("interval {}", row + 1).as_bytes(), b""),
                    false => names::add_key(key, &mut scratch, &mut out.symbols),
                };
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
        let (rises, falls) = rises_and_falls(values);
        for (row, key) in keys.iter().enumerate() {
            if row > 0 && values[row] < values[row - 1] {
                last_fall = row;
            }
            if self.chart.is_some() {
                continue;
            }
            let Some(last_row) = last_rows.get_mut(seen.intern(key) as usize) else {
                last_rows.push(row);
                continue;
            };
            let earlier = std::mem::replace(last_row, row);
            // A symbol is printed once for each process, so its repeat counts only after a fall in value.
            let has_fallen = last_fall > earlier && falls <= rises + 1;
            if earlier >= start && (has_fallen || !key.contains(&b'`')) {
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
