//! The two heading lines of a table. Names repeat and layouts vary, so a column is its group and its name.

use std::ops::Range;

use crate::common::parsing::*;

/// What is counted for a line, and given as a percentage for each of its rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    LocalHitm,
    RemoteHitm,
    LocalPeer,
    RemotePeer,
    StoreHit,
    StoreMiss,
    OtherStore,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Index,
    Address,
    Class(Class),
    Loads,
    Stores,
    Records,
    Offset,
    Pid,
    Tid,
    Code,
    Symbol,
    Object,
    Source,
    Unused,
}

/// The stretches of a line between runs of two or more spaces, which is how perf separates columns.
pub fn fields(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let length = line[start..].windows(2).position(|pair| pair == b"  " || pair[1] == b'\t');
        at = length.map_or(line.len(), |length| start + length + usize::from(line[start + length] != b' '));
        Some(start..at)
    })
}

/// Takes the lines without their `#`. Gives nothing unless `names` is a line of names.
pub fn columns(groups: &[u8], names: &[u8]) -> Option<Vec<Column>> {
    let mut spans = fields(groups).peekable();
    let columns = fields(names).map(|name| {
        while spans.next_if(|group| group.end <= name.start).is_some() {}
        let group = spans.peek().filter(|group| group.start < name.end).cloned().unwrap_or(0..0);
        let group = std::str::from_utf8(&groups[group]).unwrap_or_default();
        column(group.trim_matches(['-', ' ']), &names[name])
    });
    let mut columns = columns.peekable();
    (columns.peek() == Some(&Column::Index)).then(|| columns.collect())
}

fn column(group: &str, name: &[u8]) -> Column {
    let is_hitm = matches!(group, "LLC Load Hitm" | "Load Hitm" | "HITM");
    let is_peer = matches!(group, "Load Peer" | "Peer Snoop");
    let is_store = group.starts_with("Store");
    match name {
        b"LclHitm" => Column::Class(Class::LocalHitm),
        b"RmtHitm" => Column::Class(Class::RemoteHitm),
        b"Lcl" if is_hitm => Column::Class(Class::LocalHitm),
        b"Rmt" if is_hitm => Column::Class(Class::RemoteHitm),
        b"Lcl" | b"Local" if is_peer => Column::Class(Class::LocalPeer),
        b"Rmt" | b"Remote" if is_peer => Column::Class(Class::RemotePeer),
        b"L1Hit" | b"L1 Hit" if is_store => Column::Class(Class::StoreHit),
        b"L1Miss" | b"L1 Miss" if is_store => Column::Class(Class::StoreMiss),
        b"N/A" if is_store => Column::Class(Class::OtherStore),
        b"Total" if is_store => Column::Stores,
        b"Index" | b"Num" => Column::Index,
        b"Address" | b"Cacheline" => Column::Address,
        b"Loads" => Column::Loads,
        b"Stores" => Column::Stores,
        b"records" => Column::Records,
        b"Offset" => Column::Offset,
        b"Pid" => Column::Pid,
        b"Tid" => Column::Tid,
        b"Code address" => Column::Code,
        b"Symbol" => Column::Symbol,
        b"Object" | b"Shared Object" => Column::Object,
        b"Source:Line" => Column::Source,
        _ => Column::Unused,
    }
}

pub fn count(text: &[u8]) -> Option<i64> {
    parse_all(i64, text).filter(|&count| count >= 0)
}

/// perf prints address 0 without `0x`.
pub fn address(text: &[u8]) -> Option<u64> {
    parse_all(prefixed_hex, text).or((text == b"0").then_some(0))
}

/// `39.29%` in hundredths of a percent. Some locales print a comma.
pub fn percentage(text: &[u8]) -> Option<i64> {
    let digit = || satisfy(|digit| digit.is_ascii_digit()).map(|digit| i64::from(digit as u8 - b'0'));
    let (whole, _, tenths, hundredths, _) =
        parse_all((u32, one_of(".,"), digit(), digit(), char('%')), text)?;
    Some(i64::from(whole) * 100 + tenths * 10 + hundredths).filter(|&share| share <= 10_000)
}
