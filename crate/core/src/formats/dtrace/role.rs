//! Decides what a line means from what is open and what follows. `None` asks for more lines.

use super::header;
use super::line::{Chart, Kind, Row, integer, is_bar, split_last_word};
use super::reader::Reader;
use super::window::{Token, VALUE_WIDTH, Window};

/// How far to look for proof that indented text is a stack.
const LONGEST_LOOK: usize = 32;
/// Quoting indents everything by up to four columns, which says nothing about frames.
const QUOTING_INDENT: usize = 4;
/// By default a string key is indented by 2 and frames by 14.
const KEY_TO_FRAME: usize = 12;
/// An `int` key ends in column 9.
const INT_KEY_TO_FRAME: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The line is what it looks like.
    Plain,
    Frame,
    /// A key of the stack entry or histogram that follows or surrounds it.
    Key,
    /// Ends a stack entry, perhaps after more keys.
    Value {
        key_end: usize,
        value: i128,
    },
    Row(Row),
    TableHeader,
    /// One of two lines that may be rows without their padding, or prose.
    DoubtfulRow,
    Text,
}

pub fn of_first(window: &Window, reader: &Reader) -> Option<Role> {
    let line = window.get(0)?;
    if let (Some(chart), 0) = (reader.table.chart(), line.blanks)
        && let Some(row) = chart_row(chart, line)
    {
        return Some(Role::Row(row));
    }
    match line.kind {
        Kind::Frame if !reader.entry.is_empty() || reader.stacks.is_open() => Some(Role::Frame),
        Kind::Frame => {
            // `@[func(arg0)] = quantize()`; a blank line would follow a stack.
            let next = window.get(1)?;
            let is_key = next.kind == Kind::HistogramHeader && next.blanks == 0;
            Some(if is_key { Role::Key } else { Role::Frame })
        }
        Kind::Annotation if reader.entry.is_empty() => Some(Role::Text),
        Kind::Integer(_) | Kind::Row(_) | Kind::Text => by_neighbours(line, window, reader),
        _ => Some(Role::Plain),
    }
}

fn by_neighbours(line: &Token, window: &Window, reader: &Reader) -> Option<Role> {
    let next = window.get(1)?;
    if is_bare_frame(window, 0, reader)? {
        return Some(Role::Frame);
    }
    if next.kind == Kind::HistogramHeader && is_histogram_key(line, next) {
        return Some(Role::Key);
    }
    let is_above_frame =
        next.kind == Kind::Frame || !reader.entry.is_record() && is_bare_frame(window, 1, reader)?;
    if !reader.entry.is_empty() {
        let is_between_stacks = is_above_frame && line.blanks == 0 && next.blanks == 0;
        match line.kind {
            Kind::Integer(_) if is_between_stacks && line.width() + INT_KEY_TO_FRAME == next.indent => {
                return Some(Role::Key);
            }
            Kind::Integer(value) => return Some(Role::Value { key_end: 0, value }),
            Kind::Row(Row { key_end, value, is_padded, .. }) if is_padded || line.blanks == 0 => {
                return Some(Role::Value { key_end, value });
            }
            _ if reader.entry.is_record() => {}
            // Keys between two stacks, or on a line of their own above the value.
            _ if line.blanks == 0 && next.blanks <= 1 && (is_above_frame || is_integer(next)) => {
                return Some(Role::Key);
            }
            _ => {}
        }
    }
    if !line.is_title() && !line.is_sentence() && is_stack_key(window, is_above_frame, reader)? {
        return Some(Role::Key);
    }
    match line.kind {
        Kind::Row(row) => of_row(row, window, reader),
        Kind::Integer(value) if is_row_with_empty_key(line, next, reader) => {
            Some(Role::Row(Row { key_end: 0, value_end: line.text.len(), value, is_padded: true }))
        }
        Kind::Integer(_) => Some(Role::Plain),
        _ if is_row_below(next) && header::is_header(&line.text) => Some(Role::TableHeader),
        _ => Some(Role::Text),
    }
}

fn is_integer(line: &Token) -> bool {
    matches!(line.kind, Kind::Integer(_))
}

fn is_row_below(line: &Token) -> bool {
    line.blanks == 0 && matches!(line.kind, Kind::Row(_))
}

fn is_loose_text(line: &Token) -> bool {
    matches!(line.kind, Kind::Text | Kind::Row(Row { is_padded: false, .. }))
}

