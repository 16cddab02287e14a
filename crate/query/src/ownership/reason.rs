//! Says why a function has its owner.

use serde::Serialize;

use super::evidence::Evidence;
use super::role::Owner;
use super::signs::{Field, Sign};
use crate::printable;

#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Reason {
    pub owner: Owner,
    /// "a library, because it lies under vendor/"
    pub why: String,
    /// The module, folder or crate that a mark can name. Empty if the profile records none.
    pub package: String,
}

/// The words after "because", in two pieces.
pub type Cause<'a> = (&'static str, &'a str);

impl Reason {
    pub fn new(owner: Owner, (words, detail): Cause, package: &str) -> Self {
        let who = match owner {
            Owner::Own => "your code",
            Owner::Dependency => "a library",
            Owner::Standard => "the standard library",
            Owner::Runtime => "the runtime",
            Owner::Allocator => "an allocator",
        };
        Self {
            owner,
            why: format!("{who}, because {words}{}", printable(detail)),
            package: package.to_owned(),
        }
    }
}

#[inline(never)]
pub fn cause<'a>(sign: Sign, place: &Evidence<'a>) -> Cause<'a> {
    match sign {
        Sign::Because(words) => (words, ""),
        Sign::Under(_) => ("it lies under ", place.folder.rule.map_or("", |(_, folder)| folder)),
        Sign::Has(Field::Printed | Field::Name | Field::BareName | Field::Method | Field::Trait, _)
        | Sign::Beside(_)
        | Sign::Is(_)
        | Sign::Learned(_) => ("of its name", ""),
        Sign::Has(field, _) => ("it is in ", place.fields()[field as usize]),
    }
}
