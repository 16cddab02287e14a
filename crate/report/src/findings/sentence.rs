//! A finding's text, in which names and rounded figures stay apart for the page.

use std::fmt::Display;

use serde::Serialize;

/// As `format!`, for a sentence: each `{}` takes a text, a number or another sentence.
macro_rules! say {
    ($template:literal $(, $piece:expr)* $(,)?) => {{
        // The compiler checks the number of pieces.
        let _ = format_args!($template $(, stringify!($piece))*);
        $crate::findings::sentence::Sentence::of($template, &[$(&$piece),*])
    }};
}
pub(crate) use say;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence(pub Vec<FindingPart>);

/// A stretch of a finding's text.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct FindingPart {
    pub text: String,
    pub is_name: bool,
    /// The whole name, or the exact value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

pub trait Piece {
    fn parts(&self) -> Vec<FindingPart>;
}

impl<T: Display> Piece for T {
    fn parts(&self) -> Vec<FindingPart> {
        vec![FindingPart { text: self.to_string(), is_name: false, detail: None }]
    }
}

impl Piece for Sentence {
    fn parts(&self) -> Vec<FindingPart> {
        self.0.clone()
    }
}

impl Sentence {
    pub fn of(template: &str, pieces: &[&dyn Piece]) -> Self {
        let is_plain = |part: &FindingPart| !part.is_name && part.detail.is_none();
        let mut parts: Vec<FindingPart> = Vec::new();
        let mut pieces = pieces.iter().map(|piece| piece.parts());
        let filled = template.split("{}").flat_map(|text| [text.parts(), pieces.next().unwrap_or_default()]);
        for part in filled.flatten().filter(|part| !part.text.is_empty()) {
            match parts.last_mut().filter(|last| is_plain(last) && is_plain(&part)) {
                Some(last) => last.text += &part.text,
                None => parts.push(part),
            }
        }
        Self(parts)
    }

    /// A name or a figure, with its whole form.
    pub fn marked(text: &str, detail: &str, is_name: bool) -> Self {
        Self(vec![FindingPart {
            text: text.to_owned(),
            is_name,
            detail: (detail != text).then(|| detail.to_owned()),
        }])
    }

    pub fn joined(items: &[Self], separator: &str) -> Self {
        let joined = items.iter().cloned().reduce(|joined, item| say!("{}{}{}", joined, separator, item));
        joined.unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
