//! Machine code, which a binary adds to a profile that has costs by instruction.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::StringId;

/// The code of one symbol that ran.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    pub module: StringId,
    /// In order of address; never empty.
    pub instructions: Vec<Instruction>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub address: u64,
    pub text: String,
    /// Where it jumps to, or 0.
    pub target: u64,
    pub file: StringId,
    /// 0 if unknown.
    pub line: u32,
    /// The file and line of each call that it was inlined through, innermost first. Empty if it never ran.
    pub inlined_into: Vec<(StringId, u32)>,
}

/// For each module and address, the lines that it was inlined into.
pub type InlinedInto = FxHashMap<(StringId, u64), Vec<(StringId, u32)>>;

pub fn inlined_into(code: &[Routine]) -> InlinedInto {
    let all = code.iter().flat_map(|routine| routine.instructions.iter().map(|it| (routine.module, it)));
    let inlined = all.filter(|(_, it)| !it.inlined_into.is_empty());
    inlined.map(|(module, it)| ((module, it.address), it.inlined_into.clone())).collect()
}

impl Routine {
    pub fn overlaps(&self, addresses: &RangeInclusive<u64>) -> bool {
        let ends = self.instructions.first().zip(self.instructions.last());
        ends.is_some_and(|(first, last)| {
            first.address <= *addresses.end() && *addresses.start() <= last.address
        })
    }
}
