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

/// Wide enough to tell that a value does not fit in 64 bits.
pub fn integer(word: &[u8]) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let add = |size: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| size.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
    };
    let size = i128::from(digits.iter().try_fold(0, add)?);
    (!digits.is_empty()).then_some(if digits.len() < word.len() { -size } else { size })
}
