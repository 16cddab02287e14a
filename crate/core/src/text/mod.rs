//! Numbers and names as people read them.

mod names;
mod numbers;

pub use names::{base_name, printable, short_name};
pub use numbers::{
    Scale, average, bucket_range, compact, exact, grouped, noun, percent, readable, with_unit,
};
