//! Machine code, which a binary adds to a profile that has costs by instruction.

use std::ops::RangeInclusive;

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
}

impl Routine {
    pub fn overlaps(&self, addresses: &RangeInclusive<u64>) -> bool {
        let ends = self.instructions.first().zip(self.instructions.last());
        ends.is_some_and(|(first, last)| {
            first.address <= *addresses.end() && *addresses.start() <= last.address
        })
    }
}
