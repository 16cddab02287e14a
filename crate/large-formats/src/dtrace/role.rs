//! Decides what a line means from what is open and what follows. `None` asks for more lines.

use model::Loss;

use super::grammar::{FRAME_INDENT, Kind, Row, VALUE_WIDTH};
use super::reader::Reader;
use super::window::{Token, Window};
use super::{grammar, header};
use crate::common::text::words;

/// How far to look for proof of what a line is.
const LONGEST_LOOK: usize = 32;
/// How far to look for the end of a stack. DTrace records 20 frames of the kernel and 100 of a process.
const DEEPEST_STACK: usize = 256;
/// Quoting indents everything by up to four columns, which says nothing about frames.
const QUOTING_INDENT: usize = 4;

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
    /// `printa("%@d %k\n")`
    ValueAboveStack,
    Row(Row),
    TableHeader,
    /// One of two lines that may be rows without their padding, or prose.
    DoubtfulRow(Loss),
    KeyWithoutValue(Loss),
    /// Text that a probe printed after its name.
    Traced,
    Text,
}

pub fn of_first(window: &Window, reader: &Reader) -> Option<Role> {
    let line = window.get(0)?;
    if let (Some(chart), 0) = (reader.table.chart(), line.blanks)
        && let Some(row) = grammar::chart_row(chart, &line.text)
    {
        return Some(Role::Row(row));
    }
    if line.is_traced {
        return of_traced(window, reader);
    }
    match line.kind {
        // `@[func(arg0), stack()]` has a key that reads like a frame.
        Kind::Frame if line.margin().is_none() && is_key_by_layout(window, reader)? => Some(Role::Key),
        Kind::Frame if !reader.entry.is_empty() || reader.stacks.is_open() => Some(Role::Frame),
        Kind::Frame => {
            // A blank line would follow a stack.
            let next = window.get(1)?;
            let is_key = next.kind == Kind::HistogramHeader && next.blanks == 0;
            Some(if is_key { Role::Key } else { Role::Frame })
        }
        Kind::Annotation if reader.entry.is_empty() => Some(Role::Text),
        Kind::Record { is_exact: false, .. }
            if has_wide_first_key(line) && is_key_by_layout(window, reader)? =>
        {
            Some(Role::Key)
        }
        Kind::Record { is_exact: false, .. }
            if !reader.has_record_header && is_value_first(window, reader)? =>
        {
            grammar::loose_value_first(&line.text).map(Role::Row).or(Some(Role::Plain))
        }
        Kind::Integer(_) if is_value_of_next_stack(window, reader)? => Some(Role::ValueAboveStack),
        Kind::Integer(_) | Kind::Row(_) | Kind::Keys | Kind::Text => by_neighbours(line, window, reader),
        _ => Some(Role::Plain),
    }
}

/// Whether a number stands above frames as one did above the open stack, with no value between the two.
fn is_value_of_next_stack(window: &Window, reader: &Reader) -> Option<bool> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    let is_above_frame = next.kind == Kind::Frame && next.blanks == 0;
    Some(line.blanks > 0 && is_above_frame && reader.entry.number_above().is_some())
}

/// A record's CPU ends in column 3.
fn has_wide_first_key(line: &Token) -> bool {
    line.number_end().is_some_and(|end| end >= grammar::INT_WIDTH)
}

/// What follows `:END` is the first line of a table or histogram, or only a remark such as the time.
fn of_traced(window: &Window, reader: &Reader) -> Option<Role> {
    let next = window.get(1)?;
    if next.blanks == 0 && next.kind == Kind::HistogramHeader {
        return Some(Role::Key);
    }
    // The default layout begins with a newline, so it never shares the line.
    let is_above_default = next.blanks == 0 && next.margin().is_some();
    let is_alone = next.blanks == 0 && !is_row_below(next) && !is_numbered_below(next);
    if is_above_default || is_alone {
        return Some(Role::Traced);
    }
    let role = of_table_line(window, reader)?;
    Some(if matches!(role, Role::Row(_) | Role::TableHeader) { role } else { Role::Traced })
}

