//! A frame, `HEXADDR SYMBOL[+0xOFF] [(DSO)]`, and the source line that may follow it.

use memchr::{memchr, memmem, memrchr};
use model::{FrameId, Symbols};

use super::header::Header;
use super::words;
use super::words::decimal;
use crate::common::text::{opening_bracket, rsplit_once};

const INLINED: &[u8] = b"inlined";

#[derive(Clone, Copy)]
pub struct FrameText<'a> {
    pub address: u64,
    /// Without its offset. The address, if no symbol was printed.
    pub symbol: &'a [u8],
    /// What stands in the brackets, without the offset of `-F +dsoff`: a path, `[unknown]` or `inlined`.
    pub dso: Option<&'a [u8]>,
}

impl<'a> FrameText<'a> {
    /// Any text that starts with an address fits. What follows the DSO is ignored.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (word, rest) = words::first(text);
        let digits = std::str::from_utf8(word.text).ok().filter(|_| word.is_address())?;
        let (symbol, dso) =
            split_dso(rest).map_or((rest, None), |(symbol, dso)| (symbol, Some(without_offset(dso))));
        let symbol = without_offset(symbol.trim_ascii());
        let symbol = if symbol.is_empty() { word.text } else { symbol };
        Some(Self { address: u64::from_str_radix(digits, 16).ok()?, symbol, dso })
    }

    /// A frame on a line of its own. One that is not indented could be prose: `1 event was lost`.
    pub fn of_line(line: &'a [u8]) -> Option<Self> {
        Self::parse(line)
            .filter(|frame| words::first(line).0.width >= 6 || line[0] == b'\t' || frame.has_path())
    }

    pub fn has_path(&self) -> bool {
        matches!(self.dso, Some([b'/' | b'[' | b'.', ..]))
    }

    /// Empty where the frame does not say.
    pub fn module(&self) -> &'a [u8] {
        self.dso.filter(|&dso| dso != INLINED && dso != b"[unknown]").unwrap_or_default()
    }

    pub fn add(&self, symbols: &mut Symbols) -> FrameId {
        symbols.add_named_frame(self.symbol, self.module())
    }
}

/// Where the frame starts that a sample without a call graph has on its header's line. A payload or a
/// data address may come first.
pub fn in_header<'a>(header: &Header<'a>) -> Option<&'a [u8]> {
    let rest = header.rest;
    let (first, after) = words::first(rest);
    let padded = words::each(after).filter(|(_, word, after)| {
        word.is_padded_address() && !after.is_empty() && !words::first(after).0.is_padded_address()
    });
    let is_sure = |text| FrameText::parse(text).is_some_and(|frame| frame.has_path());
    match padded.last().map(|(before, ..)| &after[before.len()..]) {
        Some(text) if first.is_padded_address() || is_sure(text) => Some(text),
        _ if first.is_padded_address() => Some(rest),
        _ => (first.is_address() && (!header.is_tracepoint() || is_sure(rest))).then_some(rest),
    }
}

/// The DSO is the last balanced group that follows a space: `f(int) (/opt/my app (v2)/tool)`.
fn split_dso(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let balanced = text.strip_suffix(b")").and_then(|inner| {
        let opening = opening_bracket(inner)?;
        matches!(inner[..opening].last(), Some(b' ' | b'\t'))
            .then(|| (&inner[..opening], &inner[opening + 1..]))
    });
    // Other fields follow it, or a bracket in the path has no partner.
    balanced.or_else(|| {
        let space = memmem::rfind(text, b" (/").or_else(|| memmem::rfind(text, b" (["))?;
        let path = &text[space + 2..];
        let end = memrchr(b')', path).filter(|&end| matches!(path.get(end + 1), None | Some(b' ')))?;
        Some((&text[..space], &path[..end]))
    })
}

fn without_offset(symbol: &[u8]) -> &[u8] {
    match memrchr(b'+', symbol).map(|plus| symbol.split_at(plus)) {
        Some((name, [_, b'0', b'x', digits @ ..])) if digits.iter().all(u8::is_ascii_hexdigit) => name,
        _ => symbol,
    }
}

/// The file and line of `pool.c:13`. Both are empty for `??:0` and `[kernel.kallsyms][ffffffff8230b72d]`.
pub fn source_line(line: &[u8]) -> Option<(&[u8], u32)> {
    let mut text = line.trim_ascii_start();
    text = text.strip_suffix(b" (inlined)").unwrap_or(text);
    if text.ends_with(b")") {
        text = &text[..memmem::rfind(text, b" (discriminator ")?];
    }
    if let Some(inner) = text.strip_suffix(b"]") {
        let is_offset = inner[memrchr(b'[', inner)? + 1..].iter().all(u8::is_ascii_hexdigit);
        return is_offset.then_some((b"", 0));
    }
    let (file, number) = rsplit_once(text, b':')?;
    let number = if number == b"?" { 0 } else { decimal(number)?.try_into().ok()? };
    Some(if memchr(b'?', file) == Some(0) { (b"", 0) } else { (file, number) })
}
