//! The grammar of all lines but cost lines.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while1};
use nom::character::complete::{char, hex_digit1, space0};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use crate::common::Parsed;

/// Decimal or `0x` hexadecimal. What does not fit is capped.
#[inline(always)]
pub fn number(input: &[u8]) -> Parsed<'_, u64> {
    let [first @ b'0'..=b'9', rest @ ..] = input else { return Err(nom::Err::Error(())) };
    let (mut value, mut rest) = (u64::from(first - b'0'), rest);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        (value, rest) = (value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), after);
    }
    // Nineteen digits always fit, which keeps overflow checks out of the common case.
    match (input.len() - rest.len(), rest) {
        (1, [b'x' | b'X', digits @ ..]) if value == 0 => hexadecimal(digits),
        (20.., _) => capped_digits(input, 10),
        _ => Ok((rest, value)),
    }
}

#[inline(never)]
fn hexadecimal(input: &[u8]) -> Parsed<'_, u64> {
    let (rest, digits) = hex_digit1(input)?;
    if digits.len() > 16 {
        return capped_digits(input, 16);
    }
    // In ASCII, letters have bit 6 set and count from 1.
    Ok((rest, digits.iter().fold(0, |sum, digit| sum << 4 | u64::from((digit & 0xf) + (digit >> 6) * 9))))
}

#[inline(never)]
fn capped_digits(input: &[u8], radix: u32) -> Parsed<'_, u64> {
    let (rest, digits) = take_while1(|byte| char::from(byte).is_digit(radix)).parse(input)?;
    let values = digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix));
    Ok((rest, values.fold(0_u64, |sum, digit| sum.saturating_mul(radix.into()).saturating_add(digit.into()))))
}

/// A text that is one number and nothing else.
pub fn whole_number(text: &[u8]) -> Option<u64> {
    number(text).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}

/// `key=value` or `key: value`, as key, separator and value.
#[inline]
pub fn keyed(line: &[u8]) -> Option<(&[u8], u8, &[u8])> {
    let parsed: Parsed<_> = take_while1(|byte: u8| byte.is_ascii_alphabetic()).parse(line);
    match parsed.ok()? {
        ([separator @ (b'=' | b':'), value @ ..], key) => Some((key, *separator, value.trim_ascii_start())),
        _ => None,
    }
}

/// The `(7)` that starts a compressed name. `(below main)` has none.
#[inline]
pub fn name_id(input: &[u8]) -> Parsed<'_, u64> {
    delimited(char('('), number, char(')')).parse(input)
}

/// What follows `event:`, such as `S = A + 4 * B : long name`.
pub struct EventLine<'a> {
    pub name: &'a [u8],
    pub terms: Vec<(u64, &'a [u8])>,
    pub title: &'a [u8],
}

pub fn event_line(input: &[u8]) -> Option<EventLine<'_>> {
    let (mut rest, name) = event_name(input).ok()?;
    let mut terms = Vec::new();
    while let Ok((after, found)) = preceded(alt((char('='), char('+'))), term).parse(rest) {
        terms.push(found);
        rest = after;
    }
    let title = if rest.is_empty() { rest } else { rest.strip_prefix(b":")?.trim_ascii_start() };
    Some(EventLine { name, terms, title })
}

fn event_name(input: &[u8]) -> Parsed<'_, &[u8]> {
    delimited(space0, take_till1(|byte| b" \t=:+*".contains(&byte)), space0).parse(input)
}

fn term(input: &[u8]) -> Parsed<'_, (u64, &[u8])> {
    let factor = terminated(preceded(space0, number), (space0, opt(char('*'))));
    (opt(factor).map(|factor| factor.unwrap_or(1)), event_name).parse(input)
}
