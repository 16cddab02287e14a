//! What one report says: its header, its totals and the rows of its function tables.

use model::{Builder, StringId};

use super::syntax;
use super::syntax::Row;
use crate::callgrind::names::{split_suffixes, starts_with_depth};
use crate::common::caches::add_description;
use crate::common::sections::saturate;
use crate::common::text::{contains, split_once, words};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grouping {
    /// One `file:function` a row.
    #[default]
    Flat,
    /// cg_annotate since 3.21: files with their functions below, and then the same costs the other way round.
    ByFile,
    ByFunction,
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// Empty for the functions of a file that are below the threshold.
    pub name: StringId,
    pub file: StringId,
    pub object: StringId,
    /// It had a depth suffix, as in `f'2`.
    pub is_nested: bool,
}

#[derive(Default)]
pub struct Table {
    pub places: Vec<Origin>,
    /// One row of all columns for each place.
    pub counts: Vec<i64>,
}

impl Table {
    pub fn rows(&self, columns: usize) -> impl Iterator<Item = (Origin, &[i64])> {
        self.places.iter().copied().zip(self.counts.chunks_exact(columns))
    }
}

#[derive(Default)]
pub struct Report {
    pub events: Vec<String>,
    pub totals: Vec<i128>,
    pub columns: usize,
    pub data_file: String,
    pub sort_event: String,
    /// In whole percent.
    pub threshold: u32,
    pub is_cachegrind: bool,
    pub is_difference: bool,
    pub has_suffixes: bool,
    /// The command above the report had `--inclusive=yes`.
    pub is_asked_inclusive: bool,
    /// The printed shares of the first column, each rounded down.
    pub percent_sum: u64,
    pub grouping: Grouping,
    pub by_file: Table,
    pub by_function: Table,
    pub has_elision: bool,
    has_shares: bool,
    /// The row of the open group, which keeps what the rows below it do not account for.
    group: Option<usize>,
}

impl Report {
    pub fn has_rows(&self) -> bool {
        !self.by_file.places.is_empty() || !self.by_function.places.is_empty()
    }

    pub fn start_table(&mut self, grouping: Grouping) {
        (self.grouping, self.group) = (grouping, None);
        self.is_cachegrind |= grouping != Grouping::Flat;
    }

    pub fn end_group(&mut self) {
        self.group = None;
    }

    /// Says whether the line is part of a header.
    pub fn read_header(&mut self, line: &[u8], out: &mut Builder) -> bool {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        self.has_suffixes |= contains(line, b"(creator: callgrind-");
        if let Some(rest) = line.strip_prefix(b"Profile data file '") {
            self.data_file = text(rest.split(|&byte| byte == b'\'').next().unwrap_or_default());
            return true;
        }
        let Some((key, value)) = split_once(line, b':') else { return false };
        let value = value.trim_ascii_start();
        match key {
            b"Events shown" => self.events = words(value).map(text).collect(),
            b"Event sort order" => self.sort_event = words(value).next().map(text).unwrap_or_default(),
            b"Thresholds" | b"Threshold" => self.threshold = syntax::leading_number(value).unwrap_or(0),
            b"Data file" => (self.data_file, self.is_cachegrind) = (text(value), true),
            b"Invocation" => self.is_difference |= words(value).any(|word| word == b"--diff"),
            b"Command" | b"Command 1" | b"Profiled target" => {
                let end = memchr::memmem::rfind(value, b" (PID ").unwrap_or(value.len());
                out.command.get_or_insert_with(|| text(&value[..end]));
            }
            b"I1 cache" | b"D1 cache" | b"LL cache" | b"L2 cache" | b"Files compared" => {
                self.is_difference |= key == b"Files compared";
                if !value.is_empty() {
                    add_description(&text(key), &words(value).collect::<Vec<_>>().join(&b' '), out);
                }
            }
            b"Events recorded" | b"Include dirs" | b"User annotated" | b"Auto-annotation" | b"Annotation"
            | b"Timerange" | b"Trigger" | b"Command 2" => {}
            _ => return false,
        }
        true
    }

    /// Says whether the row fits the table.
    pub fn read_row(&mut self, row: &Row, line: u64, out: &mut Builder) -> bool {
        let lacks_shares = self.has_shares && !row.has_shares && row.counts.iter().any(|&count| count != 0);
        if lacks_shares || self.columns != 0 && self.columns != row.counts.len() {
            return false;
        }
        if row.starts_group && self.grouping == Grouping::Flat {
            // An excerpt without its heading. Which side of the colon is the file shows the order.
            let first = row.name.split(|&byte| byte == b':').next().unwrap_or_default();
            let is_file =
                first == b"???" || first.contains(&b'/') || first.contains(&b'.') && !first.contains(&b'(');
            self.start_table(if is_file { Grouping::ByFile } else { Grouping::ByFunction });
        }
        let name = words(row.name).collect::<Vec<_>>().join(&b' ');
        let group_name = name.strip_suffix(b":").filter(|_| self.grouping != Grouping::Flat);
        let group = self.group.filter(|_| !row.starts_group && group_name.is_none());
        let Some(mut place) = self.place(&name, group_name, group.is_some(), out) else { return false };
        (self.columns, self.has_shares) = (row.counts.len(), self.has_shares || row.has_shares);
        self.percent_sum += u64::from(row.percent.unwrap_or(0));
        let table =
            if self.grouping == Grouping::ByFunction { &mut self.by_function } else { &mut self.by_file };
        let start = table.counts.len();
        table.counts.extend(row.counts.iter().map(|&count| saturate(count, Some(line), out)));
        match group {
            Some(group) => {
                let Origin { name, file, .. } = table.places[group];
                (place.name, place.file) = (place.name.max(name), place.file.max(file));
                for column in 0..self.columns {
                    let at = group * self.columns + column;
                    table.counts[at] = table.counts[at].saturating_sub(table.counts[start + column]);
                }
            }
            None => self.group = group_name.map(|_| table.places.len()),
        }
        table.places.push(place);
        true
    }

    /// A group's row names one half of a place, and the rows below it name the other.
    fn place(
        &self,
        name: &[u8],
        group_name: Option<&[u8]>,
        is_in_group: bool,
        out: &mut Builder,
    ) -> Option<Origin> {
        let (file, function): (&[u8], &[u8]) = match (self.grouping, group_name, is_in_group) {
            (Grouping::ByFunction, Some(function), _) => (b"", function),
            (Grouping::ByFunction, None, true) => (name, b""),
            (Grouping::ByFunction, None, false) => {
                syntax::function_and_file(name).map(|(function, file)| (file, function))?
            }
            (_, Some(file), _) => (file, b""),
            (_, None, true) => (b"", name),
            (_, None, false) => syntax::file_and_function(name)?,
        };
        let (function, object) = syntax::function_and_object(function);
        let (bare, suffixes) = split_suffixes(function);
        let is_nested = starts_with_depth(suffixes);
        let name = out.symbols.add_string(if self.has_suffixes || is_nested { bare } else { function });
        let mut known = |text: &[u8]| out.symbols.add_string(if text == b"???" { b"" } else { text });
        Some(Origin { name, file: known(file), object: known(object), is_nested })
    }
}
