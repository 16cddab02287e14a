//! Tells DTrace's output from other text. A table carries no mark, and logs, code and prose have lines
//! that end in numbers too, so unmarked text must look like a table and like little else.

use super::grammar::{Arrow, Kind, Row, VALUE_WIDTH, classify};
use super::header::is_header;
use super::notice::Notice;
use super::window::indentation;
use super::{grammar, names, notice};
use crate::common::text::{contains, words};
use crate::common::{Match, terminal};
use crate::input::Lines;

/// How many lines of other text one line of unmarked data outweighs.
const TEXT_PER_LOOSE_LINE: usize = 3;
const TEXT_PER_EXACT_VALUE: usize = 10;
const TEXT_PER_EXACT_ROW: usize = 30;
const MOST_UNPADDED_KEYS: usize = 4;

#[derive(Default)]
struct Evidence {
    /// In lines of other text.
    weight: usize,
    other_lines: usize,
    rows: Rows,
}

/// Consecutive rows.
#[derive(Default)]
struct Rows {
    count: usize,
    padded: usize,
    exact: usize,
    implausible: usize,
    has_header: bool,
    is_value_first: bool,
    rises: usize,
    falls: usize,
    last_value: i128,
}

pub fn detect(head: &[u8]) -> Match {
    let mut evidence = Evidence::default();
    let (mut above, mut above_text): (Kind, &[u8]) = (Kind::End, b"");
    let (mut is_foreign, mut has_command) = (false, false);
    for line in Lines::new(head) {
        let (indent, text) = indentation(terminal::without_interrupt(line.text));
        if text.is_empty() {
            evidence.end_rows();
            above_text = b"";
            continue;
        }
        let kind = classify(indent, text, text);
        match kind.may_be_notice().then(|| notice::recognise(text)).flatten() {
            Some(Notice::Start | Notice::Status | Notice::Warning(_) | Notice::Failure) => {
                return Match::Certain;
            }
            // Accepted here, so that the parser can name the other tool in its error.
            Some(Notice::Foreign(_)) => evidence.weight += TEXT_PER_EXACT_ROW,
            Some(Notice::Prompt(command)) if terminal::runs_dtrace(command) => has_command = true,
            // A comment such as `# mounts` reads like a prompt too.
            Some(Notice::Prompt(_)) => evidence.other_lines += 1,
            Some(_) => {}
            None => {
                if is_mark(kind, indent, above, above_text) {
                    return Match::Certain;
                }
                is_foreign |= kind.may_be_notice() && is_foreign_mark(text);
                evidence.weigh(kind, indent, text, above, above_text);
                (above, above_text) = (kind, text);
            }
        }
    }
    evidence.end_rows();
    let is_enough = evidence.weight > 0 && (has_command || evidence.weight >= evidence.other_lines);
    if is_enough && !is_foreign { Match::Possible } else { Match::No }
}

fn is_mark(kind: Kind, indent: usize, above: Kind, above_text: &[u8]) -> bool {
    match kind {
        Kind::RecordHeader | Kind::HistogramHeader | Kind::ChartHeader(_) => true,
        // These may be rows whose values, coming first, were taken off as line numbers.
        Kind::Frame if indent == 0 => false,
        Kind::Integer(_) | Kind::Frame => {
            above == Kind::Frame && above_text.contains(&b'`') && contains(above_text, b"+0x")
        }
        _ => false,
    }
}

/// bpftrace, Callgrind and Massif also end lines in numbers.
fn is_foreign_mark(text: &[u8]) -> bool {
    let starts = ["Attaching ", "Attached ", "@[", "@:", "events:", "fn=", "snapshot=", "Massif arguments:"];
    starts.iter().any(|start| text.starts_with(start.as_bytes())) || text[0] == b'@' && contains(text, b"]:")
}

