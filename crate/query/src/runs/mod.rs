//! Many runs or processes: what each holds, and how that changes. `docs/runs.md` states the rules.

mod processes;
mod series;
mod steps;
mod summary;
mod trend;

pub use processes::{Process, processes};
pub use series::{Place, last_steps, series, series_length};
pub use steps::{Movement, movements};
pub use trend::{Run, Runs, Trend, TrendRow};
