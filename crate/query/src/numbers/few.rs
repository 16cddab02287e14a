/// A set that knows its member only while it has just one.
#[derive(Clone, Copy, PartialEq)]
pub enum Few<T> {
    None,
    One(T),
    Several,
}

impl<T: Copy + PartialEq> Few<T> {
    /// Says whether the set has changed.
    pub fn add(&mut self, other: Self) -> bool {
        let sum = if *self == Self::None || *self == other { other } else { Self::Several };
        other != Self::None && std::mem::replace(self, sum) != sum
    }
}
