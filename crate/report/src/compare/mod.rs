mod overview;

pub use overview::{ComparisonOverview, overview};
