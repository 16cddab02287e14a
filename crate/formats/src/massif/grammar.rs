//! The lines of a Massif file.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::digit1;
use nom::combinator::{all_consuming, opt, rest, value};
use nom::sequence::preceded;

use crate::common::Parsed;
use crate::common::numbers::number;

/// Finer fractions of the time unit are dropped.
const MOST_DECIMALS: usize = 9;

/// `n2: 1000 LABEL`, indented by its depth.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub indent: usize,
    pub children: i64,
    pub bytes: i64,
    pub label: &'a [u8],
}

/// Any line but a node. A snapshot's lines are listed in the order that they must have.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Comment,
    Header(Header, &'a [u8]),
    Snapshot(i64),
    Time(Time),
    Heap(i64),
    Extra(i64),
    Stacks(i64),
    Tree(TreeKind),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Description,
    Command,
    TimeUnit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TreeKind {
    Empty,
    Detailed,
    Peak,
}

/// heaptrack writes fractions of a second.
#[derive(Clone, Copy, Default)]
pub struct Time {
    whole: i64,
    billionths: i64,
}

impl From<i64> for Time {
    fn from(whole: i64) -> Self {
        Self { whole, billionths: 0 }
    }
}

impl Time {
    /// How many decimals it takes to write this time.
    pub fn decimals(self) -> u8 {
        (0..MOST_DECIMALS as u8).find(|&decimals| self.billionths % step(decimals) == 0).unwrap_or(9)
    }

    pub fn roughly(self) -> f64 {
        self.whole as f64 + self.billionths as f64 / 1e9
    }

    pub fn scaled(self, decimals: u8) -> i64 {
        self.whole
            .saturating_mul(10_i64.pow(decimals.into()))
            .saturating_add(self.billionths / step(decimals))
    }
}

/// The last of so many decimals, in billionths.
fn step(decimals: u8) -> i64 {
    10_i64.pow(MOST_DECIMALS as u32 - u32::from(decimals))
}

/// Nearly every line is a node, so this is kept free of nested combinators.
#[inline(always)]
pub fn node(line: &[u8]) -> Option<Node<'_>> {
    let indent = count_spaces(line);
    let [b'n', text @ ..] = &line[indent..] else { return None };
    let ([b':', b' ', text @ ..], children) = number(text).ok()? else { return None };
    let ([b' ', label @ ..] | label @ &[], bytes) = number(text).ok()? else { return None };
    Some(Node { indent, children, bytes, label })
}

/// Trees are up to 200 levels deep, so count eight at a time.
#[inline(always)]
fn count_spaces(line: &[u8]) -> usize {
    let (words, tail) = line.as_chunks::<8>();
    let mut count = 0;
    for &word in words {
        let others = u64::from_le_bytes(word) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            return count + others.trailing_zeros() as usize / 8;
        }
        count += 8;
    }
    count + tail.iter().take_while(|&&byte| byte == b' ').count()
}

pub fn field(line: &[u8]) -> Option<Field<'_>> {
    let counted = |key: &'static str| preceded(tag(key), number);
    let header = |key: &'static str, kind| {
        preceded(tag(key), rest).map(move |text: &[u8]| Field::Header(kind, text.trim_ascii()))
    };
    let tree_kind = alt((
        value(TreeKind::Empty, tag("empty")),
        value(TreeKind::Detailed, tag("detailed")),
        value(TreeKind::Peak, tag("peak")),
    ));
    let any = alt((
        // Only here does `#` start a comment: names hold it too, as in `{lambda(int)#1}`.
        value(Field::Comment, (tag("#"), rest)),
        counted("snapshot=").map(Field::Snapshot),
        preceded(tag("time="), time).map(Field::Time),
        counted("mem_heap_B=").map(Field::Heap),
        counted("mem_heap_extra_B=").map(Field::Extra),
        counted("mem_stacks_B=").map(Field::Stacks),
        preceded(tag("heap_tree="), tree_kind).map(Field::Tree),
        header("desc:", Header::Description),
        header("cmd:", Header::Command),
        header("time_unit:", Header::TimeUnit),
    ));
    all_consuming(any).parse(line.trim_ascii_start()).ok().map(|(_, field)| field)
}

fn time(text: &[u8]) -> Parsed<'_, Time> {
    let (text, (whole, fraction)) = (number, opt(preceded(tag("."), digit1))).parse(text)?;
    let digits = fraction.unwrap_or_default().iter().chain(&[b'0'; MOST_DECIMALS]).take(MOST_DECIMALS);
    let billionths = digits.fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    Ok((text, Time { whole, billionths }))
}
