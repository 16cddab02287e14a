//! What is left of a name when all that changes from build to build is taken away.

use std::borrow::Cow;

use crate::{demangled, is_placed_address};

/// Stands for all code of a module that has no name.
pub const UNRESOLVED: &str = "???";

/// What GCC and LLVM put before a number to name a copy or a piece of a function.
const NUMBERED_CLONES: &[&str] =
    &["isra", "constprop", "part", "cold", "llvm", "lto_priv", "clone", "__uniq", "__part", "specialized"];
const BARE_CLONES: &[&str] = &["cold", "isra", "constprop", "localalias", "argprom", "argelim"];

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn stable_name(name: &str) -> Cow<'_, str> {
    let name = without_suffixes(name);
    if matches!(name, "" | "??" | "[unknown]")
        || name.strip_prefix("0x").is_some_and(is_hex)
        || is_placed_address(name)
    {
        return UNRESOLVED.into();
    }
    let name = demangled(name);
    if !name.contains('[')
        && !name.contains("0x")
        && !name.ends_with(|c: char| c.is_ascii_digit() || c == ')')
    {
        return name;
    }
    without_line(&without_hashes(without_suffixes(&name))).into()
}

fn without_suffixes(mut name: &str) -> &str {
    while let Some(shorter) = without_suffix(name).filter(|shorter| !shorter.is_empty()) {
        name = shorter;
    }
    name
}

/// Each rule looks only at the end, so that a name of many suffixes takes linear time.
fn without_suffix(name: &str) -> Option<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let dotted = |text: &str| text.trim_end_matches(|c| is_word(c) || c == '.').len();
    if let Some(inner) = name.strip_suffix([']', ')']) {
        let (head, note) = inner.split_at(dotted(inner));
        return head.strip_suffix(" [clone ").or(head.strip_suffix(" (")).filter(|_| note.starts_with('.'));
    }
    let (head, last) = name.split_at(name.trim_end_matches(is_word).len());
    if let Some(head) = head.strip_suffix('+') {
        return last.strip_prefix("0x").is_some_and(is_hex).then_some(head);
    }
    if let Some(head) = head.strip_suffix('.') {
        let (stem, kind) = head.split_at(head.trim_end_matches(is_word).len());
        if NUMBERED_CLONES.contains(&kind) && (is_number(last) || kind == "llvm" && is_hex(last)) {
            return stem.strip_suffix('.');
        } else if BARE_CLONES.contains(&last) {
            return Some(head);
        }
    }
    // A symbol's version, as in `memcpy@@GLIBC_2.14`.
    let (head, version) = name.split_at(dotted(name));
    let is_version = version.starts_with(|c: char| c.is_ascii_uppercase()) && version.contains('_');
    (is_version && head.ends_with('@')).then(|| head.trim_end_matches('@'))
}

/// Drops the hash in Rust's `shop[5f3c9a1b2d4e6f70]::run`, and the digits of an address within a name.
fn without_hashes(name: &str) -> String {
    let (mut kept, mut rest) = (String::new(), name);
    while let Some(at) = rest.find(['[', 'x']) {
        kept.push_str(&rest[..=at]);
        rest = &rest[at + 1..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        if rest.len() - after.len() < 8 {
            continue;
        }
        if kept.ends_with("0x") {
            rest = after;
        } else if kept.ends_with('[') && after.starts_with("]::") {
            kept.pop();
            rest = &after[1..];
        }
    }
    kept + rest
}

/// Profilers of scripts put the place into the name: `run (shop.py:12)`, `run shop.js:12:3`.
fn without_line(name: &str) -> String {
    let place = name.strip_suffix(')').unwrap_or(name);
    let mut file = place;
    for _ in 0..2 {
        file = file.rsplit_once(':').filter(|(_, line)| is_number(line)).map_or(file, |(file, _)| file);
    }
    let has_extension = file.rsplit_once('.').is_some_and(|(_, end)| {
        (1..=5).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_alphabetic())
    });
    if has_extension { [file, &name[place.len()..]].concat() } else { name.to_owned() }
}

/// `f` for `f(int) const`. The place in a script's `run (shop.py)` is no list of parameters.
pub fn without_parameters(name: &[u8]) -> &[u8] {
    let (name, mut depth) = (name.strip_suffix(b" const").unwrap_or(name), 0);
    let opening = name.iter().rposition(|&byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    });
    opening.filter(|&at| name[at] == b'(' && at > 0 && name[at - 1] != b' ').map_or(name, |at| &name[..at])
}

/// A module's file name without its version or hash: `libc.so.6` and `libc-2.31.so` give `libc`.
pub fn stable_module(name: &str) -> &str {
    let end = name
        .find(".so.")
        .or_else(|| [".so", ".dylib"].iter().find_map(|end| Some(name.strip_suffix(end)?.len())));
    let mut stem = &name[..end.unwrap_or(name.len())];
    while let Some((head, last)) = stem.rsplit_once(['.', '-']) {
        if head.is_empty() || !(is_number(last) || last.len() == 16 && is_hex(last)) {
            break;
        }
        stem = head;
    }
    stem
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_build_adds_to_a_name_is_dropped() {
        let cases = [
            ("parse.constprop.0.isra.12", "parse"),
            ("parse.part.0.cold", "parse"),
            ("parse.cold.3", "parse"),
            ("parse.llvm.1234567890123456", "parse"),
            ("parse+0x1c", "parse"),
            ("f(int) [clone .isra.0] [clone .cold]", "f(int)"),
            ("f(int) (.llvm.42)", "f(int)"),
            ("_ZN4shop4Cart3addEi.part.0", "shop::Cart::add(int)"),
            ("_ZN4shop3run17h0123456789abcdefE.llvm.77", "shop::run"),
            ("shop::run::h0123456789abcdef", "shop::run"),
            ("<shop[5f3c9a1b2d4e6f70]::Cart>::add", "<shop::Cart>::add"),
            ("memcpy@@GLIBC_2.2.5", "memcpy"),
            ("Shop$$Lambda/0x0000000800c0a000.run", "Shop$$Lambda/0x.run"),
            ("run (shop.py:12)", "run (shop.py)"),
            ("run shop.js:12:3", "run shop.js"),
            ("0x0000000000109040", "???"),
            ("[unknown]", "???"),
        ];
        for (name, stable) in cases {
            assert_eq!(stable_name(name), stable);
        }
    }

    #[test]
    fn what_tells_functions_apart_stays() {
        for name in
            ["Message.part", "Object.clone", "worker:3", "sha256", "f(int (&) [16])", "puts@plt", "é.1"]
        {
            assert_eq!(stable_name(name), name);
        }
    }

    #[test]
    fn a_module_loses_its_version() {
        for name in ["libc.so.6", "libc-2.31.so", "libc.1.dylib", "libc-0123456789abcdef.so", "libc.so"] {
            assert_eq!(stable_module(name), "libc");
        }
        assert_eq!(stable_module("ld-linux-x86_64.so.2"), "ld-linux-x86_64");
    }
}