/// Whether the first line holds an entry's keys, by where it stands to the frame, value or histogram
/// below. Each stack begins with a newline, so one that is empty leaves no line or a blank one.
fn is_key_by_layout(window: &Window, reader: &Reader) -> Option<bool> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    let (entry, stacks) = (&reader.entry, &reader.stacks);
    let is_above_histogram = next.kind == Kind::HistogramHeader;
    let most_blanks = u32::from(entry.is_empty()) + u32::from(is_above_histogram);
    if line.indent == 0 || next.indent == 0 || next.is_after_prompt || next.blanks > most_blanks {
        return Some(false);
    }
    if line.kind == Kind::Keys || is_key_as_before(line, reader) {
        let is_key = next.number_end().is_some()
            || next.starts_like_key(entry.indent.saturating_sub(FRAME_INDENT))
            || next.indent == line.indent;
        return Some(next.kind != Kind::Text || next.indent >= FRAME_INDENT || is_key);
    }
    let is_above_keys =
        entry.is_empty() && next.blanks == 0 && next.kind != Kind::Frame && !is_above_histogram && {
            let frame = window.get(2)?;
            frame.kind == Kind::Frame
                && frame.blanks == 0
                && frame.margin().is_some_and(|margin| next.starts_like_key(margin))
        };
    let margin = match next.kind {
        _ if is_above_keys => window.get(2)?.margin(),
        // A JIT's frame.
        Kind::Text => next.indent.checked_sub(FRAME_INDENT).filter(|_| next.number_end().is_none()),
        Kind::Frame => next.margin(),
        _ if !entry.is_empty() => entry.indent.checked_sub(FRAME_INDENT),
        Kind::Row(_) => None,
        _ => next.margin(),
    };
    let Some(margin) = margin.filter(|&margin| line.starts_like_key(margin)) else { return Some(false) };
    let is_like_value = line.ends_like_value(margin);
    let is_first = !stacks.is_open() && !reader.table.is_open() && !entry.is_record();
    if is_above_histogram {
        return Some(next.blanks == 0 || !entry.is_empty() && !is_like_value && is_first);
    }
    if is_above_keys || !matches!(next.kind, Kind::Frame | Kind::Text) {
        let is_plain_text = line.number_end().is_none() && next.blanks > 0;
        return Some(is_first && !is_like_value && !is_plain_text);
    }
    if next.blanks == 0 && (entry.is_empty() || !is_like_value || !entry.keys.is_empty()) {
        return Some(next.kind == Kind::Frame);
    }
    if line.is_title() || line.is_sentence() || entry.is_record() || next.kind != Kind::Frame {
        return Some(false);
    }
    let end = end_of_stack(window)?;
    let (value, after) = (window.get(end)?, window.get(end + 1)?);
    let has_histogram = [value.kind, after.kind].contains(&Kind::HistogramHeader);
    Some(match (next.blanks, is_like_value) {
        // A paste that lost its blank lines has a value between any two stacks.
        (0, _) => entry.is_after_blank && (after.blanks > 0 || has_histogram),
        // If this number is a key, the next entry begins with one too.
        (_, true) => is_first && after.blanks == 0 && after.width() == line.width(),
        (_, false) if reader.table.is_open() && line.blanks == 0 => false,
        (_, false) => line.kind == Kind::Text || value.ends_like_value(margin) || has_histogram,
    })
}

/// Whether the entry before had a line of keys that this one still lacks.
fn is_key_as_before(line: &Token, reader: &Reader) -> bool {
    let (entry, before) = (&reader.entry, reader.stacks.key_layout);
    let Some(margin) = entry.indent.checked_sub(FRAME_INDENT) else { return false };
    let is_in_entry = !entry.is_empty() || !entry.keys.is_empty();
    let is_after_stack = line.blanks > reader.stacks.blanks_after_entry();
    entry.key_layout.lines < before.lines
        && (is_in_entry
            || if is_after_stack { before.may_follow_stack } else { before.indent_above.is_some() })
        && line.starts_like_key(margin)
        && (before.is_like_value || !line.ends_like_value(margin))
}

