//! The few lines whose role depends on what follows them. Blank lines and notices take no place.

use std::collections::VecDeque;

use super::grammar::{
    FRAME_INDENT, HISTOGRAM_INDENT, INT_WIDTH, INTEGER_WIDTHS, Kind, Row, STRING_INDENT, STRING_WIDTH,
    VALUE_WIDTH, classify,
};
use crate::common::numbers::integer;
use crate::common::text::words;
use crate::input::Line;

/// A string key and its value.
const ROW_WIDTH: usize = STRING_WIDTH + VALUE_WIDTH;

#[derive(Default)]
pub struct Token {
    /// Without its indentation.
    pub text: Vec<u8>,
    pub kind: Kind,
    pub indent: usize,
    /// How many blank lines are directly above.
    pub blanks: u32,
    /// A prompt or `^C` stands between this line and the one before.
    pub is_after_prompt: bool,
    /// A probe printed this text after its own name, on the same line.
    pub is_traced: bool,
    pub number: u64,
}

impl Token {
    pub fn width(&self) -> usize {
        self.indent + self.text.len()
    }

    /// The column in which the line's first word ends, if that is an integer.
    pub fn number_end(&self) -> Option<usize> {
        words(&self.text).next().filter(|word| integer(word).is_some()).map(|word| self.indent + word.len())
    }

    /// How far the output was shifted to the right, if this line has DTrace's own layout.
    pub fn margin(&self) -> Option<usize> {
        match self.kind {
            Kind::Frame => self.indent.checked_sub(FRAME_INDENT),
            Kind::HistogramHeader => self.indent.checked_sub(HISTOGRAM_INDENT),
            Kind::Integer(_) => self.width().checked_sub(VALUE_WIDTH.max(self.text.len() + 1)),
            Kind::Row(Row { key_types: Some(types), .. }) if types.starts_with_integer() => self
                .number_end()?
                .checked_sub(INT_WIDTH)
                .map(|margin| margin.min(self.indent.saturating_sub(1))),
            Kind::Row(Row { key_types: Some(_), .. }) => self.indent.checked_sub(STRING_INDENT),
            _ => None,
        }
    }

    /// Whether the line starts where DTrace prints a first key.
    pub fn starts_like_key(&self, margin: usize) -> bool {
        let is_aligned =
            |end| self.indent == margin + 1 || INTEGER_WIDTHS.iter().any(|width| margin + width == end);
        self.indent == margin + STRING_INDENT || self.number_end().is_some_and(is_aligned)
    }

    /// Whether the line ends in a number as wide as a value. That may also be a key of 64 bits.
    pub fn ends_like_value(&self, margin: usize) -> bool {
        match self.kind {
            Kind::Integer(_) => self.width() >= margin + VALUE_WIDTH,
            Kind::Row(row) => row.key_types.is_some(),
            _ => false,
        }
    }

    pub fn is_title(&self) -> bool {
        matches!(self.text.last(), Some(b':' | b','))
    }

    pub fn is_sentence(&self) -> bool {
        matches!(self.text[..], [.., before, b'.' | b'!' | b'?'] if before != b' ')
            && self.text.contains(&b' ')
            || self.text.starts_with(b"```")
    }
}

pub fn indentation(text: &[u8]) -> (usize, &[u8]) {
    let (spaces, text) = text.split_at(text.iter().position(|&byte| byte != b' ').unwrap_or(text.len()));
    let rest = text.trim_ascii_start();
    let advance = |column: usize, byte: &u8| if *byte == b'\t' { column / 8 * 8 + 8 } else { column + 1 };
    (text[..text.len() - rest.len()].iter().fold(spaces.len(), advance), rest)
}

#[derive(Default)]
pub struct Window {
    tokens: VecDeque<Token>,
    /// Buffers to use again, so that no line allocates.
    spare: Vec<Vec<u8>>,
    blanks: u32,
    is_after_prompt: bool,
    has_started: bool,
    last_kind: Kind,
    last_value_width: usize,
    /// The margin of the last line with DTrace's own layout.
    margin: Option<usize>,
    /// Where values end, while they are known to be aligned on the right.
    value_column: usize,
}

