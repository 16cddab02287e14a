//! Numbers in text.

use super::Parsed;

/// A word that is a signed integer. The type is wide enough to tell that a value does not fit in 64 bits.
pub fn integer(word: &[u8]) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    let size = i128::from(is_number.then(|| capped(digits))?);
    Some(if digits.len() < word.len() { -size } else { size })
}

/// Hexadecimal digits, without `0x`.
pub fn hex(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, &digit: &u8| Some(sum.checked_mul(16)? | u64::from(char::from(digit).to_digit(16)?));
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// Decimal digits. Gives `i64::MAX` for anything larger.
///
/// With nom's `u64`, opening a Massif file takes 75% longer in wasm.
#[inline(always)]
pub fn number(text: &[u8]) -> Parsed<'_, i64> {
    const DIGITS_THAT_FIT: usize = 18;
    let (mut sum, mut after) = (0_i64, text);
    while let [digit @ b'0'..=b'9', more @ ..] = after {
        (sum, after) = (sum.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), more);
    }
    match text.len() - after.len() {
        0 => Err(nom::Err::Error(())),
        1..=DIGITS_THAT_FIT => Ok((after, sum)),
        length => Ok((after, long_number(&text[..length]))),
    }
}

#[cold]
fn long_number(digits: &[u8]) -> i64 {
    capped(digits).try_into().unwrap_or(i64::MAX)
}

/// The value of bytes that are known to be decimal digits. Gives `u64::MAX` for anything larger.
#[inline]
pub fn capped<'a>(digits: impl IntoIterator<Item = &'a u8>) -> u64 {
    digits.into_iter().fold(0, |sum, digit| sum.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
}
