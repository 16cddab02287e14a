//! The 14 sort metrics of DHAT's own viewer, with its thresholds.

use model::{Blocks, Error, Result, Section};

use super::tally::{Quantity, Tally};
use crate::text;

const TINY_BYTES: f64 = 16.0;
const LOW_ACCESSES_PER_BYTE: f64 = 0.4;
const HIGH_ACCESSES_PER_BYTE: f64 = 1000.0;

/// Which blocks a ranking is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Any,
    Tiny,
    ShortLived,
    ZeroAccess,
    LowAccess,
    HighAccess,
}

#[derive(Debug)]
pub struct Ranking {
    /// Names it in links.
    pub id: &'static str,
    pub(super) by: Quantity,
    pub(super) kind: Kind,
}

const fn ranking(id: &'static str, by: Quantity, kind: Kind) -> Ranking {
    Ranking { id, by, kind }
}

/// The first is the default.
pub static RANKINGS: [Ranking; 14] = [
    ranking("bytes", Quantity::Bytes, Kind::Any),
    ranking("blocks", Quantity::Blocks, Kind::Any),
    ranking("peak", Quantity::Peak, Kind::Any),
    ranking("exit", Quantity::End, Kind::Any),
    ranking("short-lived", Quantity::Blocks, Kind::ShortLived),
    ranking("tiny", Quantity::Blocks, Kind::Tiny),
    ranking("zero-access-bytes", Quantity::Bytes, Kind::ZeroAccess),
    ranking("zero-access-blocks", Quantity::Blocks, Kind::ZeroAccess),
    ranking("low-access-bytes", Quantity::Bytes, Kind::LowAccess),
    ranking("low-access-blocks", Quantity::Blocks, Kind::LowAccess),
    ranking("reads", Quantity::Read, Kind::Any),
    ranking("high-access-reads", Quantity::Read, Kind::HighAccess),
    ranking("writes", Quantity::Written, Kind::Any),
    ranking("high-access-writes", Quantity::Written, Kind::HighAccess),
];

/// The id and title of each ranking that the section has the data for. Empty for other formats than DHAT.
pub fn rankings(section: &Section) -> Vec<(&'static str, String)> {
    RANKINGS.iter().filter_map(|ranking| Some((ranking.id, ranking.title(section)?))).collect()
}

impl Ranking {
    /// An empty id stands for the default.
    pub(super) fn find(id: &str, section: &Section) -> Result<&'static Self> {
        let is_wanted =
            |ranking: &&Self| (id.is_empty() || ranking.id == id) && ranking.title(section).is_some();
        RANKINGS.iter().find(is_wanted).ok_or_else(|| {
            let ids: Vec<_> = rankings(section).into_iter().map(|(id, _)| id).collect();
            Error::new(format!("This profile has no ranking \"{id}\": choose from {}.", ids.join(", ")))
        })
    }

    /// `None` if the section lacks the data.
    pub fn title(&self, section: &Section) -> Option<String> {
        let (needed, words) = match self.kind {
            Kind::Any => (self.by, ""),
            Kind::Tiny => (self.by, ": tiny"),
            Kind::ShortLived => (Quantity::End, ": short-lived"),
            Kind::ZeroAccess => (Quantity::Read, ": never read or never written"),
            Kind::LowAccess => (Quantity::Read, ": low access"),
            Kind::HighAccess => (Quantity::Read, ": high access"),
        };
        section.blocks.as_ref().and(needed.metric(section))?;
        Some(format!("{}{words}", self.by.metric(section)?.title))
    }

    /// Whether a row is large enough to be listed.
    pub(super) fn is_significant(&self, row: &Tally, total: &Tally) -> bool {
        let parts = if self.kind == Kind::Any { 100 } else { 200 };
        let value = row.get(self.by);
        value > 0 && i128::from(value) * parts >= total.get(self.by).into()
    }

    /// The rule in words, to follow "Stacks with".
    pub(super) fn rule(&self, section: &Section, blocks: &Blocks) -> String {
        let test = match self.kind {
            Kind::Any => return "at least 1% of it".to_owned(),
            Kind::Tiny => {
                let size = Quantity::Bytes.metric(section).map(|metric| metric.measure).unwrap_or_default();
                format!("an average size of at most {}", text::exact(TINY_BYTES as i64, size))
            }
            Kind::ShortLived => {
                format!("an average lifetime of at most {}", text::exact(blocks.short_lived, blocks.time))
            }
            Kind::ZeroAccess => "no reads or no writes".to_owned(),
            Kind::LowAccess => "both reads and writes, but at most 0.4 of either per byte".to_owned(),
            Kind::HighAccess => "at least 1,000 reads or writes per byte".to_owned(),
        };
        format!("at least 0.5% of it and {test}")
    }
}

impl Kind {
    pub(super) fn admits(self, row: &Tally, blocks: &Blocks) -> bool {
        let accesses = [Quantity::Read, Quantity::Written];
        let lacks_one = accesses.iter().any(|&access| row.get(access) == 0);
        let mut rates = accesses.into_iter().filter_map(|access| row.per_byte(access));
        match self {
            Self::Any => true,
            Self::Tiny => row.average_size().is_some_and(|size| size <= TINY_BYTES),
            Self::ShortLived => row.average_lifetime().is_some_and(|time| time <= blocks.short_lived as f64),
            Self::ZeroAccess => lacks_one,
            Self::LowAccess => !lacks_one && rates.any(|rate| rate <= LOW_ACCESSES_PER_BYTE),
            Self::HighAccess => rates.any(|rate| rate >= HIGH_ACCESSES_PER_BYTE),
        }
    }
}
