//! Finds the rules whose words fit a frame. Every frame meets a thousand words, so only those with its initials are read.

use std::sync::LazyLock;

use super::rules::{KINDS, OWNERS};
use super::signs::{FIELDS, Kind, Sign, fits};

/// A bit for each of `OWNERS`, and then for each of `KINDS`.
#[derive(Clone, Copy, Default)]
pub struct Matches(u128);

const _: () = assert!(OWNERS.len() + KINDS.len() <= u128::BITS as usize);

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
    pub fn of(fields: [&str; FIELDS]) -> Self {
        let fitting = |(text, words): (&str, &Words)| {
            let Some(initial) = text.bytes().next() else { return words.indifferent };
            let candidates = [initial, b'*'].into_iter().flat_map(|it| &words.by_initial[usize::from(it)]);
            candidates.filter(|it| fits(it.0, text)).fold(words.indifferent, |bits, it| bits | it.1)
        };
        Self(fields.into_iter().zip(&*INDEX).map(fitting).fold(!0, |all, bits| all & bits))
    }

    /// The rules of `OWNERS` that may hold, in order.
    pub fn candidates(self) -> impl Iterator<Item = usize> {
        (0..OWNERS.len()).filter(move |rule| self.0 >> rule & 1 == 1)
    }

    pub fn is(self, kind: Kind) -> bool {
        (OWNERS.len()..).zip(KINDS).any(|(bit, rule)| rule.0 == kind && self.0 >> bit & 1 == 1)
    }
}
