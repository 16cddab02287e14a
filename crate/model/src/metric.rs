use serde::{Deserialize, Serialize};

/// The serialized names are public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A number of events, or a value whose unit the file does not give.
    #[default]
    Count,
    Bytes,
    Blocks,
    Instructions,
    Samples,
    Calls,
    Percent,
    #[serde(rename = "s")]
    Seconds,
    #[serde(rename = "ms")]
    Milliseconds,
    #[serde(rename = "us")]
    Microseconds,
    #[serde(rename = "10ns")]
    TenNanoseconds,
    #[serde(rename = "ns")]
    Nanoseconds,
}

/// How to read a stored integer: divide it by ten to the power of `decimals` to get `unit`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measure {
    pub unit: Unit,
    pub decimals: u8,
}

impl From<Unit> for Measure {
    fn from(unit: Unit) -> Self {
        Self { unit, decimals: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    /// What the API and links call it: `Ir`.
    pub name: String,
    /// What the page calls it: "Instructions executed".
    pub title: String,
    pub measure: Measure,
    pub total: i64,
}

impl Metric {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        measure: impl Into<Measure>,
        total: i64,
    ) -> Self {
        Self { name: name.into(), title: title.into(), measure: measure.into(), total }
    }
}