/// jstack and JIT frames have no module, so only their indentation tells.
fn is_bare_frame(window: &Window, start: usize, reader: &Reader) -> Option<bool> {
    let line = window.get(start)?;
    if !is_loose_text(line) {
        return Some(false);
    }
    let entry = &reader.entry;
    if let Some(record_indent) = entry.record_indent() {
        if line.blanks == 0 && line.indent > record_indent + QUOTING_INDENT {
            return Some(entry.is_empty() || line.indent == entry.indent);
        }
        if line.blanks == 0 {
            return Some(false);
        }
    }
    let is_deep = line.indent > QUOTING_INDENT;
    if line.indent == entry.indent {
        if is_deep && (reader.stacks.is_open() || !entry.is_empty()) && !line.is_title() {
            return Some(true);
        }
        if start == 0 && !entry.is_empty() && line.blanks == 0 && !entry.is_record() {
            // Without indentation, "sshd 6" after the frames is a key and the value.
            let next = window.get(1)?;
            let goes_on = next.blanks == 0 && next.kind != Kind::HistogramHeader;
            return Some(line.kind == Kind::Text && goes_on && !line.is_sentence());
        }
    }
    if line.indent == 0 || line.is_title() || line.is_sentence() {
        return Some(false);
    }
    let mut has_text = line.kind == Kind::Text;
    for length in 1..LONGEST_LOOK {
        let below = window.get(start + length)?;
        if below.blanks > 0 {
            return Some(false);
        } else if below.indent == line.indent && below.kind == Kind::Frame {
            return Some(is_deep || length > 1);
        } else if below.indent != line.indent || !is_loose_text(below) {
            let is_default_layout = below.width() + 2 + KEY_TO_FRAME == line.indent + VALUE_WIDTH;
            return Some(is_integer(below) && is_default_layout && line.indent >= 2 + KEY_TO_FRAME);
        }
        has_text |= below.kind == Kind::Text;
    }
    Some(has_text && line.indent >= 2 + KEY_TO_FRAME)
}

fn is_histogram_key(line: &Token, header: &Token) -> bool {
    match header.blanks + u32::from(header.is_after_prompt) {
        0 => !line.is_title() && !line.text.starts_with(b"```"),
        1 => line.indent > 0 && is_loose_text(line) && !line.is_title() && !line.is_sentence(),
        _ => false,
    }
}

/// Whether the first line holds the keys that a stack entry begins with.
fn is_stack_key(window: &Window, is_above_frame: bool, reader: &Reader) -> Option<bool> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    let is_directly_above = next.blanks == 0 && !next.is_after_prompt;
    if is_above_frame && is_directly_above {
        // Where blank lines were lost with the indentation, a table's last row stands there too.
        return Some(!(next.indent == 0 && is_row_below(line) && reader.table.is_open()));
    }
    if next.blanks > 1 || next.is_after_prompt {
        return Some(false);
    }
    // The stack after the keys is empty, so a blank line or the value follows.
    if reader.stacks.key_indent().is_some_and(|indent| line.kind == Kind::Text && line.indent == indent) {
        return Some(is_above_frame || is_integer(next));
    }
    if line.kind != Kind::Text || reader.stacks.is_open() {
        return Some(false);
    }
    if is_above_frame {
        return Some(line.indent + KEY_TO_FRAME == next.indent);
    }
    if !is_integer(next) {
        return Some(false);
    }
    let (second_key, frame) = (window.get(2)?, window.get(3)?);
    let is_key = second_key.kind == Kind::Text && second_key.indent == line.indent && second_key.blanks == 0;
    Some(is_key && frame.kind == Kind::Frame && frame.blanks == 0)
}

fn of_row(row: Row, window: &Window, reader: &Reader) -> Option<Role> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    if line.blanks > 0
        && reader.stacks.has_keys_beside_values()
        && !is_row_below(next)
        && (row.is_padded || next.kind == Kind::Frame)
    {
        return Some(Role::Value { key_end: row.key_end, value: row.value });
    }
    let follows_row = line.blanks == 0 && reader.table.is_open();
    let is_data = row.is_padded || follows_row || is_row_below(next) && is_row_below(window.get(2)?);
    let is_one_word = !line.text[..row.key_end].contains(&b' ');
    Some(match is_data {
        true => Role::Row(row),
        false if is_one_word && is_row_below(next) => Role::DoubtfulRow,
        false => Role::Text,
    })
}

/// An empty string key leaves only the value, far to the right and in line with the other rows.
fn is_row_with_empty_key(line: &Token, next: &Token, reader: &Reader) -> bool {
    let is_below_row = line.blanks == 0 && reader.table.is_open() && reader.table.last_width == line.width();
    line.indent > 2 * VALUE_WIDTH && (is_below_row || is_row_below(next) && next.width() == line.width())
}

/// `XACML store |@@@@   5` or `mumble  0 : X : 2  | 1`
fn chart_row(chart: Chart, line: &Token) -> Option<Row> {
    let (before, count) = split_last_word(&line.text);
    let axis = before.iter().rposition(|&byte| byte == b'|')?;
    let key = match chart {
        Chart::Bars => {
            let bar_start = before[..axis].iter().rposition(|&byte| !is_bar(byte)).map_or(0, |last| last + 1);
            // A key may end in letters that are not ASCII, as the bar may; a space parts the two.
            let gap = before[bar_start..axis].iter().position(|&byte| byte == b' ');
            &before[..bar_start + gap.unwrap_or(0)]
        }
        Chart::Packed => {
            let mut parts = before[..axis].rsplitn(3, |&byte| byte == b':');
            let key = split_last_word(parts.nth(2)?.trim_ascii_end()).0.trim_ascii_end();
            key.strip_suffix(b" <").unwrap_or(key)
        }
    };
    let key_end = key.trim_ascii_end().len();
    Some(Row { key_end, value_end: line.text.len(), value: integer(count)?, is_padded: true })
}