/// The place of the first line that is not part of the stack below the first.
fn end_of_stack(window: &Window) -> Option<usize> {
    let indent = window.get(1)?.indent;
    for place in 2..DEEPEST_STACK {
        let line = window.get(place)?;
        if !(matches!(line.kind, Kind::Frame | Kind::Annotation)
            || is_loose_text(line) && line.indent == indent)
        {
            return Some(place);
        }
    }
    Some(DEEPEST_STACK)
}

fn by_neighbours(line: &Token, window: &Window, reader: &Reader) -> Option<Role> {
    let next = window.get(1)?;
    if is_key_by_layout(window, reader)? {
        return Some(Role::Key);
    }
    if is_bare_frame(window, 0, reader)? {
        return Some(Role::Frame);
    }
    if next.kind == Kind::HistogramHeader && is_histogram_key(line, next) {
        return Some(Role::Key);
    }
    let is_above_key =
        reader.entry.indent.checked_sub(FRAME_INDENT).is_some_and(|margin| next.starts_like_key(margin));
    let is_above_frame = next.kind == Kind::Frame && !is_above_key
        || !reader.entry.is_record() && is_bare_frame(window, 1, reader)?;
    if !reader.entry.is_empty() {
        match line.kind {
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
    match of_table_line(window, reader)? {
        Role::Text | Role::Plain if is_key_without_value(line, next, reader) => {
            Some(Role::KeyWithoutValue(if next.kind == Kind::End { Loss::End } else { Loss::Data }))
        }
        role => Some(role),
    }
}

fn of_table_line(window: &Window, reader: &Reader) -> Option<Role> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    if let Some(row) = grammar::loose_value_first(&line.text)
        && is_value_first(window, reader)?
    {
        return Some(Role::Row(row));
    }
    match line.kind {
        Kind::Row(row) => of_row(row, window, reader),
        Kind::Integer(value) if is_row_with_empty_key(line, next, reader) => {
            Some(Role::Row(Row { value, is_padded: true, ..Row::default() }))
        }
        Kind::Integer(_) => Some(Role::Plain),
        _ if (is_row_below(next) || is_numbered_below(next))
            && header::is_header(&line.text)
            && window.get(2)?.kind != Kind::HistogramHeader =>
        {
            Some(Role::TableHeader)
        }
        _ if is_numbered(line) && is_numbered_below(next) && is_pair(line) && is_pair(next) => {
            Some(Role::DoubtfulRow(Loss::Data))
        }
        _ => Some(Role::Text),
    }
}

/// Whether the line stands where the next entry would begin.
fn is_key_without_value(line: &Token, next: &Token, reader: &Reader) -> bool {
    let follows = |(above, margin): (Kind, usize)| {
        let is_next = match above {
            Kind::Bucket(_) => line.blanks == 1 && next.kind == Kind::End && !line.is_sentence(),
            _ => line.blanks == 0,
        };
        is_next && !line.is_after_prompt && line.starts_like_key(margin) && !line.ends_like_value(margin)
    };
    line.kind == Kind::Keys && line.indent > 0 && !reader.entry.is_record()
        || reader.above.is_some_and(follows)
}

/// Whether the lines from the first on begin with their values. One that does not end in a number
/// shows it, and prose is ruled out as for other rows: by padding, a symbol, or three in a row.
fn is_value_first(window: &Window, reader: &Reader) -> Option<bool> {
    let line = window.get(0)?;
    let is_in_table = line.blanks == 0 && !line.is_after_prompt && reader.table.is_open();
    if !is_numbered(line) || is_in_table && reader.table.has_rows() {
        return Some(is_numbered(line) && reader.table.is_value_first());
    }
    let (mut length, mut has_text) = (1, line.kind == Kind::Text);
    while length < LONGEST_LOOK && is_numbered_below(window.get(length)?) {
        has_text |= window.get(length)?.kind == Kind::Text;
        length += 1;
    }
    let is_padded =
        line.indent > QUOTING_INDENT || length > 1 && (line.indent > 0 || line.text.contains(&b'\t'));
    let is_symbol = line.text.iter().filter(|&&byte| byte == b'`').count() == 1;
    let is_traced_text = reader.entry.is_record() && line.blanks == 0 && !line.is_traced;
    Some(
        has_text
            && !is_traced_text
            && !line.is_sentence()
            && (is_in_table || is_padded || is_symbol || length >= 3),
    )
}

fn is_numbered(line: &Token) -> bool {
    matches!(
        line.kind,
        Kind::Text | Kind::Row(Row { key_types: None, .. }) | Kind::Record { is_exact: false, .. }
    ) && line.number_end().is_some()
}

fn is_numbered_below(line: &Token) -> bool {
    line.blanks == 0 && is_numbered(line)
}

fn is_pair(line: &Token) -> bool {
    words(&line.text).count() == 2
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
            let is_default_layout = below.width() + FRAME_INDENT == line.indent + VALUE_WIDTH;
            return Some(is_integer(below) && is_default_layout && line.indent >= FRAME_INDENT);
        }
        has_text |= below.kind == Kind::Text;
    }
    Some(has_text && line.indent >= FRAME_INDENT)
}

