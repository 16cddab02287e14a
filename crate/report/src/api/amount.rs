use model::Measure;
use serde::{Serialize, Serializer};

const LARGEST_EXACT_DOUBLE: u64 = (1 << 53) - 1;

/// Reaches JavaScript as a `number`, or as a `bigint` where a number would lose digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ts_rs::TS)]
#[ts(type = "number | bigint")]
pub struct Amount {
    pub value: i64,
    pub decimals: u8,
}

impl Amount {
    pub fn new(value: i64, measure: Measure) -> Self {
        Self { value, decimals: measure.decimals }
    }
}

impl From<i64> for Amount {
    fn from(value: i64) -> Self {
        Self { value, decimals: 0 }
    }
}

impl PartialEq<i64> for Amount {
    fn eq(&self, other: &i64) -> bool {
        *self == Self::from(*other)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.decimals {
            0 if self.value.unsigned_abs() > LARGEST_EXACT_DOUBLE => {
                serializer.serialize_i128(self.value.into())
            }
            0 => serializer.serialize_i64(self.value),
            decimals => serializer.serialize_f64(self.value as f64 / 10_f64.powi(decimals.into())),
        }
    }
}
