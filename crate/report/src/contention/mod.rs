//! Which cache lines are fought over, and by whom. `docs/contention.md` states the rules.

mod findings;
mod keys;
mod map;
mod sharing;
mod table;
pub mod words;

pub use findings::findings;
pub use keys::key_choices;
pub use map::{LineMap, Use, line_map};
pub use query::contention::{Tally, line_size, line_sizes};
use query::contention::{accesses, lines};
pub use table::{line_table, table};
