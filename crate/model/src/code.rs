//! Machine code, which a binary adds to a profile that has costs by instruction.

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
    pub fn holds(&self, address: u64) -> bool {
        self.instructions.binary_search_by_key(&address, |instruction| instruction.address).is_ok()
    }
}
