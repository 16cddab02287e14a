//! The instructions of a function run equally often, so most cost lines differ from an earlier one only in
//! their address. What follows the address is remembered, and not parsed or stored again.

use crate::bytes::find_newline;
use crate::model::{KEPT_SLOTS, KeptCosts};

/// Sums of remembered costs need no check for overflow, up to [`MOST_REPEATS`] of them.
const LARGEST_COST: u64 = 1 << 40;
pub const MOST_REPEATS: u32 = 1 << 22;

/// For each place of a newline, the bytes up to it.
const MASKS: [u128; 16] = {
    let (mut masks, mut end) = ([0; 16], 0);
    while end < 16 {
        masks[end] = u128::MAX >> (8 * (15 - end));
        end += 1;
    }
    masks
};

/// The end of a line, with its newline.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Key(u64, u64);

impl Key {
    /// With its length, if the line ends within 16 bytes. `text` goes on past the line.
    #[inline(always)]
    pub fn of(text: &[u8]) -> Option<(Self, usize)> {
        let text = text.first_chunk::<16>()?;
        let end = find_newline(text)?;
        let kept = u128::from_le_bytes(*text) & MASKS.get(end)?;
        Some((Self(kept as u64, (kept >> 64) as u64), end + 1))
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        let mixed = (self.0 ^ self.1.rotate_left(23)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - KEPT_SLOTS.ilog2())) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Known {
    key: Key,
    /// All ones if the line number is relative to the last, else zero.
    line_mask: u64,
    line_step: u64,
    pub costs: KeptCosts,
}

impl Known {
    #[inline(always)]
    pub fn line_after(&self, last: u64) -> u64 {
        (last & self.line_mask).wrapping_add(self.line_step)
    }
}

/// Empty until the first text is remembered.
#[derive(Default)]
pub struct KnownCosts(Vec<Known>);

impl KnownCosts {
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<&Known> {
        self.0.get(key.slot()).filter(|known| known.key == key)
    }

    /// The text took the line number from `last` to `line`. Gives the slot, if the text could be remembered.
    pub fn remember(&mut self, key: Key, (last, line): (u64, u64), costs: &[i64]) -> Option<usize> {
        if costs.iter().any(|cost| cost.unsigned_abs() >= LARGEST_COST) {
            return None;
        }
        let line_mask = if (key.0 as u8).is_ascii_digit() { 0 } else { u64::MAX };
        let mut known =
            Known { key, line_mask, line_step: line.wrapping_sub(last & line_mask), ..Known::default() };
        known.costs.get_mut(..costs.len())?.copy_from_slice(costs);
        self.0.resize(KEPT_SLOTS, Known::default());
        self.0[key.slot()] = known;
        Some(key.slot())
    }
}
