//! Numbers and names as people read them.

mod changes;
pub mod contention;
mod label;
mod names;
mod numbers;
pub mod words;

pub use changes::{ChangeText, percentile_text, relative_text, signed};
pub use label::Label;
pub use names::{cut, short_name};
pub use numbers::{
    Scale, average, bucket_range, compact, counted, exact, grouped, mark, of_total, percent, readable, size,
    time_range, with_unit,
};
pub use query::units::noun;
pub use query::{base_name, demangled, printable};
