//! Gives each function one colour for all charts of a profile.

use std::hash::BuildHasher;

use model::{FunctionId, Symbols};
use query::Subject;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Rgb, Theme};

/// Okabe and Ito's colour-blind-safe set, with a wine and an indigo from Paul Tol's in place of black.
/// Neighbours in this order also differ in lightness.
const ON_LIGHT: [u32; 9] =
    [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xddcc55, 0x882255, 0x5b4bb0];
const ON_DARK: [u32; 9] =
    [0x2f8fd0, 0xe6a526, 0x1fae85, 0xd68ab4, 0x7cc6f0, 0xe0702a, 0xe3d570, 0xb0467a, 0x8577dd];

#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// The functions that matter most get distinct colours. The rest get one by their name.
    slots: FxHashMap<FunctionId, usize>,
}

impl Palette {
    pub const SIZE: usize = ON_LIGHT.len();

    /// Gives those of `functions` that have no colour yet one that the others in the list lack.
    pub fn reserve(&mut self, functions: impl Iterator<Item = FunctionId>) {
        let functions: Vec<_> =
            functions.filter(|function| !function.is_placeholder()).take(Self::SIZE).collect();
        let mut is_taken = [false; Self::SIZE];
        // Two that were coloured in different lists may clash in this one, where the first keeps its colour.
        let unplaced: Vec<_> = functions
            .into_iter()
            .filter(|function| {
                self.slots.get(function).is_none_or(|&slot| std::mem::replace(&mut is_taken[slot], true))
            })
            .collect();
        self.slots.extend(unplaced.into_iter().zip((0..Self::SIZE).filter(|&slot| !is_taken[slot])));
    }

    pub fn color(&self, subject: Subject, symbols: &Symbols, theme: &Theme) -> Rgb {
        let function = subject.function(symbols);
        if function.is_some_and(FunctionId::is_placeholder) {
            return theme.other();
        }
        let reserved = function.and_then(|function| self.slots.get(&function).copied());
        Self::nth(reserved.unwrap_or_else(|| FxBuildHasher.hash_one(subject.name(symbols)) as usize), theme)
    }

    pub fn nth(slot: usize, theme: &Theme) -> Rgb {
        Rgb::hex(if theme.background.is_dark() { ON_DARK } else { ON_LIGHT }[slot % Self::SIZE])
    }
}
