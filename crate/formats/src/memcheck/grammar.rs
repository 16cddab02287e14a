//! The lines of Memcheck's log. Its XML repeats the sentence of each loss record.

use crate::common::numbers::capped;
use crate::common::parsing::*;
use crate::common::text::contains;

/// As the log words them, in the order of the metrics.
pub const KINDS: [&str; 4] = ["definitely lost", "indirectly lost", "possibly lost", "still reachable"];
pub const DEFINITE: usize = 0;
pub const INDIRECT: usize = 1;
pub const POSSIBLE: usize = 2;
pub const REACHABLE: usize = 3;

#[derive(Clone, Copy)]
pub struct Loss {
    /// An index into [`KINDS`].
    pub kind: usize,
    /// Of the blocks that this stack allocated.
    pub bytes: i64,
    /// Of those that only they point to, which other stacks allocated.
    pub indirect: i64,
    /// Counts up within one search for leaks.
    pub number: i64,
    /// How many records that search has, listed or not.
    pub count: Option<i64>,
    pub is_change: bool,
}

/// `1,024`. After an earlier search its change follows, as in `1,024 (+16)`.
pub fn amount(input: &[u8]) -> Parsed<'_, i64> {
    let digits =
        verify(take_while1(|byte: u8| byte.is_ascii_digit() || byte == b','), |text: &[u8]| text[0] != b',');
    let change = (tag(" ("), one_of("+-"), take_till(|byte| byte == b')'), char(')'));
    let (rest, text) = terminated(digits, opt(change)).parse(input)?;
    Ok((rest, capped(text.iter().filter(|&&byte| byte != b',')).min(i64::MAX as u64) as i64))
}

pub fn has_change(line: &[u8]) -> bool {
    contains(line, b" (+") || contains(line, b" (-")
}

fn kind(input: &[u8]) -> Parsed<'_, usize> {
    let found =
        KINDS.iter().enumerate().find_map(|(at, kind)| Some((input.strip_prefix(kind.as_bytes())?, at)));
    found.ok_or(nom::Err::Error(()))
}

/// `512 (128 direct, 384 indirect) bytes in 1 blocks are definitely lost in loss record 2 of 5`
pub fn loss(line: &[u8]) -> Option<Loss> {
    let split = delimited(tag(" ("), separated_pair(amount, tag(" direct, "), amount), tag(" indirect)"));
    let blocks = (tag(" bytes in "), amount, tag(" blocks are "));
    let place = preceded((tag(" in "), opt(tag("new ")), tag("loss record ")), amount);
    let (_, (all, split, _, kind, number, count)) =
        (amount, opt(split), blocks, kind, place, opt(preceded(tag(" of "), amount))).parse(line).ok()?;
    let (bytes, indirect) = split.unwrap_or((all, 0));
    Some(Loss { kind, bytes, indirect, number, count, is_change: has_change(line) })
}

/// `definitely lost: 512 bytes in 4 blocks`
pub fn total(line: &[u8]) -> Option<(usize, i64)> {
    Some(terminated(separated_pair(kind, tag(": "), amount), tag(" bytes in ")).parse(line).ok()?.1)
}

/// The summary's last line.
pub fn suppressed(line: &[u8]) -> Option<i64> {
    Some(delimited(tag("suppressed: "), amount, tag(" bytes in ")).parse(line).ok()?.1)
}

/// The second number of `ERROR SUMMARY: 5 errors from 3 contexts`.
pub fn contexts(line: &[u8]) -> Option<u64> {
    Some(preceded((tag("ERROR SUMMARY: "), amount, tag(" errors from ")), amount).parse(line).ok()?.1 as u64)
}

/// A line without what is left of its `==123== `, where a selection began inside that.
pub fn without_cut_prefix(line: &[u8]) -> &[u8] {
    let prefix =
        (take_while(|byte| byte == b'='), digit0::<_, ()>, take_while(|byte| byte == b'='), char(' '));
    verify(recognize(prefix), |prefix: &[u8]| prefix.ends_with(b"= ")).parse(line).map_or(line, |it| it.0)
}

/// `at 0x4841F2F: malloc (in /lib.so)` without its first word.
pub fn frame(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"at ").or(line.strip_prefix(b"by ")).filter(|rest| rest.starts_with(b"0x"))
}

/// The process and the text of `==123== text`. With `--time-stamp=yes` a time precedes the process.
pub fn prefixed(line: &[u8]) -> Option<(u64, &[u8])> {
    let time = (digit1, char(':'), take_till1(|byte| byte == b' '), char(' '));
    // The program's own output may end without a newline.
    let line = &line[memchr::memmem::find(line, b"==")?..];
    let (rest, process) =
        delimited((take_while(|byte| byte == b'='), opt(time)), u64::<_, ()>, tag("==")).parse(line).ok()?;
    Some((process, rest.strip_prefix(b" ").unwrap_or(rest)))
}
