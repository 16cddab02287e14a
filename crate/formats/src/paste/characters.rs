//! Terminal codes, odd spaces, invisible characters and carriage returns.
//!
//! A name may hold any of these. So a kind is removed only if it also stands where no name can: at
//! the start of a line, in padding, or beside a number.

use crate::common::detector::Detector;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const WIDEST_MOVE: u8 = 200;

#[derive(Clone, Default)]
pub struct Characters {
    has_codes: bool,
    has_odd_spaces: bool,
    has_invisibles: bool,
    returns: Returns,
    code: Code,
    /// The start of a character that may be odd.
    pending: Vec<u8>,
    is_after_return: bool,
    is_inside_line: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Returns {
    #[default]
    Kept,
    /// Carriage returns in a text that has newlines too. Each ends a line unless that line is empty.
    Stray,
    LineEnds,
}

/// The part of a terminal code that is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Code {
    #[default]
    None,
    Start,
    /// After `ESC [`, with the number so far.
    Control(u8),
    /// A window title or a link.
    Text,
}

#[derive(Clone, Copy, PartialEq)]
enum Odd {
    Space,
    Invisible,
}

/// The kind and length of an odd character at the start of `text`. Joiners belong to words, and stay.
fn odd(text: &[u8]) -> Option<(Odd, usize)> {
    match text {
        [0xc2, 0xa0, ..] => Some((Odd::Space, 2)),
        [0xe2, 0x80, 0x80..=0x8a | 0xaf, ..] => Some((Odd::Space, 3)),
        [0xc2, 0xad, ..] => Some((Odd::Invisible, 2)),
        [0xe2, 0x80, 0x8b | 0x8e | 0x8f, ..] | [0xe2, 0x81, 0xa0, ..] | [0xef, 0xbb, 0xbf, ..] => {
            Some((Odd::Invisible, 3))
        }
        _ => None,
    }
}

impl Characters {
    pub fn find(head: &[u8], detector: Detector) -> Option<Self> {
        let (mut sure, mut seen) = (Self::default(), Self::default());
        let (mut newlines, mut returns) = (0, 0);
        for (at, &byte) in head.iter().enumerate() {
            newlines += usize::from(byte == b'\n');
            if !matches!(byte, ESCAPE | b'\r' | 0xc2 | 0xe2 | 0xef) {
                continue;
            }
            let (before, rest) = (at.checked_sub(1).map_or(b'\n', |last| head[last]), &head[at..]);
            if byte == ESCAPE {
                seen.has_codes = true;
                sure.has_codes |= is_code_outside_name(before, rest);
            } else if let [b'\r', after, ..] = *rest {
                if after != b'\n' && after != b'\r' {
                    returns += 1;
                    seen.returns = Returns::Stray;
                    if matches!(before, b'\n' | b')' | b'0'..=b'9') || after.is_ascii_digit() || after == b' '
                    {
                        sure.returns = Returns::Stray;
                    }
                }
            } else if let Some((kind, length)) = odd(rest) {
                let is_sure = is_outside_name(kind, before, &rest[length..]);
                seen.has_odd_spaces |= kind == Odd::Space;
                sure.has_odd_spaces |= kind == Odd::Space && is_sure;
                seen.has_invisibles |= kind == Odd::Invisible;
                sure.has_invisibles |= kind == Odd::Invisible && is_sure;
            }
        }
        if returns > 2 * newlines {
            (sure.returns, seen.returns) = (Returns::LineEnds, Returns::LineEnds);
        }
        seen.names().next()?;
        let certainty = |kinds: &Self| detector.judge(&kinds.clone().clean(head)).certainty;
        let found = if certainty(&seen) > certainty(&sure) { seen } else { sure };
        found.names().next().is_some().then_some(found)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let kinds = [
            (self.has_codes, "terminal codes"),
            (self.has_odd_spaces, "non-breaking spaces"),
            (self.has_invisibles, "invisible characters"),
            (self.returns != Returns::Kept, "carriage returns"),
        ];
        kinds.into_iter().filter_map(|(is_found, name)| is_found.then_some(name))
    }

