//! What each allocation site holds over a run, as far as the snapshots prove it.
//!
//! Massif records the total at every snapshot, and a tree of the sites at about one in ten:
//!
//! ```text
//! snapshot     10    11    12    13    14
//! total      5000  5100  5200  5300  5400
//! cache      4000     .     .     .  4000
//! leak        950     .     .     .  1350
//! (small)      50     .     .     .    50     below the threshold
//! ```
//!
//! At 10, `leak` holds between 950 and 1000, since the small stacks may be its own. At 12 the total has risen by 200
//! and never fallen, and it rises by 200 more up to 14, so `leak` holds about 1150. A step of the total can hide one site's
//! free behind another's allocation, so each bound gives way by two steps: between 950 and 1400. Those are its [`Bounds`].
//!
//! A shape is claimed only if the bounds allow no other. `leak` is proven to hold more at 14 than at 10, so it is not flat,
//! and it is never proven to fall: a growth. Findings and comparisons read the bounds. Only the graph and the sparklines
//! read the estimate that lies between them.
//!
//! The steps are not inlined. A browser would optimize the one huge function too late to use it.

mod bounds;
mod course;
mod estimate;
mod histories;
mod notable;
mod shape;
mod sites;
mod timeline;
mod unseen;

pub use self::bounds::Bounds;
pub use self::histories::Histories;
pub use self::notable::{ENOUGH_DETAILED, Shaped, bands, main_chore, notable_shapes};
pub use self::shape::{Episode, HeapShape};
pub use self::sites::{Site, sites};
pub use self::timeline::step_after;
pub use self::unseen::{Unseen, unseen_memory};

/// Sizes that differ by less than this share count as one, as those of a full cache do.
const TOLERANCE: f64 = 0.05;
/// Something is clearly more than another thing if it is this many times as much.
const MARGIN: f64 = 2.0;
