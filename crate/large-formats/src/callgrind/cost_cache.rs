//! The instructions of a function run equally often, so most cost lines differ from an earlier one only in
//! their address. What follows the address is cached, and not parsed or stored again.

use model::bytes::find_newline;
use model::{KEPT_SLOTS, KeptCosts};

/// Sums of cached costs need no check for overflow, up to [`MOST_REPEATS`] of them.
const LARGEST_COST: u64 = 1 << 40;
pub const MOST_REPEATS: usize = 1 << 22;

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
pub struct CachedLine {
    key: Key,
    /// All ones if the line number is relative to the last, else zero.
    line_mask: u64,
    line_step: u64,
    pub costs: KeptCosts,
}

impl CachedLine {
    #[inline(always)]
    pub fn line_after(&self, last: u64) -> u64 {
        (last & self.line_mask).wrapping_add(self.line_step)
    }
}

#[derive(Default)]
pub struct CostCache {
    slots: Vec<CachedLine>,
    /// Counts lines until the slots are allocated. A file can have thousands of parts too small to need them.
    passed_over: usize,
}

impl CostCache {
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<&CachedLine> {
        self.slots.get(key.slot()).filter(|cached| cached.key == key)
    }

    /// The cost line moved the line number from `last` to `line`. Returns its slot, if it could be cached.
    pub fn insert(&mut self, key: Key, (last, line): (u64, u64), costs: &[i64]) -> Option<usize> {
        if self.slots.is_empty() {
            self.passed_over += 1;
            (self.passed_over > KEPT_SLOTS / 16)
                .then(|| self.slots.resize(KEPT_SLOTS, CachedLine::default()))?;
        }
        let is_too_large = costs.iter().fold(0, |bits, cost| bits | cost.unsigned_abs()) >= LARGEST_COST;
        if is_too_large || costs.len() > KeptCosts::default().len() {
            return None;
        }
        let line_mask = if (key.0 as u8).is_ascii_digit() { 0 } else { u64::MAX };
        let line_step = line.wrapping_sub(last & line_mask);
        let costs = std::array::from_fn(|column| costs.get(column).copied().unwrap_or(0));
        self.slots[key.slot()] = CachedLine { key, line_mask, line_step, costs };
        Some(key.slot())
    }
}
