//! Words of a line of text.

use memchr::{memchr, memmem, memrchr};

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Each word with where it starts.
pub fn word_indices(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    words(text).map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    memmem::find(text, part).is_some()
}

/// What precedes the last word, with its spaces, and that word.
pub fn split_last_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1))
}

/// The two sides of the first `separator`.
#[inline]
pub fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

/// The two sides of the last `separator`.
#[inline]
pub fn rsplit_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memrchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

/// Where the `(` is that a `)` after the text would close.
pub fn opening_bracket(text: &[u8]) -> Option<usize> {
    let mut depth = 0_isize;
    text.iter().rposition(|&byte| {
        depth += isize::from(byte == b')') - isize::from(byte == b'(');
        depth < 0
    })
}

pub fn push_line(text: &mut Vec<u8>, line: &[u8]) {
    text.extend_from_slice(line);
    text.push(b'\n');
}

/// Adds a part to a list, after a separator unless it is the first.
#[inline]
pub fn append(list: &mut Vec<u8>, separator: &[u8], part: &[u8]) {
    if !list.is_empty() {
        list.extend_from_slice(separator);
    }
    list.extend_from_slice(part);
}

/// `a.c:12` gives `a.c` and 12.
pub fn file_and_line(text: &[u8]) -> Option<(&[u8], u32)> {
    let (file, line) = rsplit_once(text, b':')?;
    Some((file, str::from_utf8(line).ok()?.parse().ok()?))
}
