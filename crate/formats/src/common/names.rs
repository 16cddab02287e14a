//! The shapes of function names.

use super::text::contains;

pub fn is_address(text: &[u8]) -> bool {
    text.strip_prefix(b"0x").is_some_and(|hex| !hex.is_empty() && hex.iter().all(u8::is_ascii_hexdigit))
}

/// Whether the name ends in a comma or leaves a bracket open, as the first half of a wrapped line may.
pub fn is_unfinished(name: &[u8]) -> bool {
    let count = |wanted: &[u8]| name.iter().filter(|byte| wanted.contains(byte)).count();
    let has_open_template = count(b"<") > count(b">") && !contains(name, b"operator<");
    name.ends_with(b",") || count(b"([{") > count(b")]}") || has_open_template
}
