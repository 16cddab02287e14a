//! The spelling of JSON's strings, numbers and words.

use nom::branch::alt;
use nom::bytes::complete::{tag, take};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, map_opt, opt, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Token;

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// Splits at the closing quote, unless an escape, a line break or the end comes first.
#[inline(always)]
pub fn plain_text(input: &[u8]) -> Option<(&[u8], &[u8])> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut at = 0;
    // Eight bytes at a time: most strings are too short to repay a call to `memchr`.
    while let Some(eight) = input[at..].first_chunk() {
        let eight = u64::from_le_bytes(*eight);
        let matches = |byte: u8| {
            let difference = eight ^ (ONES * u64::from(byte));
            difference.wrapping_sub(ONES) & !difference & (ONES << 7)
        };
        let found = matches(b'"') | matches(b'\\') | matches(b'\n');
        if found != 0 {
            at += found.trailing_zeros() as usize / 8;
            return (input[at] == b'"').then(|| (&input[..at], &input[at + 1..]));
        }
        at += 8;
    }
    None
}

/// Splits after what may be a number, `true`, `false` or `null`.
#[inline(always)]
pub fn word(input: &[u8]) -> (&[u8], &[u8]) {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.');
    input.split_at(input.iter().position(|byte| !is_inside(byte)).unwrap_or(input.len()))
}

#[inline]
pub fn literal(word: &[u8]) -> Option<Token<'_>> {
    match word {
        b"true" => Some(Token::Bool(true)),
        b"false" => Some(Token::Bool(false)),
        b"null" | b"NaN" | b"Infinity" | b"-Infinity" => Some(Token::Null),
        _ => number(word).is_ok().then_some(Token::Number(word)),
    }
}

#[inline]
fn number(input: &[u8]) -> Parsed<'_, ()> {
    let fraction = (char('.'), digit1);
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    value((), all_consuming((opt(char('-')), digit1, opt(fraction), opt(exponent)))).parse(input)
}

/// A backslash that starts no escape is kept: some writers leave Windows paths as they are.
pub fn unescape(mut text: &[u8], out: &mut Vec<u8>) {
    out.clear();
    while let Some(at) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..at]);
        let after = &text[at + 1..];
        let (rest, found) = escape(after).unwrap_or((after, '\\'));
        out.extend_from_slice(found.encode_utf8(&mut [0; 4]).as_bytes());
        text = rest;
    }
    out.extend_from_slice(text);
}

fn escape(input: &[u8]) -> Parsed<'_, char> {
    let letter = map_opt(one_of("bfnrt"), |letter| "\x08\x0c\n\r\t".chars().nth("bfnrt".find(letter)?));
    let pair = map_opt((code_unit, char('\\'), code_unit), |(high, _, low)| {
        char::decode_utf16([high, low]).next()?.ok().filter(|found| found.len_utf16() == 2)
    });
    let single = code_unit.map(|unit| char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER));
    alt((one_of("\"\\/"), letter, pair, single)).parse(input)
}

fn code_unit(input: &[u8]) -> Parsed<'_, u16> {
    let hex = |digits: &[u8]| {
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    preceded(tag("u"), map_opt(take(4_usize), hex)).parse(input)
}
