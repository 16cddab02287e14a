//! The lines of a Massif file. A header comes first, and then the snapshots:
//!
//! ```text
//! desc: --time-unit=B
//! cmd: ./app
//! time_unit: B
//! #-----------
//! snapshot=0
//! #-----------
//! time=1008
//! mem_heap_B=1000                         what the program asked for
//! mem_heap_extra_B=8                      the allocator's overhead
//! mem_stacks_B=0
//! heap_tree=peak                          a tree follows unless this is "empty"
//! n1: 1000 (heap allocation functions)    the root
//!  n1: 1000 0x109349: grow (list.c:30)    an allocation site
//!   n0: 1000 0x109B18: main (app.c:6)     its caller
//! ```
//!
//! The labels of nodes are defined in [`crate::common::label`].

use model::Unit;

use super::time::Time;
use crate::common::numbers::number;
use crate::common::parsing::*;

/// Any line but a node. A snapshot's lines are listed in the order that they must have.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Header(Header<'a>),
    Rule,
    Comment,
    Snapshot(i64),
    Time(Time),
    Heap(i64),
    Extra(i64),
    Stacks(i64),
    Tree(TreeKind),
}

#[derive(Clone, Copy)]
pub enum Header<'a> {
    Description(&'a [u8]),
    Command(&'a [u8]),
    /// `None` for a unit that no known writer uses.
    TimeUnit(Option<Unit>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TreeKind {
    Empty,
    Detailed,
    Peak,
}

/// `nCHILDREN: BYTES LABEL`, indented by one space for each level.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub indent: usize,
    pub children: i64,
    pub bytes: i64,
    pub label: &'a [u8],
}

pub fn field(line: &[u8]) -> Option<Field<'_>> {
    let any = alt((
        header.map(Field::Header),
        // `#` starts a comment only at the start of a line. Names contain it too, as in `{lambda(int)#1}`.
        value(Field::Rule, (tag("#-"), rest)),
        value(Field::Comment, (tag("#"), rest)),
        preceded(tag("snapshot="), number).map(Field::Snapshot),
        preceded(tag("time="), time).map(Field::Time),
        preceded(tag("mem_heap_B="), number).map(Field::Heap),
        preceded(tag("mem_heap_extra_B="), number).map(Field::Extra),
        preceded(tag("mem_stacks_B="), number).map(Field::Stacks),
        preceded(tag("heap_tree="), tree_kind).map(Field::Tree),
    ));
    all_consuming(any).parse(line.trim_ascii_start()).ok().map(|(_, field)| field)
}

fn header(input: &[u8]) -> Parsed<'_, Header<'_>> {
    let text = || rest.map(<[u8]>::trim_ascii);
    alt((
        preceded(tag("desc:"), text()).map(Header::Description),
        preceded(tag("cmd:"), text()).map(Header::Command),
        preceded(tag("time_unit:"), text().and_then(opt(time_unit))).map(Header::TimeUnit),
    ))
    .parse(input)
}

fn time_unit(input: &[u8]) -> Parsed<'_, Unit> {
    let unit = alt((
        value(Unit::Instructions, tag("i")),
        value(Unit::Milliseconds, tag("ms")),
        value(Unit::Bytes, tag("B")),
        value(Unit::Seconds, tag("s")),
    ));
    terminated(unit, eof).parse(input)
}

/// heaptrack writes seconds, with a fraction.
fn time(input: &[u8]) -> Parsed<'_, Time> {
    let fraction = opt(preceded(char('.'), digit1)).map(Option::unwrap_or_default);
    (number, fraction).map(|(whole, fraction)| Time::new(whole, fraction)).parse(input)
}

fn tree_kind(input: &[u8]) -> Parsed<'_, TreeKind> {
    alt((
        value(TreeKind::Empty, tag("empty")),
        value(TreeKind::Detailed, tag("detailed")),
        value(TreeKind::Peak, tag("peak")),
    ))
    .parse(input)
}

#[inline(always)]
pub fn node(line: &[u8]) -> Option<Node<'_>> {
    let label = alt((preceded(char(' '), rest), eof));
    let mut node = (indentation, char('n'), number, tag(": "), number, label);
    let (_, (indent, _, children, _, bytes, label)) = node.parse(line).ok()?;
    Some(Node { indent, children, bytes, label })
}

/// Trees are up to 200 levels deep, so this counts eight spaces at a time. With `take_while`, opening a
/// file of that depth takes 70% longer in wasm.
#[inline(always)]
fn indentation(line: &[u8]) -> Parsed<'_, usize> {
    let (words, tail) = line.as_chunks::<8>();
    let mut count = 0;
    for &word in words {
        let others = u64::from_le_bytes(word) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            count += others.trailing_zeros() as usize / 8;
            return Ok((&line[count..], count));
        }
        count += 8;
    }
    count += tail.iter().take_while(|&&byte| byte == b' ').count();
    Ok((&line[count..], count))
}
