//! Puts wrapped rows together again. With several events a row is far wider than a mail or a terminal.

use super::syntax;
use crate::common::names::is_unfinished;
use crate::common::terminal::is_elision;
use crate::common::text::split_last_word;
use crate::input::Line;

/// A row is parsed again for each piece of its counts, so their number needs a bound.
const MOST_PIECES: usize = 32;

pub struct Unwrapper<'a> {
    rest: &'a [Line<'a>],
    /// The column at which lines were cut, even inside words.
    hard_width: Option<usize>,
    widest: usize,
    joined: Vec<u8>,
    last_width: usize,
}

impl<'a> Unwrapper<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        let widths = || lines.iter().filter(|line| !syntax::is_rule(line.text)).map(|line| line.text.len());
        let widest = widths().max().unwrap_or(0);
        // Breaking at spaces leaves a ragged margin.
        let full = widths().filter(|&width| width == widest).count();
        let nearly_full = widths().filter(|&width| width < widest && width + 4 >= widest).count();
        let cuts_word =
            |pair: &[Line]| pair[0].text.len() == widest && is_inside_word(pair[0].text, pair[1].text);
        let hard_width =
            (full >= 3 && full > nearly_full && lines.windows(2).any(cuts_word)).then_some(widest);
        Self { rest: lines, hard_width, widest, joined: Vec::new(), last_width: 0 }
    }

    /// The next line, and whether it was joined from several.
    pub fn next_line(&mut self) -> Option<(Line<'_>, bool)> {
        let (&first, rest) = self.rest.split_first()?;
        self.rest = rest;
        if syntax::row(first.text).is_none() {
            return Some((first, false));
        }
        self.joined.clear();
        self.joined.extend_from_slice(first.text);
        self.last_width = first.text.len();
        for _ in 0..MOST_PIECES {
            if self.rest.first().is_none_or(|next| ends_row(next.text)) || !lacks_name(&self.joined) {
                break;
            }
            self.join_next();
        }
        let is_text = |line: &&Line| !ends_row(line.text) && !self.starts_row(line.text);
        let pieces = self.rest.iter().take_while(is_text).count();
        // A blank line separates the groups of a tree, and those of cg_annotate since 3.21.
        let is_between_rows = match &self.rest[pieces..] {
            [next, ..] if !ends_row(next.text) => true,
            [blank, next, ..] => blank.text.is_empty() && self.starts_row(next.text),
            _ => false,
        };
        if is_between_rows {
            (0..pieces).for_each(|_| self.join_next());
        } else {
            // Below a table's last row, prose may follow at once.
            for _ in 0..pieces.min(MOST_PIECES) {
                if !self.goes_on() {
                    break;
                }
                self.join_next();
            }
        }
        Some((Line { text: &self.joined, ..first }, self.joined.len() > first.text.len()))
    }

    /// A cut inside a name can leave what looks like a count: the `0 [/bin/app]` of `f.part.0`.
    fn starts_row(&self, line: &[u8]) -> bool {
        syntax::row(line).is_some_and(|row| {
            let is_lone_number = row.counts.len() == 1 && !row.has_shares && line[0] != b' ';
            !(self.hard_width.is_some() && is_lone_number && matches!(row.name, [] | [b'[' | b'(', ..]))
        })
    }

    fn goes_on(&self) -> bool {
        let name = syntax::row(&self.joined).map_or(&[][..], |row| row.name);
        let next = self.rest[0].text;
        let has_object = !syntax::function_and_object(name).1.is_empty();
        let ends_like_row =
            next.ends_with(b"]") || next == b"const" || next.ends_with(b")") && !next.contains(&b' ');
        let last_word = split_last_word(next).1;
        let names_place = syntax::function_and_file(last_word)
            .is_some_and(|(_, file)| file == b"???" || file.contains(&b'/') && !file.starts_with(b"//"));
        !has_object
            && (Some(self.last_width) == self.hard_width
                || is_unfinished(name)
                || name == b"PROGRAM"
                || ends_like_row
                || names_place)
    }

    fn join_next(&mut self) {
        let next = self.rest[0].text;
        // Even `fold -s` cuts a word that is wider than the line.
        let is_wide_word = self.last_width == self.widest
            && !self.joined[self.joined.len() - self.last_width..].contains(&b' ');
        if Some(self.last_width) != self.hard_width && !is_wide_word || next.starts_with(b"[/") {
            self.joined.push(b' ');
        }
        self.joined.extend_from_slice(next);
        (self.rest, self.last_width) = (&self.rest[1..], next.len());
    }
}

/// The break between these lines is inside a number, a path or a name.
fn is_inside_word(line: &[u8], next: &[u8]) -> bool {
    let word = split_last_word(line).1;
    match next.first() {
        Some(b',' | b'%' | b')' | b':' | b']') => true,
        Some(b'a'..=b'z' | b'_') => word.contains(&b'/') && !word.ends_with(b"]") && !word.ends_with(b","),
        _ => false,
    }
}

fn ends_row(line: &[u8]) -> bool {
    let text = line.trim_ascii_start();
    text.is_empty() || text.starts_with(b"--") || is_elision(text)
}

/// Nothing but counts and shares, the last of which may be cut.
fn lacks_name(row: &[u8]) -> bool {
    row.iter().all(|byte| b"0123456789 \t,.-()%<>*".contains(byte))
}
