//! Frames and keys: ``module`symbol+0x1c``.

use memchr::{memchr, memrchr};
use model::{FrameId, Symbols};

use crate::common::names::is_address;
use crate::common::text::{append, words};

fn without_offset(text: &[u8]) -> &[u8] {
    memrchr(b'+', text)
        .filter(|&plus| plus > 0 && is_address(&text[plus + 1..]))
        .map_or(text, |plus| &text[..plus])
}

/// The module and the symbol.
fn split(text: &[u8]) -> (&[u8], &[u8]) {
    match memchr(b'`', text) {
        Some(tick) if tick + 1 < text.len() => (&text[..tick], without_offset(&text[tick + 1..])),
        _ => (b"", without_offset(text)),
    }
}

/// Whether the line is a frame wherever it stands. Prose and Markdown hold backticks too.
pub fn is_frame(text: &[u8]) -> bool {
    let (module, symbol) = split(text);
    if module.is_empty() {
        let is_one_word = !text.contains(&b' ');
        let address = split_module_colon(text);
        return is_one_word
            && (is_address(address) || symbol.len() < text.len() && text[0] != b'`' || is_jvm_method(text));
    }
    let has_offset = module.len() + 1 + symbol.len() < text.len();
    let is_quotation = module.ends_with(b" ") || symbol.starts_with(b" ") || symbol.contains(&b'`');
    has_offset
        || !is_quotation
            && words(module).count() <= 3
            && leading_symbol(symbol).len() + " const".len() >= symbol.len()
}

/// Oracle prints an unresolved frame as `module:0x1c`.
fn split_module_colon(text: &[u8]) -> &[u8] {
    memrchr(b':', text).map_or(text, |colon| &text[colon + 1..])
}

/// `Loop.run([Ljava/lang/String;)V`
fn is_jvm_method(text: &[u8]) -> bool {
    let (Some(open), Some(close)) = (memchr(b'(', text), memrchr(b')', text)) else { return false };
    text[..open].contains(&b'.') && matches!(text.get(close + 1), Some(b'A'..=b'Z' | b'['))
}

/// Up to the first space outside brackets, as in `-[View draw:]:entry` and `f(int, int)`.
fn leading_symbol(text: &[u8]) -> &[u8] {
    let mut depth = 0_usize;
    let ends = |byte: &u8| {
        match byte {
            b'(' | b'[' | b'<' => depth += 1,
            b')' | b']' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && byte.is_ascii_whitespace()
    };
    match text.iter().position(ends) {
        Some(end) => &text[..end],
        None if depth == 0 => text,
        None => words(text).next().unwrap_or(text),
    }
}

/// The function that `text` begins with. In C++ that is all up to the end of its parameters, as in
/// `void fill<int>(int, int) const`.
pub fn leading_function(text: &[u8]) -> &[u8] {
    let symbol = leading_symbol(text);
    let Some(open) = text.windows(2).position(|pair| pair[0] != b' ' && pair[1] == b'(') else {
        return symbol;
    };
    let end = symbol.len().max(open + 1 + leading_symbol(&text[open + 1..]).len());
    &text[..end + if text[end..].starts_with(b" const") { " const".len() } else { 0 }]
}

pub fn add_frame(text: &[u8], symbols: &mut Symbols) -> FrameId {
    let address = split_module_colon(text);
    let (module, name) = match split(text) {
        (b"", _) if address.len() < text.len() && is_address(address) => {
            (&text[..text.len() - address.len() - 1], address)
        }
        parts => parts,
    };
    symbols.add_named_frame(name, module)
}

/// Keys are set apart by two or more spaces, or a tab.
pub fn columns(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = text.trim_ascii();
    std::iter::from_fn(move || {
        let gap = rest.windows(2).position(|pair| pair == b"  " || pair[0] == b'\t');
        let (column, after) = rest.split_at(gap.unwrap_or(rest.len()));
        rest = after.trim_ascii_start();
        (!column.is_empty()).then_some(column.trim_ascii_end())
    })
}

/// Appends the keys in `text` to `name`, one space apart and without modules and offsets.
/// Returns the last module.
pub fn append_keys<'a>(text: &'a [u8], name: &mut Vec<u8>) -> &'a [u8] {
    let mut last_module: &[u8] = b"";
    for column in columns(text) {
        let (module, symbol) = split(column);
        // In "812 libc`read", a lone space is all that separates a number from the module.
        let digits = module.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (number, module) =
            module.split_at(if module.get(digits) == Some(&b' ') { digits + 1 } else { 0 });
        append(name, b" ", number);
        name.extend_from_slice(symbol);
        if !module.is_empty() {
            last_module = module;
        }
    }
    last_module
}

/// The frame that stands for a table's key.
pub fn add_key(text: &[u8], scratch: &mut Vec<u8>, symbols: &mut Symbols) -> FrameId {
    scratch.clear();
    let module = append_keys(text, scratch);
    symbols.add_named_frame(if scratch.is_empty() { b"(empty key)" } else { scratch }, module)
}
