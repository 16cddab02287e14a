//! How functions, files and rows are identified.

mod key;
mod located;
mod parts;
mod short;
mod source_kind;
mod subject;
mod wanted;

use std::borrow::Cow;

pub use key::FunctionKey;
pub use located::{Located, located};
pub use model::demangled;
pub use parts::{Name, is_entry_point, is_nameless, is_placed_address};
pub use short::{cut, ending, scope_length, short_name, shortenings};
pub use source_kind::source_refusal;
pub use subject::Subject;
pub use wanted::{WantedFiles, wanted_files};

/// Replaces what would act on a terminal, break XML or reorder the text around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let replaced = text.chars().map(|c| match c {
        '\t' | '\x0b' | '\x0c' => ' ',
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    Cow::Owned(replaced.collect())
}

pub fn base_name(path: &str) -> &str {
    let start = path.bytes().rposition(|it| it == b'/' || it == b'\\').map_or(0, |at| at + 1);
    if start < path.len() { &path[start..] } else { path }
}

/// With its last separator.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..2) == Some(":")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(printable("a\x1b[31m\tb\u{202e}"), "a\u{fffd}[31m b\u{fffd}");
    }
}
