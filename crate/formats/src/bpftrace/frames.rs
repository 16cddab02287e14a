//! The frames of a stack key: `name+12`, `55d0c0de1040 name+12 (/bin/app)` or `[inlined] name@file.c:40`.

use memchr::{memchr_iter, memmem, memrchr};
use model::{Builder, FrameId, Loss, Symbols};

use crate::common::frame_cache::FrameCache;
use crate::common::names::{is_address, is_unfinished};
use crate::common::numbers::integer;
use crate::input::Line;

#[derive(Default)]
pub struct Frames {
    /// Leaf first.
    read: Vec<FrameId>,
    cache: FrameCache,
    /// The last frame, while its end may still follow on the next line.
    held: Vec<u8>,
    held_indent: usize,
    is_held_unfinished: bool,
}

impl Frames {
    pub fn is_empty(&self) -> bool {
        self.read.is_empty() && self.held.is_empty()
    }

    pub fn clear(&mut self) {
        self.read.clear();
        self.held.clear();
    }

    pub fn push(&mut self, line: Line, out: &mut Builder) {
        let text = line.text.trim_ascii_start();
        let indent = line.text.len() - text.len();
        if !self.held.is_empty() && (indent < self.held_indent || indent == 0 && self.is_held_unfinished) {
            let message = "A frame seems to be wrapped, and its lines were joined with a space.";
            out.warn(Loss::None, Some(line.number), message);
            self.held.push(b' ');
        } else {
            self.end_frame(&mut out.symbols);
            self.held_indent = indent;
        }
        self.held.extend_from_slice(text);
        if without_offset(text).len() < text.len() && !starts_with_address(text) || is_address(text) {
            self.end_frame(&mut out.symbols);
        } else {
            self.is_held_unfinished = is_unfinished(text);
        }
    }

    pub fn end_frame(&mut self, symbols: &mut Symbols) -> &[FrameId] {
        if !self.held.is_empty() {
            self.read.push(self.cache.get_or_add(&self.held, || add_frame(&self.held, symbols)));
            self.held.clear();
        }
        &self.read
    }
}

fn without_offset(text: &[u8]) -> &[u8] {
    let is_offset = |digits: &[u8]| integer(digits).is_some() || is_address(digits);
    memrchr(b'+', text)
        .filter(|&plus| plus > 0 && is_offset(&text[plus + 1..]))
        .map_or(text, |plus| &text[..plus])
}

fn address_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
}

/// As in the perf and build_id modes.
fn starts_with_address(text: &[u8]) -> bool {
    let length = address_length(text);
    text.get(length) == Some(&b' ') && (length >= 8 || text[..length].iter().any(u8::is_ascii_digit))
}

fn add_frame(mut text: &[u8], symbols: &mut Symbols) -> FrameId {
    let mut module: &[u8] = b"";
    if starts_with_address(text) {
        let (hex, rest) = text.split_at(address_length(text));
        text = rest.trim_ascii_start();
        // `ustack(build_id)` prints the binary's ID, which is longer than an address, and an offset.
        if hex.len() > 16 {
            module = hex;
        }
        // The path itself may end in " (deleted)".
        let open = memmem::rfind(text, b" (/").or_else(|| memmem::rfind(text, b" ("));
        if let (Some(open), Some(inner)) = (open, text.strip_suffix(b")")) {
            (text, module) = (&text[..open], &inner[open + 2..]);
        }
    }
    let text = text.strip_prefix(b"[inlined] ").unwrap_or(text);
    let (name, file, line) = split_place(text).unwrap_or((text, b"", 0));
    symbols.add_stack_frame(without_offset(name), module, file, line)
}

/// Names have an `@` too, as in `memcpy@plt`, and so have paths.
fn split_place(text: &[u8]) -> Option<(&[u8], &[u8], u32)> {
    let colon = memrchr(b':', text)?;
    let line = u32::try_from(integer(&text[colon + 1..])?).ok()?;
    let at = memchr_iter(b'@', &text[..colon]).rfind(|&at| at > 0 && text[at - 1] != b'/')?;
    Some((&text[..at], &text[at + 1..colon], line))
}
