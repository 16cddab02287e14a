//! Words of a line of text.

use memchr::memmem;

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    memmem::find(text, part).is_some()
}

/// What precedes the last word, with its spaces, and that word.
pub fn split_last_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1))
}