fn is_histogram_key(line: &Token, header: &Token) -> bool {
    match header.blanks + u32::from(header.is_after_prompt) {
        0 => !line.is_title() && !line.text.starts_with(b"```"),
        1 => line.indent > 0 && is_loose_text(line) && !line.is_title() && !line.is_sentence(),
        _ => false,
    }
}

/// Whether the first line holds the keys that a stack entry begins with, in a layout that is not DTrace's own.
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
    if reader
        .stacks
        .key_layout
        .indent_above
        .is_some_and(|indent| line.kind == Kind::Text && line.indent == indent)
    {
        return Some(is_above_frame || is_integer(next));
    }
    if line.kind != Kind::Text || reader.stacks.is_open() || !is_integer(next) {
        return Some(false);
    }
    let (second_key, frame) = (window.get(2)?, window.get(3)?);
    let is_key = second_key.kind == Kind::Text && second_key.indent == line.indent && second_key.blanks == 0;
    Some(is_key && frame.kind == Kind::Frame && frame.blanks == 0)
}

fn of_row(row: Row, window: &Window, reader: &Reader) -> Option<Role> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    if (line.blanks > 0 || !reader.entry.keys.is_empty())
        && reader.stacks.key_layout.is_beside_value
        && (!is_row_below(next) || !reader.entry.keys.is_empty())
        && (row.is_padded || next.kind == Kind::Frame)
    {
        return Some(Role::Value { key_end: row.key_end, value: row.value });
    }
    let follows_row = line.blanks == 0 && reader.table.is_open();
    let is_data = row.is_padded || follows_row || is_row_below(next) && is_row_below(window.get(2)?);
    Some(match is_data {
        true => Role::Row(row),
        false if is_pair(line) && is_row_below(next) => {
            Role::DoubtfulRow(if is_pair(next) { Loss::Data } else { Loss::None })
        }
        false => Role::Text,
    })
}

/// An empty string key leaves only the value, far to the right and in line with the other rows.
fn is_row_with_empty_key(line: &Token, next: &Token, reader: &Reader) -> bool {
    let is_below_row = line.blanks == 0 && reader.table.is_open() && reader.table.last_width == line.width();
    line.indent > 2 * VALUE_WIDTH && (is_below_row || is_row_below(next) && next.width() == line.width())
}
