//! The rows of `perf mem report -D`. Each optional column has its own shape, so no header is needed.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, digit1, hex_digit1, one_of, space0, u64 as decimal};
use nom::combinator::{map_opt, opt, recognize};
use nom::sequence::{preceded, terminated};

use crate::common::Parsed;
use crate::common::numbers::hex;

pub struct Row<'a> {
    pub pid: &'a [u8],
    pub tid: &'a [u8],
    pub code: u64,
    pub address: u64,
    pub physical: u64,
    pub weight: u64,
    pub source: u64,
    pub module: &'a [u8],
    pub symbol: &'a [u8],
}

pub fn is_header(line: &[u8]) -> bool {
    line.starts_with(b"# PID, TID, IP, ADDR,")
}

fn id(input: &[u8]) -> Parsed<'_, &[u8]> {
    recognize((opt(char('-')), digit1)).parse(input)
}

fn number(input: &[u8]) -> Parsed<'_, u64> {
    map_opt(preceded(tag("0x"), hex_digit1), hex).parse(input)
}

/// A typo in perf's format puts `016` before the first row's address: 0x404088 is `0x016404088`.
fn data_address(input: &[u8]) -> Parsed<'_, u64> {
    map_opt(preceded((tag("0x"), opt(tag("016"))), hex_digit1), hex).parse(input)
}

/// `4K` or `N/A`
pub fn page_size(input: &[u8]) -> Parsed<'_, &[u8]> {
    alt((tag("N/A"), recognize((digit1, one_of("BKMGT"))))).parse(input)
}

/// Takes a line without its indentation.
pub fn row(line: &[u8]) -> Option<Row<'_>> {
    let gap = take_till1(|byte: u8| byte.is_ascii_digit() || byte == b'-');
    let (rest, (pid, separator)) = (id, gap).parse(line).ok()?;
    let gap = || (space0, tag(separator.trim_ascii()), space0);
    let mut columns = (
        terminated(id, gap()),
        terminated(number, gap()),
        terminated(data_address, gap()),
        opt(terminated(number, gap())),
        opt(terminated(page_size, gap())),
        terminated(decimal, gap()),
        terminated(number, gap()),
    );
    let (place, (tid, code, address, physical, _, weight, source)) = columns.parse(rest).ok()?;
    let colon = memchr::memchr(b':', place)?;
    let module = if &place[..colon] == b"???" { &[] } else { &place[..colon] };
    let (physical, symbol) = (physical.unwrap_or(0), &place[colon + 1..]);
    (!symbol.is_empty()).then_some(Row { pid, tid, code, address, physical, weight, source, module, symbol })
}
