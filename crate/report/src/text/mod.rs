//! Numbers and names as people read them.

mod calls;
mod changes;
pub mod contention;
mod label;
mod numbers;
pub mod words;

pub use calls::{call_name, host_name};
pub use changes::{ChangeText, change_range, percentile_text, relative_text, signed};
pub use label::Label;
pub use numbers::{
    Scale, add_noun, average, bucket_range, compact, counted, exact, grouped, mark, of_whole, percent,
    readable, rounded, rounded_percent, size, time_range, whole_name, with_unit,
};
pub use query::units::noun;
pub use query::{base_name, cut, demangled, ending, printable, scope_length, short_name, shortenings};
