//! What DHAT knows of allocated blocks: rankings, lifetimes, accesses and findings.

mod callers;
mod detail;
mod findings;
mod ranked;
mod ranking;
mod table;
mod tally;

pub use detail::{Accesses, Detail, detail};
pub use findings::findings;
pub use ranking::{RANKINGS, Ranking, rankings};
pub use table::table;
