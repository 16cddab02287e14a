//! The line of labels that a `printa` script puts above its rows.

use std::ops::Range;

use model::TextInterner;

use super::names::columns;
use crate::common::text::{word_indices, words};

/// Numbers that name something and measure nothing.
const KEY_LABELS: [&str; 10] = ["PID", "PPID", "TID", "UID", "GID", "CPU", "FD", "ID", "PORT", "LINE"];

pub fn is_key_label(label: &[u8]) -> bool {
    KEY_LABELS.iter().any(|key| key.as_bytes().eq_ignore_ascii_case(label))
}

pub fn is_count(label: &[u8]) -> bool {
    label.eq_ignore_ascii_case(b"count")
}

/// `PID CMD  TIME (ns)`, or `Name   Count` if the spacing shows that it is no heading in prose.
pub fn is_header(text: &[u8]) -> bool {
    let is_spaced = columns(text).count() > 1;
    let is_label = |word: &[u8]| match word {
        [b'(' | b'%' | b'#', ..] => true,
        [b'A'..=b'Z', b'a'..=b'z', ..] => is_spaced,
        _ => word[0].is_ascii_uppercase(),
    };
    !matches!(text.last(), Some(b':' | b',' | b'.')) && words(text).all(is_label) && words(text).count() > 1
}

/// Splits a header into labels. Words one space apart are joined while there are too many labels.
pub fn labels(text: &[u8], most: usize) -> Vec<&[u8]> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (start, word) in word_indices(text) {
        let end = start + word.len();
        match spans.last_mut() {
            Some(last) if word[0] == b'(' => last.end = end,
            _ => spans.push(start..end),
        }
    }
    let mut surplus = spans.len().saturating_sub(most);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if surplus > 0 && last.end + 1 == span.start && !is_key_label(&text[last.clone()]) => {
                last.end = span.end;
                surplus -= 1;
            }
            _ => joined.push(span),
        }
    }
    joined.into_iter().map(|span| &text[span]).collect()
}

/// Metrics are chosen by name, so a repeated label gets its position added.
pub fn distinct(labels: &[&[u8]]) -> Vec<String> {
    let mut seen = TextInterner::default();
    let name = |(index, label): (usize, &&[u8])| {
        let (known, name) = (seen.len(), String::from_utf8_lossy(label));
        if (seen.intern(label) as usize) < known {
            format!("{name} {}", index + 1)
        } else {
            name.into_owned()
        }
    };
    labels.iter().enumerate().map(name).collect()
}
