//! The 14 sort metrics of DHAT's own viewer, with its thresholds.

use model::{Blocks, Error, Result, Section};

use super::tally::{Quantity, Tally};

pub const TINY_BYTES: f64 = 16.0;
const LOW_ACCESSES_PER_BYTE: f64 = 0.4;
const HIGH_ACCESSES_PER_BYTE: f64 = 1000.0;

/// Which blocks a ranking is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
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
    pub by: Quantity,
    pub kind: Kind,
}

const fn ranking(id: &'static str, by: Quantity, kind: Kind) -> Ranking {
    Ranking { id, by, kind }
}

/// The first is the default.
static RANKINGS: [Ranking; 14] = [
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

impl Ranking {
    /// An empty id stands for the default.
    pub fn find(id: &str, section: &Section) -> Result<&'static Self> {
        Self::offered(section).find(|ranking| id.is_empty() || ranking.id == id).ok_or_else(|| {
            let ids: Vec<_> = Self::offered(section).map(|ranking| ranking.id).collect();
            Error::new(format!("This profile has no ranking \"{id}\": choose from {}.", ids.join(", ")))
        })
    }

    /// Those that the section has the data for.
    pub fn offered(section: &Section) -> impl Iterator<Item = &'static Self> {
        RANKINGS.iter().filter(|ranking| {
            let needed = match ranking.kind {
                Kind::Any | Kind::Tiny => ranking.by,
                Kind::ShortLived => Quantity::End,
                Kind::ZeroAccess | Kind::LowAccess | Kind::HighAccess => Quantity::Read,
            };
            section.blocks.is_some() && needed.metric(section).and(ranking.by.metric(section)).is_some()
        })
    }

    /// Whether a row is large enough to be listed.
    pub(super) fn is_significant(&self, row: &Tally, total: &Tally) -> bool {
        let parts = if self.kind == Kind::Any { 100 } else { 200 };
        let value = row.get(self.by);
        value > 0 && i128::from(value) * parts >= total.get(self.by).into()
    }
}

/// The profiler's own limit suits optimized code alone, so a ten-thousandth of the run counts as short too.
pub fn short_life(blocks: &Blocks) -> i64 {
    blocks.short_lived.max(blocks.end_time / 10_000)
}

impl Kind {
    pub(super) fn admits(self, row: &Tally, blocks: &Blocks) -> bool {
        let accesses = [Quantity::Read, Quantity::Written];
        let lacks_one = accesses.iter().any(|&access| row.get(access) == 0);
        let mut rates = accesses.into_iter().filter_map(|access| row.per_byte(access));
        match self {
            Self::Any => true,
            Self::Tiny => row.average_size().is_some_and(|size| size <= TINY_BYTES),
            Self::ShortLived => row.average_lifetime().is_some_and(|time| time <= short_life(blocks) as f64),
            Self::ZeroAccess => lacks_one,
            Self::LowAccess => !lacks_one && rates.any(|rate| rate <= LOW_ACCESSES_PER_BYTE),
            Self::HighAccess => rates.any(|rate| rate >= HIGH_ACCESSES_PER_BYTE),
        }
    }
}
