use model::{FunctionId, Symbols};
use query::Scope;
use serde::Serialize;

use super::phrase::{FindingPart, parts};
use crate::FunctionKey;

pub const MOST_FINDINGS: usize = 5;
pub const ADD_BINARY: &str = "To name it, add the binary with its symbols, or its debug file.";

/// One sentence about a profile, and the view that shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Finding {
    /// Public, and listed in `docs/findings.md`.
    pub kind: &'static str,
    pub text: String,
    /// The same text, with its names and rounded figures apart.
    pub parts: Vec<FindingPart>,
    /// As the profiler printed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    pub link: Link,
}

/// A piece of a viewer's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Link {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<FunctionKey>,
    /// An index into the snapshots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<u32>,
    /// The column to sort by, largest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort: Option<&'static str>,
    /// What DHAT's stacks are ranked by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<&'static str>,
    /// An index into the section's histograms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<u32>,
    /// A source file and a line in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<(String, u32)>,
    /// Names a cache line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cacheline: Option<String>,
    /// Two runs of a trend to compare, by the order that they were given in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<(u32, u32)>,
    /// Turns My code on or off.
    #[serde(rename = "foldLibraries", skip_serializing_if = "Option::is_none")]
    pub fold_libraries: Option<bool>,
}

impl Finding {
    /// The sentence is made of the pieces in `phrase`.
    pub fn new(kind: &'static str, sentence: String, link: Link) -> Self {
        let parts = parts(&sentence);
        Self {
            kind,
            text: parts.iter().map(|part| part.text.as_str()).collect(),
            parts,
            function: None,
            link,
        }
    }

    /// Names the function, and selects it in the linked view.
    #[must_use]
    pub fn about(mut self, function: FunctionId, symbols: &Symbols) -> Self {
        self.function = Some(symbols.name(function).to_owned());
        self.link.selected = Some(FunctionKey::of(function, symbols));
        self
    }
}

impl Link {
    pub fn to(view: &'static str) -> Self {
        Self { view: Some(view), ..Self::default() }
    }

    /// To a view that shows the figures of this scope.
    pub fn within(view: &'static str, scope: &Scope) -> Self {
        Self { fold_libraries: scope.filter.fold_libraries.then_some(true), ..Self::to(view) }
    }

    pub fn to_snapshot(index: usize) -> Self {
        Self { snapshot: Some(index as u32), ..Self::to("heap") }
    }
}
