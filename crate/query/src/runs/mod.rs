//! Many runs or processes: what each holds, and how that changes.

mod digest;
mod movements;
mod portions;
mod processes;
mod series;
mod summary;

pub use digest::Digest;
pub use movements::{Movement, movements};
pub use portions::{Portion, last_steps, portions, series_length};
pub use processes::{Process, processes};
pub use series::{Run, Series, SeriesBuilder, SeriesRow};
