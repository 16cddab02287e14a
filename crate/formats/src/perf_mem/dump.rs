//! The rows of `perf mem report -D`. Each optional column has its own shape, so no header is needed.

use super::script::{Sample, page_size};
use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::common::text::split_once;
use crate::perf_script::header::Header;

pub struct Row<'a> {
    /// Without a frame.
    pub sample: Sample<'a>,
    pub code: u64,
    pub module: &'a [u8],
    pub symbol: &'a [u8],
}

pub fn is_header(line: &[u8]) -> bool {
    line.starts_with(b"# PID, TID, IP, ADDR,")
}

/// A typo in perf's format puts `016` before the first row's address: 0x404088 is `0x016404088`.
fn data_address(input: &[u8]) -> Parsed<'_, u64> {
    map_opt(preceded((tag("0x"), opt(tag("016"))), hex_digit1), hex).parse(input)
}

/// Takes a line without its indentation.
pub fn row(line: &[u8]) -> Option<Row<'_>> {
    let gap = take_till1(|byte: u8| byte.is_ascii_digit() || byte == b'-');
    let (rest, (pid, separator)) = (signed_digits, gap).parse(line).ok()?;
    let gap = || (space0, tag(separator.trim_ascii()), space0);
    let mut columns = (
        terminated(signed_digits, gap()),
        terminated(prefixed_hex, gap()),
        terminated(data_address, gap()),
        opt(terminated(prefixed_hex, gap())),
        opt(terminated(page_size, gap())),
        terminated(u64, gap()),
        terminated(prefixed_hex, gap()),
    );
    let (place, (tid, code, address, physical, _, weight, source)) = columns.parse(rest).ok()?;
    let (module, symbol) = split_once(place, b':')?;
    let (module, physical) = (if module == b"???" { &[] } else { module }, physical.unwrap_or(0));
    let header = Header { pid, tid, ..Header::default() };
    let sample =
        Sample { header, address: Some(address), source, weight: Some(weight), frame: None, physical };
    (!symbol.is_empty()).then_some(Row { sample, code, module, symbol })
}
