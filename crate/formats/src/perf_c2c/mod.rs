//! The text of `perf c2c report --stdio`. Each report is a section.

mod columns;
mod rows;
mod section;

use model::{Builder, Count, Error, Loss, Result};
use rustc_hash::FxHashMap;

use self::columns::{Class, Column};
use self::section::Report;
use crate::common::text::{contains, split_once};
use crate::common::{Format, Match, Parser};
use crate::input::{Line, Lines};

pub const FORMAT: Format = Format::new::<PerfC2c>("perf-c2c", "perf c2c", detect);

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Topic {
    #[default]
    Before,
    Summary,
    SharedSummary,
    Details,
    Table,
    Pareto,
}

fn title(text: &[u8]) -> Option<Topic> {
    Some(match text {
        b"Trace Event Information" => Topic::Summary,
        b"Global Shared Cache Line Event Information" => Topic::SharedSummary,
        b"c2c details" => Topic::Details,
        b"Shared Data Cache Line Table" => Topic::Table,
        b"Shared Cache Line Distribution Pareto" => Topic::Pareto,
        _ => return None,
    })
}

fn detect(head: &[u8]) -> Match {
    Match::certain_if(Lines::new(head).any(|line| title(line.text.trim_ascii_start()).is_some()))
}

#[derive(Default)]
struct PerfC2c {
    topic: Topic,
    report: Report,
    has_totals: bool,
    has_columns: bool,
    /// The last `#` line, which may hold the groups of the next one's names.
    groups: Vec<u8>,
    columns: Vec<Column>,
    /// For each cache line that the Pareto table has not reached yet, by index and address: its row in the report.
    awaited: FxHashMap<(i64, u64), usize>,
    /// The line that the Pareto rows are about.
    current: Option<usize>,
}

impl PerfC2c {
    /// Whether the line was understood.
    fn take(&mut self, line: Line, out: &mut Builder) -> Result<bool> {
        let text = line.text.trim_ascii_start();
        if let Some(topic) = title(text) {
            if topic <= self.topic {
                self.end_report(out);
            }
            (self.topic, self.columns, self.current) = (topic, Vec::new(), None);
            return Ok(true);
        }
        if text.iter().all(|byte| b"=-".contains(byte)) {
            // Dashes end a line's rows, so that rows below a damaged heading are not added to the line before.
            let has_rows = |&current: &usize| !self.report.lines[current].rows.is_empty();
            self.current = self.current.filter(|current| text.is_empty() || !has_rows(current));
            return Ok(true);
        }
        Ok(match self.topic {
            Topic::Before | Topic::SharedSummary => true,
            Topic::Summary | Topic::Details => self.take_fact(text, out),
            _ if text[0] == b'#' => return self.take_heading(&text[1..], line.number).map(|()| true),
            Topic::Table => self.take_table_row(text),
            Topic::Pareto => self.take_pareto_row(text, out),
        })
    }

    fn take_fact(&mut self, text: &[u8], out: &mut Builder) -> bool {
        let Some((key, value)) = split_once(text, b':') else { return false };
        let value = value.trim_ascii();
        let mut detail = |label| {
            out.add_detail(label, value);
            true
        };
        let count = match key.trim_ascii() {
            b"Load Operations" => Count::Loads,
            b"Store Operations" => Count::Stores,
            b"Load Local HITM" => Count::LocalHitm,
            b"Load Remote HITM" => Count::RemoteHitm,
            b"Load HIT Local Peer" => Count::LocalPeer,
            b"Load HIT Remote Peer" => Count::RemotePeer,
            b"Events" | b"" => return detail("Event"),
            b"Cachelines sort on" => return detail("Sorted by"),
            b"Cacheline data grouping" | b"Cacheline data groupping" => return detail("Grouped by"),
            _ => return true,
        };
        self.has_totals = true;
        columns::count(value).map(|value| self.report.totals[count] = value).is_some()
    }

    fn take_heading(&mut self, text: &[u8], number: u64) -> Result<()> {
        let groups = std::mem::replace(&mut self.groups, text.to_vec());
        let Some(columns) = columns::columns(&groups, text) else { return Ok(()) };
        let has = |column| columns.contains(&column);
        let has_class = |class| has(Column::Class(class));
        let shows_peers = has_class(Class::LocalPeer) && has_class(Class::RemotePeer);
        let is_complete = (shows_peers || has_class(Class::LocalHitm) && has_class(Class::RemoteHitm))
            && match self.topic {
                Topic::Table => has(Column::Address) && has(Column::Loads) && has(Column::Stores),
                _ => has(Column::Offset) && has_class(Class::StoreHit),
            };
        if !is_complete {
            let message = "This heading lacks columns that perf c2c prints. If lines were cut, wrapped or \
                           respaced, open the original output of `perf c2c report --stdio`.";
            return Err(Error::at(number, message));
        }
        self.report.shows_peers |= shows_peers;
        self.report.is_double |= contains(&groups, b"Double-Cacheline");
        (self.columns, self.has_columns) = (columns, true);
        Ok(())
    }

    fn take_table_row(&mut self, text: &[u8]) -> bool {
        let Some(line) = rows::table_row(&self.columns, text) else { return false };
        self.awaited.insert((line.index, line.address), self.report.lines.len());
        self.report.lines.push(line);
        true
    }

    fn take_pareto_row(&mut self, text: &[u8], out: &mut Builder) -> bool {
        let lines = &mut self.report.lines;
        if self.columns.is_empty() {
            return false;
        }
        if rows::starts_with_percentage(text) {
            let Some(current) = self.current else { return false };
            let Some(row) = rows::access_row(&self.columns, text, &mut out.symbols) else { return false };
            // Only the offsets tell the line size of a Pareto table that was pasted alone.
            self.report.is_double |= (64..128).contains(&row.offset);
            lines[current].rows.push(row);
        } else if let Some(head) = rows::pareto_head(&self.columns, text) {
            let known = self.awaited.remove(&(head.index, head.address));
            self.current = known.or(Some(lines.len()));
            match known {
                Some(known) => lines[known].wholes = head.wholes,
                None => {
                    let message =
                        "A cache line is missing from the table of lines, so its loads are too low.";
                    out.warn(Loss::Data, None, message);
                    lines.push(head);
                }
            }
        } else {
            // Anything but a number starts a line of a call graph.
            return !text[0].is_ascii_digit() || text.starts_with(b"0x");
        }
        true
    }

    fn end_report(&mut self, out: &mut Builder) {
        let Self { report, has_totals, has_columns, awaited, .. } = std::mem::take(self);
        if !has_totals && !has_columns {
            return;
        }
        if !has_columns {
            out.warn(Loss::End, None, "The report ends before its table of cache lines.");
        } else if !awaited.is_empty() {
            out.warn(Loss::End, None, "The report lacks the offsets and functions of some cache lines.");
        }
        report.finish(out);
    }
}

impl Parser for PerfC2c {
    fn read_line(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        if !self.take(line, out)? {
            let message = "A line does not fit the report's layout and was skipped.";
            out.warn(Loss::Data, Some(line.number), message);
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        // A summary's number that was cut would still read as a number.
        if let Some(line) = unfinished
            && (self.topic < Topic::Table || self.take(line, out) != Ok(true))
        {
            let message = "The file ends in the middle of a line, which was left out.";
            out.warn(Loss::End, Some(line.number), message);
        }
        self.end_report(out);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        if out.sections.is_empty() {
            return Err(Error::new(
                "This file has neither the summary nor the tables of `perf c2c report --stdio`.",
            ));
        }
        Ok(())
    }
}