/// Assignments, lists, folded stacks, and log lines with their times.
fn is_implausible(keys: &[u8], has_columns: bool) -> bool {
    let has_seconds = keys.windows(3).any(|part| matches!(part, [b'0'..=b'9', b':', b' ']));
    let has_time = keys.windows(4).any(|part| matches!(part, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']));
    let has_date = matches!(keys, [b'0'..=b'9', _, _, _, b'-' | b'/', _, _, b'-' | b'/', ..]);
    let is_code = keys.starts_with(b"#") || keys.last().is_some_and(|last| b"=,;:+-*<>|".contains(last));
    let is_wordy =
        words(keys).count() > MOST_UNPADDED_KEYS || keys.iter().any(|byte| b";=,\"".contains(byte));
    has_seconds || has_time || has_date || is_code || !has_columns && is_wordy
}

impl Evidence {
    fn weigh(&mut self, kind: Kind, indent: usize, text: &[u8], above: Kind, above_text: &[u8]) {
        let row = match kind {
            Kind::Row(row) if self.rows.is_value_first => grammar::loose_value_first(text).or(Some(row)),
            Kind::Row(row) => Some(row),
            Kind::Text if indent > 0 || text.contains(&b'`') => grammar::loose_value_first(text),
            _ => None,
        };
        if let (Some(row), false) = (row, above == Kind::Frame) {
            self.rows.has_header |= self.rows.count == 0 && is_header(above_text);
            return self.rows.push(row, indent, text);
        }
        self.end_rows();
        match kind {
            Kind::Integer(_) | Kind::Row(_) if above == Kind::Frame => self.weight += TEXT_PER_LOOSE_LINE,
            Kind::Integer(_) if indent > 0 && indent + text.len() >= VALUE_WIDTH => {
                let is_exact = indent + text.len() == VALUE_WIDTH;
                self.weight += if is_exact { TEXT_PER_EXACT_VALUE } else { TEXT_PER_LOOSE_LINE };
            }
            Kind::Record { .. } | Kind::Flow { arrow: Arrow::Call | Arrow::Return, .. } => {
                self.weight += TEXT_PER_LOOSE_LINE;
            }
            Kind::Frame | Kind::Annotation => {}
            _ => self.other_lines += 1,
        }
    }

    fn end_rows(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        // Values fall where one aggregation follows another, so a few falls are allowed.
        let is_sorted =
            rows.rises.min(rows.falls) * 3 <= rows.rises.max(rows.falls) && rows.rises + rows.falls > 0;
        let is_padded = rows.padded * 2 > rows.count;
        let is_table = rows.has_header || is_sorted && (is_padded || rows.count >= 3);
        if rows.exact * 2 > rows.count {
            self.weight += rows.count * TEXT_PER_EXACT_ROW;
        } else if (is_table || is_padded) && rows.implausible * 2 < rows.count {
            self.weight += rows.count * if is_table { TEXT_PER_LOOSE_LINE } else { 1 };
        } else {
            self.other_lines += rows.count;
        }
    }
}

impl Rows {
    fn push(&mut self, row: Row, indent: usize, text: &[u8]) {
        let keys = &text[row.key_start..row.key_end];
        let is_padded = row.is_padded || row.key_start > 0 && names::is_frame(keys) && keys.contains(&b'`');
        let is_wide = indent > 0 && row.is_padded && text.len() - row.key_end >= VALUE_WIDTH;
        let is_line_number = row.key_start > 0 && !is_padded && row.value == self.last_value + 1;
        let is_implausible = is_line_number || is_implausible(keys, is_padded || self.has_header);
        self.exact +=
            usize::from(row.key_types.is_some() || is_wide && !keys.ends_with(b"=") && !keys.ends_with(b":"));
        self.padded += usize::from(is_padded);
        self.implausible += usize::from(is_implausible);
        self.rises += usize::from(self.count > 0 && row.value > self.last_value);
        self.falls += usize::from(self.count > 0 && row.value < self.last_value);
        (self.last_value, self.is_value_first) = (row.value, row.key_start > 0);
        self.count += 1;
    }
}