    pub fn clean(&mut self, text: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(text.len());
        for &byte in text {
            if !self.pending.is_empty() && byte & 0xc0 != 0x80 {
                self.end_character(&mut out);
            }
            match byte {
                b'\r' | b'\n' => self.end_line(byte, &mut out),
                ESCAPE if self.has_codes => self.code = Code::Start,
                _ if self.code != Code::None => self.read_code(byte, &mut out),
                BELL if self.has_codes => {}
                _ if !self.pending.is_empty() || matches!(byte, 0xc2 | 0xe2 | 0xef) => {
                    self.pending.push(byte);
                    if self.pending.len() == if self.pending[0] == 0xc2 { 2 } else { 3 } {
                        self.end_character(&mut out);
                    }
                }
                _ => self.put(byte, &mut out),
            }
        }
        out
    }

    pub fn finish(&mut self) -> Vec<u8> {
        let mut out = Vec::new();
        self.end_character(&mut out);
        if self.is_after_return && self.is_inside_line {
            out.push(b'\n');
        }
        out
    }

    fn put(&mut self, byte: u8, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.is_after_return) && self.is_inside_line {
            out.push(b'\n');
        }
        self.is_inside_line = true;
        out.push(byte);
    }

    fn end_line(&mut self, byte: u8, out: &mut Vec<u8>) {
        self.code = Code::None;
        let was_after_return =
            std::mem::replace(&mut self.is_after_return, byte == b'\r' && self.returns != Returns::Kept);
        match (byte, self.returns) {
            (b'\r', Returns::Kept) => out.push(byte),
            (b'\r', Returns::Stray) => {}
            (b'\n', Returns::LineEnds) if was_after_return => {}
            _ => {
                out.push(b'\n');
                self.is_inside_line = false;
            }
        }
    }

    fn end_character(&mut self, out: &mut Vec<u8>) {
        match odd(&self.pending) {
            Some((Odd::Space, _)) if self.has_odd_spaces => self.put(b' ', out),
            Some((Odd::Invisible, _)) if self.has_invisibles => {}
            _ => (0..self.pending.len()).for_each(|at| self.put(self.pending[at], out)),
        }
        self.pending.clear();
    }

    fn read_code(&mut self, byte: u8, out: &mut Vec<u8>) {
        self.code = match (self.code, byte) {
            (Code::Start, b'[') => Code::Control(0),
            (Code::Start, b']' | b'P' | b'_' | b'k') => Code::Text,
            (Code::Control(number), b'0'..=b'9') => {
                Code::Control(number.saturating_mul(10).saturating_add(byte - b'0'))
            }
            // Some terminals move the cursor right in place of spaces.
            (Code::Control(columns), b'C') => {
                (0..columns.clamp(1, WIDEST_MOVE)).for_each(|_| self.put(b' ', out));
                Code::None
            }
            (Code::Start, b' '..=b'/') | (Code::Control(_), b' '..=b'?') => self.code,
            (Code::Text, _) if byte != BELL => Code::Text,
            _ => Code::None,
        };
    }
}

fn is_code_outside_name(before: u8, code: &[u8]) -> bool {
    let code = &code[..code.len().min(32)];
    let end = code.iter().position(u8::is_ascii_alphabetic).unwrap_or(code.len());
    match (before, &code[end..]) {
        (b'\n' | b'\r', _) | (_, [b'K' | b'C', ..]) => true,
        (b' ' | b'\t', [_, after, ..]) => after.is_ascii_digit() || *after == b' ',
        (b'0'..=b'9', [_, after, ..]) => after.is_ascii_whitespace(),
        _ => false,
    }
}

fn is_outside_name(kind: Odd, before: u8, after: &[u8]) -> bool {
    let next = after.first().copied().unwrap_or(b'\n');
    let is_padding =
        before.is_ascii_whitespace() || kind == Odd::Space && (next == b' ' || odd(after).is_some());
    let mut beyond_digits = after.iter().take(24).skip_while(|byte| byte.is_ascii_digit());
    let is_last_number = next.is_ascii_digit() && matches!(beyond_digits.next(), None | Some(b'\n' | b'\r'));
    let is_after_number = before.is_ascii_digit() && (next.is_ascii_digit() || next.is_ascii_whitespace());
    is_padding || is_last_number || is_after_number || kind == Odd::Space && matches!(before, b':' | b']')
}
