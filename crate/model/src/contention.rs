//! Memory accesses and the cache lines that they touch.

use enum_ordinalize::Ordinalize;
use serde::{Deserialize, Serialize};

use super::{StringId, add_each};

/// Belongs to a section whose shape is [`Shape::Samples`](super::Shape::Samples).
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contention {
    /// One for each sample.
    pub accesses: Vec<Access>,
    /// Set for a report that summed its samples by lines of this many bytes.
    pub report_line_size: Option<u32>,
}

impl Contention {
    /// Only a report has such accesses, so a long recording is not searched for them.
    pub fn has_estimates(&self) -> bool {
        self.report_line_size.is_some() && self.accesses.iter().any(|access| access.is_estimated)
    }
}

/// One sampled access, or all accesses of one kind in a report's row. Unknown addresses are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub address: u64,
    pub physical: u64,
    pub code: u64,
    /// Equal addresses are the same memory only if this is equal too.
    pub space: u32,
    pub pid: StringId,
    pub level: Level,
    pub is_miss: bool,
    pub snoop: Snoop,
    /// An atomic instruction, which writes even where it was sampled as a load.
    pub is_locked: bool,
    /// What a report counts for a line but gives to none of its offsets.
    pub is_rest: bool,
    /// Its counts come from rounded percentages.
    pub is_estimated: bool,
}

/// Where in the memory hierarchy the data was looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    #[default]
    Unknown,
    L1,
    FillBuffer,
    L2,
    L3,
    L4,
    Cache,
    RemoteCache,
    Ram,
    RemoteRam,
    Persistent,
    Cxl,
    Io,
    Uncached,
}

/// What the other caches answered. HITM means that one held the line modified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Snoop {
    #[default]
    Unknown,
    None,
    Miss,
    Hit,
    Forward,
    LocalHitm,
    RemoteHitm,
    /// The flag is set on an access that perf does not count as HITM, such as a store.
    UncountedHitm,
    LocalPeer,
    RemotePeer,
    UncountedPeer,
}

/// What is counted for an access. A section has those of these metrics that its file can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Ordinalize)]
#[ordinalize(impl_trait = false, variants(pub const ALL))]
pub enum Count {
    Hitm,
    LocalHitm,
    RemoteHitm,
    Peer,
    LocalPeer,
    RemotePeer,
    Loads,
    Stores,
    Weight,
}

impl Count {
    /// The metric's public name and its title.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Hitm => ("hitm", "HITM"),
            Self::LocalHitm => ("hitm_local", "Local HITM"),
            Self::RemoteHitm => ("hitm_remote", "Remote HITM"),
            Self::Peer => ("peer", "Peer snoops"),
            Self::LocalPeer => ("peer_local", "Local peer"),
            Self::RemotePeer => ("peer_remote", "Remote peer"),
            Self::Loads => ("loads", "Loads"),
            Self::Stores => ("stores", "Stores"),
            Self::Weight => ("weight", "Weight"),
        }
    }

    pub fn is_peer(self) -> bool {
        matches!(self, Self::Peer | Self::LocalPeer | Self::RemotePeer)
    }
}

/// A value for each [`Count`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts([i64; Count::ALL.len()]);

impl Counts {
    pub fn add(&mut self, other: &Self) {
        add_each(&mut self.0, &other.0);
    }

    /// The loads that had to fetch the line from another core.
    pub fn transfers(&self) -> i64 {
        self[Count::Hitm].saturating_add(self[Count::Peer])
    }

    pub fn accesses(&self) -> i64 {
        self[Count::Loads].saturating_add(self[Count::Stores])
    }
}

impl std::ops::Index<Count> for Counts {
    type Output = i64;

    fn index(&self, count: Count) -> &i64 {
        &self.0[count as usize]
    }
}

impl std::ops::IndexMut<Count> for Counts {
    fn index_mut(&mut self, count: Count) -> &mut i64 {
        &mut self.0[count as usize]
    }
}
