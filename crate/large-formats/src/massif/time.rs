//! A snapshot's time, kept exact.

use crate::common::numbers::capped;

/// Finer fractions of the time unit are dropped.
const MOST_DECIMALS: usize = 9;

/// heaptrack writes fractions of a second.
#[derive(Clone, Copy, Default)]
pub struct Time {
    whole: i64,
    billionths: i64,
}

impl Time {
    /// `fraction` is the digits after the point.
    pub fn new(whole: i64, fraction: &[u8]) -> Self {
        let digits = fraction.iter().chain(&[b'0'; MOST_DECIMALS]).take(MOST_DECIMALS);
        Self { whole, billionths: capped(digits) as i64 }
    }

    /// How many decimals it takes to write this time.
    pub fn decimals(self) -> u8 {
        (0..MOST_DECIMALS as u8).find(|&decimals| self.billionths % scale(decimals) == 0).unwrap_or(9)
    }

    pub fn roughly(self) -> f64 {
        self.whole as f64 + self.billionths as f64 / 1e9
    }

    pub fn scaled(self, decimals: u8) -> i64 {
        self.whole
            .saturating_mul(10_i64.pow(decimals.into()))
            .saturating_add(self.billionths / scale(decimals))
    }
}

/// The value of the last decimal place, in billionths.
fn scale(decimals: u8) -> i64 {
    10_i64.pow(MOST_DECIMALS as u32 - u32::from(decimals))
}
