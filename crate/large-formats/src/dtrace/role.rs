//! Decides the [`Role`] of the window's first line, from what is open and from the lines below.
//! Every function here returns `None` until the lines that it needs have arrived.
//!
//! A line alone often has several readings. This is `@[pid, stack(), ustack()] = count()`:
//!
//! ```text
//!        17                       Key     it ends in column 9, as a 32-bit key does, and a stack follows
//!                                         the kernel's stack is empty, and leaves only its newline
//!               cron`scan+0x12    Frame
//!                11               Value   it ends in column 17, and the entry has frames
//! ```
//!
//! [`is_key_by_layout`] goes by libdtrace's columns, counted from the margin that a paste may have added.
//! The rules after it also read a script's own `printa` formats, and pastes that lost their spaces.

use model::Loss;

use super::grammar::{FRAME_INDENT, Kind, Row, VALUE_WIDTH};
use super::reader::{Reader, Role};
use super::window::{Token, Window};
use super::{grammar, header};
use crate::common::text::words;

/// The most lines that are read ahead to tell rows and frames from prose.
const LONGEST_LOOK: usize = 32;
/// How far to look for the end of a stack. DTrace records 20 frames of the kernel and 100 of a process.
const DEEPEST_STACK: usize = 256;
/// Quoting indents everything by up to four columns, which says nothing about frames.
const QUOTING_INDENT: usize = 4;

pub fn of_first(window: &Window, reader: &Reader) -> Option<Role> {
    let line = window.get(0)?;
    if let (Some(chart), 0) = (reader.table.chart, line.blanks)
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
            // A stack has a blank line above its histogram. Without one, this is a `func()` key.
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

/// `printa("%@d %k\n")` prints each value above its stack. That shows at the second number: the open
/// entry has a number above its frames and no value below them.
fn is_value_of_next_stack(window: &Window, reader: &Reader) -> Option<bool> {
    let (line, next) = (window.get(0)?, window.get(1)?);
    let is_above_frame = next.kind == Kind::Frame && next.blanks == 0;
    Some(line.blanks > 0 && is_above_frame && reader.entry.number_above().is_some())
}

/// Two integer keys and the key `open:entry` read like a record, but a record's CPU ends in column 3.
fn has_wide_first_key(line: &Token) -> bool {
    line.number_end().is_some_and(|end| end >= grammar::INT_WIDTH)
}

/// The text after `:END` or `:tick-1s` begins a table or histogram, or is a remark such as the time.
fn of_traced(window: &Window, reader: &Reader) -> Option<Role> {
    let next = window.get(1)?;
    if next.blanks == 0 && next.kind == Kind::HistogramHeader {
        return Some(Role::Key);
    }
    // `printa` without a format begins with a newline, so text above its rows is not one of them.
    let is_above_default = next.blanks == 0 && next.margin().is_some();
    let is_alone = next.blanks == 0 && !is_row_below(next) && !is_numbered_below(next);
    if is_above_default || is_alone {
        return Some(Role::Traced);
    }
    let role = of_table_line(window, reader)?;
    Some(if matches!(role, Role::Row(_) | Role::TableHeader) { role } else { Role::Traced })
}

/// Whether the first line starts in a key's column, and the rest of an entry follows it.
/// A stack begins with a newline, so an empty stack leaves a blank line or only ends the line of keys.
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
        // A JIT's frame has no module, so its kind is text.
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
        // A number between two stacks is a 64-bit key, or a value in a paste that lost its blank lines.
        (0, _) => entry.is_after_blank && (after.blanks > 0 || has_histogram),
        // A 64-bit key is as wide as a value. If this is a key, the next entry begins with such a number.
        (_, true) => is_first && after.blanks == 0 && after.width() == line.width(),
        (_, false) if reader.table.is_open() && line.blanks == 0 => false,
        (_, false) => line.kind == Kind::Text || value.ends_like_value(margin) || has_histogram,
    })
}

/// All entries of an aggregation have the same keys. So a line in a key's column holds keys if the
/// previous entry had more lines of keys than the open entry has so far.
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

/// The index of the line after the stack that starts at index 1.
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

/// Whether a line that got no other role is the start of a cut entry: it has a key's padding, or stands
/// in a key's column below an entry.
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

/// Whether the first line is a row such as `30 cron`. At least one of the rows must end in text, or the
/// last number would be the value. A header, padding, a symbol or three rows rule out prose.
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

/// Whether the line at `start` is a jstack or JIT frame. Those have no module, so they are known by
/// being indented like other frames.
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
        // In a paste without blank lines and indentation, a table's last row is directly above a stack too.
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
