//! The costs of a call graph by place, in a few bytes each. Only views of lines and addresses decode it.
//!
//! A record is a series of varints, of which the first says what follows:
//! - `CONTEXT`: an entry and a source file, for all later costs.
//! - `CALL`: a callee and a count, for the next cost alone.
//! - `KEEP` and a slot: stores the last costs in that slot.
//! - `AGAIN`, a slot and a flag: that slot's costs, after the step in address and (if flagged) that in line.
//! - Any even number: flags and a mask of the columns that are not zero. Then come the step in address
//!   (if recorded), the step in line (if flagged), and the masked values (unless flagged as repeats).
//!
//! `KEEP` and `AGAIN` share two plain bytes with their slot, in place of the first varint.

mod replay;
mod writer;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::StringId;
pub use writer::{CostLogWriter, ShortStep, short_step};

const CONTEXT: u64 = 1;
const CALL: u64 = 3;
const KEEP: u64 = 5;
const AGAIN: u64 = 7;
const AGAIN_MOVED: u64 = 8;
const SLOT_SHIFT: u32 = 4;
const LINE_MOVED: u64 = 2;
/// Every masked value equals the last one stored, as the instructions of a basic block mostly do.
const REPEATS: u64 = 4;
const FLAG_BITS: usize = 3;
/// Columns past these are always stored.
const MASKED_COLUMNS: usize = 64 - FLAG_BITS;

/// As many slots as a record's first two bytes can number.
pub const KEPT_SLOTS: usize = 1 << (16 - SLOT_SHIFT);
/// The costs in a slot. Any further columns are zero.
pub type KeptCosts = [i64; 8];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CostLog {
    /// No record straddles two chunks, and no chunk is ever reallocated to grow.
    chunks: Vec<ByteBuf>,
    columns: usize,
    has_addresses: bool,
}

/// Where a cost arose. `entry` indexes the part's entries; a line or address of 0 was not recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub entry: u32,
    pub file: StringId,
    pub line: u64,
    pub address: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    /// Indexes the part's entries.
    pub callee: u32,
    pub count: i64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replays_what_was_written() {
        const VALUES: [i64; 8] = [0, 0, 1, 1, -1, 300, i64::MAX, i64::MIN];
        for columns in [1, 2, 9, MASKED_COLUMNS, 70] {
            let mut writer = CostLogWriter::new(columns, true);
            let mut written = Vec::new();
            for step in 0..3000_u64 {
                let noise = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let (entry, file) = (step as u32 / 7, StringId(step as u32 / 5));
                let site = Position { entry, file, line: step / 3 % 40, address: noise };
                let call = (step % 4 == 0).then_some(Call { callee: entry + 1, count: step as i64 });
                let value = |column| VALUES[noise.rotate_left(3 + column as u32) as usize % 8];
                let mut costs: Vec<_> = (0..step as usize % (columns + 1)).map(value).collect();
                writer.push(site, call, &costs);
                costs.resize(columns, 0);
                written.push((site, call, costs));
            }
            let mut read = Vec::new();
            writer
                .finish()
                .replay(&|_| true, &mut |site, call, costs| read.push((site, call, costs.to_vec())));
            assert!(read == written, "{columns} columns");
        }
    }
}
