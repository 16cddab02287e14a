//! The results of the public JavaScript API. Fields may be added, and never removed or renamed.

mod amount;
mod compared;
mod info;
mod series;
mod top;

pub use amount::Amount;
pub use compared::{Compared, ComparedRow, Delta, compared};
pub use info::{Detail, Info, MetricInfo, SectionInfo, info};
pub use series::{BucketInfo, HistogramInfo, SnapshotInfo, Timeline, histograms, timeline};
pub(crate) use top::module_and_file;
pub use top::{Top, TopRow, top_of};
