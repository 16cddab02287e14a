//! A figure in two runs.

use model::add_to;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    pub before: i64,
    pub after: i64,
}

/// Which runs have a row at all. The serialized names are public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    New,
    Gone,
    #[default]
    Both,
}

/// A change as a part of what was there before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relative {
    Unknown,
    /// The change, and the size of the value before, which is not 0 unless both are.
    Ratio(i64, i64),
    FromZero,
    New,
    Gone,
}

impl Status {
    pub fn of([is_before, is_after]: [bool; 2]) -> Self {
        match (is_before, is_after) {
            (false, true) => Self::New,
            (true, false) => Self::Gone,
            _ => Self::Both,
        }
    }
}

impl From<[i64; 2]> for Change {
    fn from([before, after]: [i64; 2]) -> Self {
        Self { before, after }
    }
}

impl Change {
    pub fn delta(self) -> i64 {
        self.after.saturating_sub(self.before)
    }

    pub fn add(&mut self, other: Self) {
        add_to(&mut self.before, other.before);
        add_to(&mut self.after, other.after);
    }

    /// 0 is before, and 1 after.
    pub fn of(self, side: usize) -> i64 {
        if side == 0 { self.before } else { self.after }
    }

    pub fn side(&mut self, side: usize) -> &mut i64 {
        if side == 0 { &mut self.before } else { &mut self.after }
    }

    pub fn relative(self, status: Status) -> Relative {
        match status {
            Status::New => Relative::New,
            Status::Gone => Relative::Gone,
            Status::Both if self.before == 0 && self.after != 0 => Relative::FromZero,
            Status::Both => Relative::Ratio(self.delta(), self.before.saturating_abs()),
        }
    }
}

impl Relative {
    /// `None` where it is no number.
    pub fn percent(self) -> Option<f64> {
        let Self::Ratio(change, before) = self else { return None };
        Some(change as f64 * 100.0 / before.max(1) as f64)
    }

    /// What it sorts by.
    pub fn size(self) -> f64 {
        match self {
            Self::Unknown => -1.0,
            Self::Ratio(..) => self.percent().unwrap_or(0.0).abs(),
            Self::Gone => 100.0,
            Self::FromZero => f64::MAX,
            Self::New => f64::INFINITY,
        }
    }
}
