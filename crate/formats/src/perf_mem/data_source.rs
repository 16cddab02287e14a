//! The kernel's `perf_mem_data_src`, classed as `perf c2c` does it.

use model::{Access, Count, Counts, Level, Snoop};

const LOAD: u64 = 0x2;
const STORE: u64 = 0x4;

const HIT: u64 = 0x2;
const MISS: u64 = 0x4;
const L2: u64 = 0x20;
const L3: u64 = 0x40;
const REMOTE_CACHE: u64 = 0xc00;
const LEVEL_BITS: [(u64, Level); 9] = [
    (0x8, Level::L1),
    (0x10, Level::FillBuffer),
    (L2, Level::L2),
    (L3, Level::L3),
    (0x80, Level::Ram),
    (0x300, Level::RemoteRam),
    (REMOTE_CACHE, Level::RemoteCache),
    (0x1000, Level::Io),
    (0x2000, Level::Uncached),
];

const SNOOP_NONE: u64 = 0x2;
const SNOOP_HIT: u64 = 0x4;
const SNOOP_MISS: u64 = 0x8;
const SNOOP_HITM: u64 = 0x10;

#[derive(Clone, Copy)]
pub struct DataSource(pub u64);

impl DataSource {
    fn field(self, first_bit: u32, bits: u32) -> u64 {
        self.0 >> first_bit & ((1 << bits) - 1)
    }

    /// The remote bit is set, and no count of hops gives the distance more exactly.
    fn is_remote(self) -> bool {
        self.field(37, 1) != 0 && self.field(43, 3) == 0
    }

    fn level(self) -> Level {
        let by_bit = LEVEL_BITS.iter().find(|(bits, _)| self.field(5, 14) & bits != 0);
        let level = match self.field(33, 4) {
            _ if let Some(&(_, level)) = by_bit => level,
            1 => Level::L1,
            2 | 5 => Level::L2,
            3 => Level::L3,
            4 => Level::L4,
            6 | 0xb => Level::Cache,
            8 => Level::Uncached,
            9 => Level::Cxl,
            0xa => Level::Io,
            0xc => Level::FillBuffer,
            0xd => Level::Ram,
            0xe => Level::Persistent,
            _ => Level::Unknown,
        };
        // One hop is another core of the same node.
        let is_other_node = self.field(37, 1) != 0 && self.field(43, 3) != 1;
        match level {
            Level::Ram if is_other_node => Level::RemoteRam,
            Level::L2 | Level::L3 | Level::L4 | Level::Cache if is_other_node => Level::RemoteCache,
            level => level,
        }
    }

    /// Fills in the kind of an access whose address is set, and gives what it counts as.
    pub fn classify(self, access: &mut Access) -> Counts {
        let (operation, level, snoop) = (self.field(0, 5), self.field(5, 14), self.field(19, 5));
        let (is_forward, is_peer) = (self.field(38, 1) != 0, self.field(39, 1) != 0);
        let (is_load, is_hitm) = (operation & LOAD != 0, snoop & SNOOP_HITM != 0);
        let is_placed_load = is_load && access.address != 0;
        let hits = |levels| is_placed_load && level & HIT != 0 && level & levels != 0;
        let is_far =
            is_placed_load && (level & REMOTE_CACHE != 0 || self.is_remote()) && snoop & SNOOP_HIT == 0;

        let mut counts = Counts::default();
        counts[Count::Loads] = is_load.into();
        counts[Count::Stores] = (!is_load && operation & STORE != 0).into();
        counts[Count::LocalHitm] = (hits(L3) && is_hitm).into();
        counts[Count::RemoteHitm] = (is_far && is_hitm).into();
        counts[Count::LocalPeer] = (hits(L2 | L3) && is_peer).into();
        counts[Count::RemotePeer] = (is_far && is_peer && !is_hitm).into();

        let kinds = [
            (counts[Count::RemoteHitm] != 0, Snoop::RemoteHitm),
            (counts[Count::LocalHitm] != 0, Snoop::LocalHitm),
            (counts[Count::RemotePeer] != 0, Snoop::RemotePeer),
            (counts[Count::LocalPeer] != 0, Snoop::LocalPeer),
            (is_hitm, Snoop::UncountedHitm),
            (is_peer, Snoop::UncountedPeer),
            (is_forward, Snoop::Forward),
            (snoop & SNOOP_HIT != 0, Snoop::Hit),
            (snoop & SNOOP_MISS != 0, Snoop::Miss),
            (snoop & SNOOP_NONE != 0, Snoop::None),
        ];
        access.snoop = kinds.iter().find(|kind| kind.0).map_or(Snoop::Unknown, |kind| kind.1);
        access.level = self.level();
        access.is_miss = level & (HIT | MISS) == MISS;
        access.is_locked = self.field(25, 1) != 0;
        counts
    }
}