impl Window {
    /// Nothing waits, and no gap precedes the next line.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.blanks == 0 && self.tokens.is_empty()
    }

    pub fn skip_blank(&mut self) {
        self.blanks = self.blanks.saturating_add(1);
    }

    pub fn skip_prompt(&mut self) {
        self.is_after_prompt = true;
    }

    /// Whether the last line was data, with at most this many blank lines after it.
    pub fn is_below_data(&self, most_blanks: u32) -> bool {
        let is_text = match self.last_kind {
            Kind::Row(row) => !row.is_padded && self.margin.is_some(),
            kind => matches!(kind, Kind::Text | Kind::End),
        };
        !is_text && self.blanks <= most_blanks && !self.is_after_prompt
    }

    /// Whether this much indentation at the end of the file is the start of a line of data.
    pub fn is_cut_in_indentation(&self, width: usize) -> bool {
        self.margin.is_some_and(|margin| width > margin) && (self.is_below_data(2) || width >= FRAME_INDENT)
    }

    /// `line` has no indentation.
    pub fn push(&mut self, line: Line, indent: usize, kind: Kind, is_traced: bool) {
        let mut text = self.spare.pop().unwrap_or_default();
        text.clear();
        text.extend_from_slice(line.text);
        // Pasting loses the blank lines that output begins with.
        let missing = if std::mem::replace(&mut self.has_started, true) { 0 } else { 2 };
        let token = Token {
            text,
            kind,
            indent,
            blanks: std::mem::take(&mut self.blanks).max(missing),
            is_after_prompt: std::mem::take(&mut self.is_after_prompt),
            is_traced,
            number: line.number,
        };
        self.track_alignment(&token);
        self.tokens.push_back(token);
    }

    pub fn push_end(&mut self) {
        self.tokens.push_back(Token { blanks: u32::MAX, ..Token::default() });
    }

    /// `None` until that line has arrived. Past the end of the file, every line is the end.
    pub fn get(&self, index: usize) -> Option<&Token> {
        self.tokens.get(index).or_else(|| self.tokens.back().filter(|last| matches!(last.kind, Kind::End)))
    }

    pub fn pop(&mut self) {
        self.spare.extend(self.tokens.pop_front().map(|token| token.text));
    }

    fn track_alignment(&mut self, token: &Token) {
        self.last_kind = token.kind;
        self.margin = token.margin().filter(|_| !matches!(token.kind, Kind::Integer(_))).or(self.margin);
        let (is_padded, usual_width) = match token.kind {
            Kind::Integer(_) => (token.indent > 1, VALUE_WIDTH),
            Kind::Row(row) => (row.is_padded, ROW_WIDTH),
            _ => return,
        };
        let width = token.width();
        let is_aligned = is_padded && (width == usual_width || width == self.last_value_width);
        self.value_column = if is_aligned { width } else { 0 };
        self.last_value_width = width;
    }

    /// Whether a last line without a newline lost its end. A paste often lacks the newline alone, but
    /// a value that stops short of its column has lost digits.
    pub fn is_cut_short(&self, text: &[u8]) -> bool {
        let (indent, text) = indentation(text);
        let width = indent + text.len();
        let is_short = width < self.value_column && width + VALUE_WIDTH > self.value_column;
        match (self.last_kind, classify(indent, text, text)) {
            (Kind::Frame | Kind::Annotation, Kind::Integer(_)) if self.last_value_width == 0 => {
                indent > VALUE_WIDTH / 2 && width < VALUE_WIDTH
            }
            (Kind::Bucket(..) | Kind::HistogramHeader, Kind::Integer(_) | Kind::Row(_)) => self.blanks == 0,
            (Kind::Row(_), Kind::Row(_)) => is_short,
            // No row above shows where values end, so the default width is assumed.
            (_, Kind::Row(row)) if indent == 2 && row.is_padded => {
                width < ROW_WIDTH && width + VALUE_WIDTH / 2 > ROW_WIDTH
            }
            (Kind::Integer(_), Kind::Row(_)) => false,
            (Kind::Row(_), Kind::Integer(_)) if self.value_column > 0 => {
                self.blanks == 0 && indent > 0 && width < VALUE_WIDTH
            }
            (_, Kind::Integer(_) | Kind::Row(_)) => is_short,
            (Kind::Row(_) | Kind::Bucket(..) | Kind::HistogramHeader, Kind::Text | Kind::Frame) => {
                self.blanks == 0 && indent > 0 && super::notice::recognise(text).is_none()
            }
            _ => false,
        }
    }
}
