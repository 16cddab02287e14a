use model::{FunctionId, Symbols, order};
use query::Scope;
use serde::Serialize;

use super::sentence::{FindingPart, Sentence};
use super::{Kind, RouteFrame};
use crate::FunctionKey;
use crate::text::cut;

pub const MOST_FINDINGS: usize = 5;
pub const ADD_BINARY: &str = "To name it, add the binary with its symbols, or its debug file.";

/// One sentence about a profile, and the view that shows it.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct Finding {
    pub kind: Kind,
    pub text: String,
    /// The same text, with its names and rounded figures apart.
    pub parts: Vec<FindingPart>,
    /// As the profiler printed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    pub link: Link,
    /// From the cost outwards.
    pub route: Vec<RouteFrame>,
    #[serde(skip)]
    pub priority: Priority,
}

/// Which findings stay if there are too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// The others would mislead without it, or it is the only one of its sort.
    Needed,
    Usual,
    /// One more of a sort that is told already.
    Spare,
}

/// The candidates that are told, in the order that they came in.
pub fn chosen(candidates: Vec<Finding>) -> Vec<Finding> {
    let ranked = order::sorted_indices(candidates.len(), &mut |a, b| {
        candidates[a].priority.cmp(&candidates[b].priority)
    });
    let told = &ranked[..ranked.len().min(MOST_FINDINGS)];
    let told = (0..).zip(candidates).filter(|(index, _)| told.contains(index));
    let mut findings: Vec<_> = told.map(|(_, finding)| finding).collect();
    tell_apart(&mut findings);
    findings
}

/// Shortening can drop the only difference between two functions. Each then gets its name from there on.
fn tell_apart(findings: &mut [Finding]) {
    const LONGEST_DIFFERENCE: usize = 32;
    let whole = |part: &FindingPart| part.detail.clone().unwrap_or_else(|| part.text.clone());
    let subjects: Vec<_> =
        findings.iter().filter_map(|it| it.parts.first().filter(|part| part.is_name).cloned()).collect();
    for finding in findings {
        let Some(part) = finding.parts.first_mut().filter(|part| part.detail.is_some()) else { continue };
        let ours = whole(part);
        let others =
            subjects.iter().filter(|it| it.text == part.text).map(whole).filter(|theirs| *theirs != ours);
        let shared =
            others.map(|theirs| ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count()).max();
        if let Some(shared) = shared {
            let word = ours[..ours.floor_char_boundary(shared)]
                .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
            part.text = match ours.chars().count() <= 2 * LONGEST_DIFFERENCE {
                true => ours,
                false => format!("{} […{}]", part.text, cut(&ours[word.len()..], LONGEST_DIFFERENCE)),
            };
            finding.text = finding.parts.iter().map(|part| part.text.as_str()).collect();
        }
    }
}

/// Gives the first `count` this priority, and makes the others spare.
pub fn ranked_as(priority: Priority, count: usize, findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    let rank = move |index| if index < count { priority } else { Priority::Spare };
    findings.into_iter().enumerate().map(move |(index, finding)| Finding { priority: rank(index), ..finding })
}

/// A piece of a viewer's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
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
    pub fn new(kind: Kind, sentence: Sentence, link: Link) -> Self {
        let (text, parts) = (sentence.text(), sentence.0);
        Self { kind, text, parts, function: None, link, route: Vec::new(), priority: Priority::Usual }
    }

    /// A route of one frame adds nothing to the sentence, but for its source.
    pub fn frames_to_show(&self) -> &[RouteFrame] {
        if matches!(&self.route[..], [only] if only.source.is_none()) { &[] } else { &self.route }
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
}
