//! The parts of nom that the formats use, for a glob import, and the parsers that several of them need.

pub use nom::Parser;
pub use nom::branch::alt;
pub use nom::bytes::complete::{
    tag, take, take_till, take_till1, take_until, take_while, take_while_m_n, take_while1,
};
pub use nom::character::complete::{
    alpha1, char, digit0, digit1, hex_digit1, i32, i64, multispace0, multispace1, one_of, satisfy, space0,
    space1, u32, u64,
};
pub use nom::combinator::{
    all_consuming, consumed, eof, fail, map_opt, not, opt, peek, recognize, rest, success, value, verify,
};
pub use nom::multi::{many_m_n, many0, many0_count};
pub use nom::sequence::{delimited, preceded, separated_pair, terminated};

pub use super::Parsed;
use super::numbers::{hex, integer};

/// What the parser makes of the text, if it takes all of it.
#[inline]
pub fn parse_all<'a, T>(
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    text: &'a [u8],
) -> Option<T> {
    parser.parse(text).ok().and_then(|(rest, parsed)| rest.is_empty().then_some(parsed))
}

/// `12` or `-1`
pub fn signed_digits(input: &[u8]) -> Parsed<'_, &[u8]> {
    recognize((opt(char('-')), digit1)).parse(input)
}

/// The value of [`signed_digits`].
#[inline]
pub fn signed(input: &[u8]) -> Parsed<'_, i128> {
    map_opt(signed_digits, integer).parse(input)
}

/// `0x4a0`
pub fn prefixed_hex(input: &[u8]) -> Parsed<'_, u64> {
    map_opt(preceded(tag("0x"), hex_digit1), hex).parse(input)
}
