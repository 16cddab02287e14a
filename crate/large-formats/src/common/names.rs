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

/// 19584 for `massif.out.19584.gz`. A shorter number counts something else.
pub fn process_in_name(name: &str) -> Option<u64> {
    let name = name.rsplit(['/', '\\']).next()?;
    let number = name
        .rsplit(['.', '-', '_'])
        .find(|it| it.len() > 2 && it.bytes().all(|byte| byte.is_ascii_digit()))?;
    number.parse().ok().filter(|&id| !number.starts_with('0') && id <= 1 << 22)
}
