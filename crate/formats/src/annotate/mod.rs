//! The function tables in the reports of callgrind_annotate and cg_annotate.
//!
//! A report is small, and only all its lines together show how it was wrapped, so a file is read at its end.

mod detect;
mod report;
mod section;
mod syntax;
mod wrapping;

use model::{Builder, Error, Loss, Result};

use self::report::{Grouping, Report};
use self::syntax::Row;
use self::wrapping::Unwrapper;
use crate::common::names::is_unfinished;
use crate::common::other_text::OtherText;
use crate::common::sections::Titles;
use crate::common::terminal::{self, is_elision};
use crate::common::text::{contains, push_line, words};
use crate::common::{Format, Layout, Parser};
use crate::input::{Line, Lines};

pub const FORMAT: Format =
    Format::new::<Annotate>("annotate", "callgrind_annotate and cg_annotate", detect::detect)
        .with(Layout::BelowCommand);

const REPORT_STARTS: [&str; 6] =
    ["Profile data file '", "-- Metadata", "I1 cache:", "Files compared:", "Command:", "Events recorded:"];

/// What follows the tables: source lines, whose costs the tables include already.
const SOURCE_HEADINGS: [&[u8]; 5] = [
    b"-- Auto-annotated source",
    b"-- User-annotated source",
    b"-- Annotated source",
    b"-- Annotation summary",
    b"The following files chosen for auto-annotation",
];

#[derive(Default)]
struct Annotate {
    text: Vec<u8>,
    report: Report,
    is_in_source: bool,
    /// The words of the last run of text, which names the columns if rows follow.
    heading: Vec<String>,
    is_heading_ended: bool,
    is_below_row: bool,
    has_calls: bool,
    titles: Titles,
    other_text: OtherText,
}

impl Annotate {
    fn take(&mut self, line: Line, is_joined: bool, out: &mut Builder) {
        let text = line.text.trim_ascii_start();
        let was_below_row = std::mem::take(&mut self.is_below_row);
        if text.is_empty() || syntax::is_rule(text) {
            self.is_heading_ended = true;
            return;
        }
        let Some(row) = syntax::row(text) else { return self.take_text(Line { text, ..line }, out) };
        if syntax::is_totals(row.name) {
            self.take_totals(row, out);
        } else if self.is_in_source {
            return;
        } else if matches!(row.tree_mark, Some('<' | '>')) {
            self.has_calls = true;
        } else if !self.report.read_row(&row, line.number, out) {
            if was_below_row || row.has_shares {
                out.warn(Loss::Data, Some(line.number), "A row does not fit the table and was skipped.");
            } else {
                self.other_text.add(line.number);
            }
            return;
        }
        self.is_below_row = true;
        if is_joined {
            out.warn(Loss::None, Some(line.number), "A row seems to be wrapped, and its lines were joined.");
        }
    }

    fn take_totals(&mut self, row: Row, out: &mut Builder) {
        self.end_report(out);
        (self.report.columns, self.report.totals) = (row.counts.len(), row.counts);
        if self.report.events.len() != self.report.columns {
            self.report.events = std::mem::take(&mut self.heading);
        }
    }

    fn take_text(&mut self, Line { text, number }: Line, out: &mut Builder) {
        let is_command =
            contains(text, b"callgrind_annotate ") && contains(text, b" --inclusive=yes") && is_command(text);
        if is_command || REPORT_STARTS.iter().any(|start| text.starts_with(start.as_bytes())) {
            self.end_report(out);
            self.report.is_asked_inclusive |= is_command;
        }
        self.is_in_source |= SOURCE_HEADINGS.iter().any(|heading| text.starts_with(heading));
        if is_elision(text) {
            self.report.has_elision |= !self.is_in_source && self.report.has_rows();
            return;
        }
        self.report.end_group();
        match text {
            b"-- File:function summary" => self.report.start_table(Grouping::ByFile),
            b"-- Function:file summary" => self.report.start_table(Grouping::ByFunction),
            b"-- Metadata" | b"-- Summary" => {}
            _ if self.is_in_source => self.take_heading(text, out),
            _ if self.report.read_header(text, out) => {}
            _ => {
                self.take_heading(text, out);
                if self.report.sort_event.is_empty()
                    || self.report.has_rows() && !text.ends_with(b"function:file")
                {
                    self.other_text.add(number);
                }
            }
        }
    }

    fn take_heading(&mut self, text: &[u8], out: &mut Builder) {
        if std::mem::take(&mut self.is_heading_ended) {
            self.heading.clear();
        }
        for word in words(text) {
            if !matches!(word, b"file:function" | b"function:file") {
                let name = String::from_utf8_lossy(word);
                self.heading
                    .extend(Some(name.trim_end_matches('_').to_owned()).filter(|name| !name.is_empty()));
                continue;
            }
            if word == b"function:file" {
                self.report.start_table(Grouping::ByFunction);
            } else if !self.report.by_file.places.is_empty() {
                self.end_report(out);
            }
            if self.report.events.is_empty() {
                self.report.events = std::mem::take(&mut self.heading);
            }
        }
    }

    /// Does nothing while the report is still in its header.
    fn end_report(&mut self, out: &mut Builder) {
        self.is_in_source = false;
        if self.report.columns == 0 {
            return;
        }
        let report = std::mem::take(&mut self.report);
        if !report.has_rows() {
            let message = "A report has totals but no table of functions, and was skipped.";
            return out.warn(Loss::Data, None, message);
        }
        if std::mem::take(&mut self.has_calls) {
            out.warn(Loss::None, None, "The callers and callees that --tree lists were skipped. Open the profile itself to see calls.");
        }
        if !report.data_file.is_empty() {
            out.add_detail("Report of", report.data_file.as_bytes());
        }
        let section = section::build(&report, out);
        self.titles.add(section, "Functions", out);
    }
}

/// Prose that only mentions the option does not count.
fn is_command(text: &[u8]) -> bool {
    let command = terminal::command(text).unwrap_or(text);
    words(command).next().is_some_and(|program| program.ends_with(b"callgrind_annotate"))
}

impl Parser for Annotate {
    fn read_line(&mut self, line: Line, _: &mut Builder) -> Result<()> {
        push_line(&mut self.text, line.text);
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        let is_cut = |row: Row| row.name.is_empty() || is_unfinished(row.name);
        match unfinished {
            Some(line) if syntax::row(line.text).is_some_and(is_cut) => {
                let message = "The report ends in the middle of a row, which was left out.";
                out.warn(Loss::End, Some(line.number), message);
            }
            Some(line) => self.read_line(line, out)?,
            None => {}
        }
        let text = std::mem::take(&mut self.text);
        let lines: Vec<_> = Lines::new(&text).collect();
        let mut unwrapper = Unwrapper::new(&lines);
        while let Some((line, is_joined)) = unwrapper.next_line() {
            self.take(line, is_joined, out);
        }
        self.end_report(out);
        self.report = Report::default();
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        if out.sections.is_empty() {
            return Err(Error::new(
                "This is a report of callgrind_annotate or cg_annotate, but it lacks the table of functions. \
                 Copy the rows below \"file:function\" too, or open the profile itself.",
            ));
        }
        self.other_text.report(out);
        Ok(())
    }
}
