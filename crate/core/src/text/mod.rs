//! Numbers and names as people read them.

mod demangle;
mod names;
mod numbers;

pub use demangle::{demangled, needs_demangler};
pub use names::{base_name, printable, short_name};
pub use numbers::{
    Scale, average, bucket_range, compact, exact, grouped, noun, percent, readable, time_range, with_unit,
};
