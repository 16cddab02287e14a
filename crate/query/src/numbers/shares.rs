//! Parts of a cost.

/// Valgrind's sums can be off by an instruction or two, so a share this near to 0 or 1 counts as exact.
pub fn is_split(share: f64) -> bool {
    share > 1e-6 && share < 1.0 - 1e-6
}

pub fn part_of(value: i64, share: f64) -> i64 {
    if is_split(share) { (value as f64 * share).round() as i64 } else { value * i64::from(share > 0.5) }
}

/// Rounds a series of parts so that their sum is that of the parts, rounded.
#[derive(Clone, Copy, Default)]
pub struct Rounding(f64);

impl Rounding {
    pub fn part_of(&mut self, value: i64, share: f64) -> i64 {
        if !is_split(share) && share < 1.0 + 1e-6 {
            return part_of(value, share);
        }
        let exact = value as f64 * share + self.0;
        self.0 = exact - exact.round();
        exact.round() as i64
    }
}
