//! Callgrind's numbers. Most of a file is numbers, so the digits are read by hand. With nom's `u64`, opening
//! a file takes 9 to 18% longer in wasm.

use crate::common::numbers::{capped, hex};
use crate::common::parsing::*;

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
        (20.., _) => long_number(input),
        _ => Ok((rest, value)),
    }
}

#[inline(never)]
fn hexadecimal(input: &[u8]) -> Parsed<'_, u64> {
    let (rest, digits) = hex_digit1(input)?;
    if digits.len() > 16 {
        return Ok((rest, hex(digits).unwrap_or(u64::MAX)));
    }
    // In ASCII, letters have bit 6 set and count from 1.
    Ok((rest, digits.iter().fold(0, |sum, digit| sum << 4 | u64::from((digit & 0xf) + (digit >> 6) * 9))))
}

#[inline(never)]
fn long_number(input: &[u8]) -> Parsed<'_, u64> {
    digit1.map(capped).parse(input)
}
