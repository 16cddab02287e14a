//! A sample of `perf script` with `data_src`:
//! `header ADDR DATA_SRC words [WEIGHT [latencies]] [IP SYMBOL] [PHYS_ADDR] [page sizes]`.
//!
//! The words that spell out DATA_SRC vary and may be cut anywhere, so they only serve to find the numbers.

use memchr::memmem;

use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::common::text::split_last_word;
use crate::perf_script::frame::FrameText;
use crate::perf_script::header::Header;

/// perf pads each number to this width, and puts a space before the code address.
const WIDTH: usize = 16;
/// A lone number with more digits is a code address.
const LONGEST_LONE_WEIGHT: usize = 5;

pub struct Sample<'a> {
    pub header: Header<'a>,
    /// `None` if the field was not printed.
    pub address: Option<u64>,
    pub source: u64,
    pub weight: Option<u64>,
    /// Absent if a call graph follows.
    pub frame: Option<FrameText<'a>>,
    pub physical: u64,
}

fn number(word: &[u8]) -> Option<u64> {
    hex(word).filter(|_| !word.iter().any(u8::is_ascii_uppercase))
}

/// What comes before the last word, and that word.
fn last_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (before, word) = split_last_word(text);
    (before.trim_ascii_end(), word)
}

/// The first word, and what follows it.
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}

/// What precedes DATA_SRC, its value, and what follows the mark `|SNP `.
pub fn split(line: &[u8]) -> Option<(&[u8], u64, &[u8])> {
    let (mut before, after) = line.split_at(memmem::find(line, b"|SNP ")?);
    while !before.is_empty() {
        let (rest, word) = last_word(before);
        if let Some(source) = number(word) {
            return Some((rest, source, after));
        }
        before = rest;
    }
    None
}

fn without_page_sizes(mut text: &[u8]) -> &[u8] {
    // One for the data and one for the code.
    for _ in 0..2 {
        let (before, word) = last_word(text);
        text = if parse_all(page_size, word).is_some() { before } else { text };
    }
    text
}

/// After a call graph, the physical address has a line of its own.
pub fn lone_physical(line: &[u8]) -> Option<u64> {
    number(without_page_sizes(line).trim_ascii_start()).filter(|_| !line.starts_with(b"\t"))
}

pub fn sample(line: &[u8]) -> Option<Sample<'_>> {
    let (before, source, after) = split(line)?;
    let (start, word) = last_word(before);
    let address = number(word);
    let start = if address.is_some() { start } else { before };
    let header = Header::timed(start).or_else(|| Header::untimed(start)).or_else(|| Header::bare(start));
    let header = header.unwrap_or_default();
    let (weight, frame, physical) = numbers(without_page_sizes(after))?;
    Some(Sample { header, address, source, weight, frame, physical })
}

/// The weight, the frame and the physical address.
fn numbers(mut text: &[u8]) -> Option<(Option<u64>, Option<FrameText<'_>>, u64)> {
    let is_number = |word: &[u8]| number(word).is_some() && word.iter().any(u8::is_ascii_digit);
    while !text.is_empty() && !is_number(first_word(text).0) {
        text = first_word(text).1;
    }
    let width = |text: &[u8]| text.len() - first_word(text).1.len();
    // A symbol such as `add` or `f1` could be a number, but is not padded. A paste may have lost the padding.
    let is_padded = width(text) >= WIDTH;
    let (first, mut last, mut rest, mut count) = (first_word(text).0, text, text, 0);
    loop {
        let (word, after) = first_word(rest);
        let is_field = if is_padded {
            width(rest) >= WIDTH
        } else {
            word.first().is_some_and(u8::is_ascii_digit) || word.len() >= 8
        };
        if number(word).is_none() || !is_field {
            break;
        }
        let is_code = is_padded && count > 0 && width(rest) > WIDTH;
        (last, rest, count) = (rest, after, count + 1);
        if is_code {
            break;
        }
    }
    let weight = || parse_all(u64, first);
    let has_code = match count {
        _ if !rest.is_empty() => true,
        0 => return Some((None, None, 0)),
        1 => first.len() > LONGEST_LONE_WEIGHT || weight().is_none(),
        _ => width(last) > WIDTH || !is_padded && first_word(last).0.len() > LONGEST_LONE_WEIGHT,
    };
    let weight = if count > usize::from(has_code) { Some(weight()?) } else { None };
    if !has_code {
        return Some((weight, None, 0));
    }
    let (before, word) = last_word(last);
    let is_physical = !rest.is_empty() && (last.len() - before.len() >= WIDTH || before.ends_with(b")"));
    let physical = number(word).filter(|_| is_physical);
    let frame = FrameText::parse(if physical.is_some() { before } else { last })?;
    Some((weight, Some(frame), physical.unwrap_or(0)))
}

/// `4K` or `N/A`
pub fn page_size(input: &[u8]) -> Parsed<'_, &[u8]> {
    alt((tag("N/A"), recognize((digit1, one_of("BKMGT"))))).parse(input)
}
