//! The lines of a file. Each starts with one letter, and its numbers are hexadecimal.

use crate::common::numbers::hex;
use crate::common::parsing::*;

pub enum Record<'a> {
    /// `v 10400 3`: heaptrack's version, and the file's.
    Version(u64, Option<u64>),
    /// `X ./app`. Line breaks in an argument are written as they are.
    Command(&'a [u8]),
    /// `I PAGE_SIZE PAGES`, which follows the command.
    System,
    /// `s 4 main`, or before version 3 `s main`. Strings, addresses and traces are numbered from 1.
    Text(&'a [u8]),
    /// `i ADDRESS MODULE`, then a function, a file and a line for each inlined frame, innermost first.
    Address(Vec<u64>),
    /// `t ADDRESS CALLER`
    Trace(u64, u64),
    /// `a SIZE TRACE`: a kind of block. These are numbered from 0.
    Kind(u64, u64),
    /// `+ KIND`
    Allocation(u64),
    /// `- KIND`
    Free(u64),
    /// `c MILLISECONDS`
    Time(u64),
    /// `R PAGES`: the resident size, which follows each time.
    Resident,
    /// `A`: heaptrack was attached to a running process.
    Attached,
    /// `# ips: 30`, the last line. This number is decimal.
    End(u64),
    /// Only a file that was not interpreted has these.
    Raw,
    /// Suppressions and comments.
    Unused,
}

fn field(input: &[u8]) -> Parsed<'_, u64> {
    preceded(char(' '), map_opt(hex_digit1, hex)).parse(input)
}

pub fn record(line: &[u8], has_sized_texts: bool) -> Option<Record<'_>> {
    let Some((&letter, fields)) = line.split_first() else { return Some(Record::Unused) };
    let numbers = || parse_all(many0(field), fields);
    Some(match letter {
        b'X' => Record::Command(fields.trim_ascii()),
        b's' if has_sized_texts => Record::Text(field(fields).ok()?.0.trim_ascii()),
        b's' => Record::Text(fields.strip_prefix(b" ").or(fields.is_empty().then_some(fields))?.trim_ascii()),
        b'i' => Record::Address(numbers().filter(|numbers| numbers.len() >= 2)?),
        b'A' => Record::Attached,
        b'x' | b'm' => Record::Raw,
        b'#' => parse_all(preceded(tag(" ips: "), u64), fields).map_or(Record::Unused, Record::End),
        b'I' if numbers().is_some_and(|numbers| numbers.len() == 2) => Record::System,
        b'R' => Record::Resident,
        b'I' | b'S' => Record::Unused,
        _ => match (letter, &numbers()?[..]) {
            (b'v', [release, version @ ..]) => Record::Version(*release, version.first().copied()),
            (b't', &[address, caller]) => Record::Trace(address, caller),
            (b'a', &[size, trace]) => Record::Kind(size, trace),
            (b'+', &[kind]) => Record::Allocation(kind),
            (b'-', &[kind]) => Record::Free(kind),
            (b'c', &[time]) => Record::Time(time),
            _ => return None,
        },
    })
}

/// The kind and the length of an allocation's or a free's line at the start of the text. Nearly all lines are
/// such, and their lengths defeat branch prediction, so up to seven digits are read at once.
#[inline(always)]
pub fn event(text: &[u8; 10]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::MAX / 0xff;
    let [b'+' | b'-', b' ', word @ ..] = text else { return None };
    let word = u64::from_le_bytes(*word);
    // No digit lacks the bit 0x20, and a newline does.
    let count = (!word & (0x20 * EACH)).trailing_zeros() as usize / 8;
    if count == 0 || count == 8 || (word >> (8 * count)) as u8 != b'\n' {
        return None;
    }
    let padding = 64 - 8 * count;
    let digits = word << padding;
    let values = ((digits & (0xf * EACH)) + 9 * (digits >> 6 & EACH)) & (0xf * EACH);
    let spelled = values + 0x30 * EACH + 39 * ((values + 6 * EACH) >> 4 & EACH);
    let pairs = (values << 4 | values >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs << 8 | pairs >> 16) & 0x0000_ffff_0000_ffff;
    ((spelled ^ digits) >> padding == 0).then_some(((fours << 16 | fours >> 32) as u32, count + 3))
}
