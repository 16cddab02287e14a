//! Which cache lines are fought over, and by whom.

mod accesses;
mod groups;
mod keys;
mod lines;
mod offsets;
mod sharing;

pub use accesses::{Accesses, Tally};
pub use groups::{Group, Grouper, sum_small};
pub use keys::{Key, UNKNOWN, read_keys};
pub use lines::{Line, Lines};
pub use offsets::{LineUses, Use, busiest_offsets};
pub use sharing::{Sharing, Verdict, judge};
