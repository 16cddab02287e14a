//! What a state has open.

use query::compare::Against;
use query::runs::{Portion, portions, series_length};
use serde::Serialize;

use crate::session::Session;
use crate::state::ViewState;

/// The id of the one view of a series.
pub const TREND: &str = "trend";
/// Two runs are a pair.
const SHORTEST_SERIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, ts_rs::TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Opened {
    One,
    /// With the baseline, or with another section or part of the same profile.
    Pair(Against),
    /// Several files, or the intervals or dumps of one.
    Series,
}

impl Opened {
    /// With the section and the part that are shown.
    pub fn resolve(session: &Session, state: &ViewState) -> (Self, Portion) {
        let chosen = Portion::of(state.section.unwrap_or(0));
        let pair = |Portion { section, part }| {
            Self::Pair(Against { section, part, swapped: state.swapped, shares: state.shares })
        };
        if session.file_runs().is_some() {
            (Self::Series, chosen)
        } else if let Some([before, after]) = compared_runs(session, state) {
            (pair(before), after)
        } else if let Some(section) = session.counterpart(chosen.section, state.against) {
            (pair(Portion::of(section)), chosen)
        } else if state.view.as_deref() == Some(TREND) && has_series(&session.document, chosen.section) {
            (Self::Series, chosen)
        } else {
            (Self::One, chosen)
        }
    }

    pub fn against(self) -> Option<Against> {
        match self {
            Self::Pair(against) => Some(against),
            Self::One | Self::Series => None,
        }
    }
}

pub fn has_series(document: &model::Document, section: u32) -> bool {
    series_length(document, section) >= SHORTEST_SERIES
}

/// The state's step, if both its runs are in the document. Those of two files come as the document and its baseline.
fn compared_runs(session: &Session, state: &ViewState) -> Option<[Portion; 2]> {
    let (before, after) = state.step.filter(|_| session.baseline().is_none())?;
    let runs = portions(&session.document, state.section.unwrap_or(0));
    Some([runs.get(before as usize)?.1, runs.get(after as usize)?.1])
}
