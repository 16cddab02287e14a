//! perf pads its numbers to fixed widths, which tells apart fields that otherwise look the same.

use crate::common::parsing::*;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a [u8],
    /// With the white space before it.
    pub width: usize,
}

#[inline]
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The first word, which is empty if there is none, and what follows it.
#[inline]
pub fn first(text: &[u8]) -> (Word<'_>, &[u8]) {
    let start = text.iter().take_while(|byte| is_space(byte)).count();
    let width = start + text[start..].iter().take_while(|byte| !is_space(byte)).count();
    (Word { text: &text[start..width], width }, &text[width..])
}

/// What comes before the last word, and that word.
#[inline]
pub fn last(text: &[u8]) -> (&[u8], Word<'_>) {
    let text = text.trim_ascii_end();
    let start = text.iter().rposition(is_space).map_or(0, |space| space + 1);
    let before = text[..start].trim_ascii_end();
    (before, Word { text: &text[start..], width: text.len() - before.len() })
}

/// Each word, with the text before and after it.
#[inline]
pub fn each(text: &[u8]) -> impl Iterator<Item = (&[u8], Word<'_>, &[u8])> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (before, (word, after)) = (&text[..at], first(&text[at..]));
        at += word.width;
        (!word.text.is_empty()).then_some((before, word, after))
    })
}

#[inline]
pub fn is_decimal(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

#[inline]
pub fn decimal(text: &[u8]) -> Option<i64> {
    text.first().filter(|first| first.is_ascii_digit())?;
    parse_all(i64, text)
}

impl Word<'_> {
    #[inline]
    pub fn is_address(self) -> bool {
        (1..=16).contains(&self.text.len())
            && self.text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    }

    /// An address fills 16 columns, and no other number is that wide.
    #[inline]
    pub fn is_padded_address(self) -> bool {
        self.width > 16 && self.is_address()
    }
}
