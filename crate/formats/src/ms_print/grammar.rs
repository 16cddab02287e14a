//! The words of a report. Pasting changes lines and spaces, but leaves words as they are.

use model::{Snapshot, Unit};

use crate::common::parsing::*;
use crate::common::text::words;

pub const ROW_LENGTH: usize = 6;

/// `1,204,377`. Gives `i64::MAX` for anything larger.
pub fn grouped(text: &[u8]) -> Parsed<'_, i64> {
    let (mut sum, mut rest) = (0_i64, text);
    digit1(text)?;
    while let [digit @ b'0'..=b'9', more @ ..] | [b',', digit @ b'0'..=b'9', more @ ..] = rest {
        (sum, rest) = (sum.saturating_mul(10).saturating_add(i64::from(digit - b'0')), more);
    }
    Ok((rest, sum))
}

pub fn number(word: &[u8]) -> Option<i64> {
    parse_all(grouped, word)
}

/// `08.03%`
pub fn percent(text: &[u8]) -> Parsed<'_, ()> {
    (digit1, tag("."), digit1, tag("%")).map(drop).parse(text)
}

/// `(20,000B)`
pub fn size(text: &[u8]) -> Parsed<'_, i64> {
    delimited(tag("("), grouped, tag("B)")).parse(text)
}

/// `08.03% (20,000B)`, which starts every node.
pub fn share(text: &[u8]) -> Parsed<'_, i64> {
    (percent, space1, size).map(|((), _, bytes)| bytes).parse(text)
}

pub fn time_heading(word: &[u8]) -> Option<Unit> {
    match word {
        b"time(i)" => Some(Unit::Instructions),
        b"time(ms)" => Some(Unit::Milliseconds),
        b"time(B)" => Some(Unit::Bytes),
        _ => None,
    }
}

pub fn is_other_heading(word: &[u8]) -> bool {
    matches!(word, b"n" | b"total(B)" | b"useful-heap(B)" | b"extra-heap(B)" | b"stacks(B)")
}

pub fn is_rule(word: &[u8]) -> bool {
    word.len() >= 8 && word.iter().all(|&byte| byte == b'-')
}

/// Bars, axes and their labels: `73.27^`, `::@@#`, `+--->Mi`, `KB`.
pub fn is_of_graph(word: &[u8]) -> bool {
    let drawn = word.iter().take_while(|byte| byte.is_ascii_digit() || b"|:@#^+->.".contains(byte)).count();
    matches!(&word[drawn..], [] | [b'B' | b'i' | b's' | b'h'] | b"ms" | [b'k' | b'A'..=b'Z', b'B' | b'i'])
}

/// A table's row, if the line is just that.
pub fn row(line: &[u8]) -> Option<Snapshot> {
    snapshot(&words(line).take(ROW_LENGTH + 1).map(number).collect::<Option<Vec<_>>>()?)
}

/// A row's total is the sum of the columns after it, which tells a row from any other six numbers.
pub fn snapshot(numbers: &[i64]) -> Option<Snapshot> {
    let &[number, time, total, heap, extra, stacks] = numbers else { return None };
    let snapshot = Snapshot { number: number as u64, time, heap, extra, stacks, entries: None };
    (snapshot.total() == total).then_some(snapshot)
}
