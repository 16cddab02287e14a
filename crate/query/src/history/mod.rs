//! One history for each allocation site, which findings, tables, the graph and comparisons all use.

mod course;
mod estimate;
mod growth;
mod histories;
mod notable;
mod shape;
mod sites;
mod swings;
mod timeline;
mod unseen;

pub use self::course::{Episode, HeapShape};
pub use self::histories::{Bounds, Histories};
pub use self::notable::{ENOUGH_DETAILED, Shaped, bands, main_chore, notable_shapes};
pub use self::sites::{Site, sites};
pub use self::timeline::{elapsed, end_of_work, is_pause};
pub use self::unseen::{Unseen, unseen_memory};
