use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// Empty if the aggregation has no key.
    pub key: String,
    /// In ascending order.
    pub buckets: Vec<Bucket>,
}

/// Counts the values from `low` up to but without `high`. `None` is an open end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub low: Option<i64>,
    pub high: Option<i64>,
    pub count: i64,
}
