//! Finds the rules whose words fit a frame. Every frame meets a thousand words, so only those with its initials are read.

use std::sync::LazyLock;

use super::rules::{KINDS, OWNERS};
use super::signs::{FIELDS, Kind, Sign, fits};

/// A bit for each of `OWNERS`, and then for each of `KINDS`.
#[derive(Clone, Copy, Default)]
pub struct Matches(u128);

const _: () = assert!(OWNERS.len() + KINDS.len() <= u128::BITS as usize);

static BITS_OF_KIND: [u128; Kind::Profiler as usize + 1] = {
    let (mut bits, mut rule) = ([0; _], 0);
    while rule < KINDS.len() {
        bits[KINDS[rule].0 as usize] |= 1 << (OWNERS.len() + rule);
        rule += 1;
    }
    bits
};

struct Words {
    /// For each first byte, the words with the bits of their rules.
    by_initial: Vec<Vec<(&'static str, u128)>>,
    /// The rules that ask nothing of this field.
    indifferent: u128,
}

static INDEX: LazyLock<[Words; FIELDS]> = LazyLock::new(|| {
    let mut index = [(); FIELDS].map(|()| Words { by_initial: vec![Vec::new(); 256], indifferent: !0 });
    let rules = OWNERS.iter().map(|rule| rule.1).chain(KINDS.iter().map(|rule| rule.1));
    for (rule, sign) in rules.enumerate().flat_map(|(rule, signs)| signs.iter().map(move |it| (rule, it))) {
        if let Sign::Has(field, words) = *sign {
            let Words { by_initial, indifferent } = &mut index[field as usize];
            *indifferent &= !(1 << rule);
            words
                .split(' ')
                .for_each(|word| by_initial[usize::from(word.as_bytes()[0])].push((word, 1 << rule)));
        }
    }
    index
});

impl Matches {
    #[inline(never)]
    pub fn of(fields: [&str; FIELDS]) -> Self {
        let mut possible = !0;
        // The file and the module come last, and rule out most of the words that a name would be searched for.
        for (text, words) in fields.iter().map(|it| it.as_bytes()).zip(&*INDEX).rev() {
            let mut fitting = words.indifferent;
            let initials = [text.first().copied().unwrap_or_default(), b'*'];
            for initial in &initials[..if text.is_empty() { 0 } else { 2 }] {
                for &(word, bit) in &words.by_initial[usize::from(*initial)] {
                    if possible & bit != 0 && fits(word.as_bytes(), text) {
                        fitting |= bit;
                    }
                }
            }
            possible &= fitting;
        }
        Self(possible)
    }

    /// The rules of `OWNERS` that may hold, in order.
    pub fn candidates(self) -> impl Iterator<Item = usize> {
        let without_lowest = |bits: &u128| Some(bits & bits.wrapping_sub(1));
        let rules =
            std::iter::successors(Some(self.0), without_lowest).map(|bits| bits.trailing_zeros() as usize);
        rules.take_while(|&rule| rule < OWNERS.len())
    }

    pub fn is(self, kind: Kind) -> bool {
        self.0 & BITS_OF_KIND[kind as usize] != 0
    }
}
