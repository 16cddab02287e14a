//! What DHAT knows of heap blocks: rankings, lifetimes and accesses.

mod accesses;
mod ranked;
mod ranking;
mod tally;
mod waste;

pub use accesses::{Accesses, Missing, accesses};
pub use ranked::{Ranked, Row, ranked};
pub use ranking::{Kind, Ranking, TINY_BYTES, short_life};
pub use tally::{Quantity, Records, Tally};
pub use waste::{BySite, Waste};
