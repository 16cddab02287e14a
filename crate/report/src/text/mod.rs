//! Numbers and names as people read them.

mod names;
mod numbers;

pub use names::short_name;
pub use numbers::{
    Scale, average, bucket_range, compact, exact, grouped, noun, percent, readable, time_range, with_unit,
};
pub use query::{base_name, demangled, printable};
