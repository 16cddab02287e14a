//! How Valgrind's heap tools write a frame: `0x109349: grow (list.c:30)`.

use memchr::memmem;
use model::{FrameId, Placeholder, Symbols};

use super::numbers::{hex, number};
use super::parsing::*;
use super::text::{opening_bracket, rsplit_once};

/// `in 3 places, all below massif's threshold (1.00%)` names no frame, and alone has an empty name.
#[derive(Default)]
pub struct Label<'a> {
    pub name: &'a [u8],
    pub location: Option<Location<'a>>,
    address: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Location<'a> {
    pub module: &'a [u8],
    pub file: &'a [u8],
    pub line: u32,
}

impl<'a> Label<'a> {
    pub fn parse(text: &'a [u8]) -> Self {
        if is_threshold(text) {
            return Self::default();
        }
        let (address, text) = split_address(text);
        let text = text.trim_ascii();
        match split_location(text) {
            Some((name, location)) => Self { name, location: Some(location), address },
            None => Self { name: if text.is_empty() { b"???" } else { text }, location: None, address },
        }
    }

    pub fn frame(text: &'a [u8], symbols: &mut Symbols) -> FrameId {
        match Self::parse(text) {
            Self { name: [], .. } => Placeholder::BelowThreshold.frame(),
            Self { name, location, address } => location.unwrap_or_default().frame(name, address, symbols),
        }
    }
}

impl Location<'_> {
    /// The address is no part of a frame that has a line: inlined frames share one, and it moves from run to run.
    pub fn frame(self, name: &[u8], address: Option<u64>, symbols: &mut Symbols) -> FrameId {
        let Self { module, file, line } = self;
        let frame = symbols.add_stack_frame(name, module, file, line);
        match address {
            Some(address) if file.is_empty() && (name == b"???" || !module.is_empty()) => {
                return symbols.add_frame_at(frame, address);
            }
            Some(address) => symbols.add_address(frame, address),
            None => {}
        }
        frame
    }
}

/// ms_print writes `in 2+ places`.
pub fn is_threshold(text: &[u8]) -> bool {
    (tag::<_, _, ()>("in "), digit1, opt(tag("+")), tag(" place")).parse(text).is_ok()
}

/// Valgrind's tests mask addresses with dots.
fn split_address(text: &[u8]) -> (Option<u64>, &[u8]) {
    let digits = take_while1(|byte: u8| byte.is_ascii_hexdigit() || byte == b'.');
    let Ok((rest, (_, digits, _))) = (tag::<_, _, ()>("0x"), digits, tag(":")).parse(text) else {
        return (None, text);
    };
    (hex(digits), rest)
}

/// Names and paths both hold parentheses: `f(int) (in /opt/Tools (x86)/lib.so)`.
fn split_location(text: &[u8]) -> Option<(&[u8], Location<'_>)> {
    let text = text.strip_suffix(b")")?;
    let split_at = |open: usize| {
        let name = text[..open].strip_suffix(b" ")?.trim_ascii_end();
        Some((name, location(&text[open + 1..])?))
    };
    // A path's parentheses need not pair up.
    opening_bracket(text).and_then(split_at).or_else(|| split_at(memmem::rfind(text, b" (in /")? + 1))
}

fn location(text: &[u8]) -> Option<Location<'_>> {
    let in_module = |module| Some(Location { module, ..Location::default() });
    if let Some(module) = text.strip_prefix(b"in ") {
        return in_module(module);
    }
    if let Some(last) = split_number(text) {
        // Rust's dhat crate adds a column, and writes `???:0:0` for an unknown place.
        let (file, line) = split_number(last.0).unwrap_or(last);
        return Some(Location { module: b"", file: if file == b"???" { b"" } else { file }, line });
    }
    // heaptrack writes a module without the "in".
    match text {
        b"???" => Some(Location::default()),
        [b'/', ..] | [b'.', b'/', ..] => in_module(text),
        _ if text.contains(&b'/') => None,
        _ => memmem::find(text, b".so").and_then(|_| in_module(text)),
    }
}

/// `a.c:12` gives `a.c` and 12.
fn split_number(text: &[u8]) -> Option<(&[u8], u32)> {
    let (before, digits) = rsplit_once(text, b':')?;
    Some((before, parse_all(number, digits)?.try_into().unwrap_or(0)))
}
