//! Every cost line of a call graph, in a few bytes each. Only views of lines and addresses decode it.
//!
//! A record is a series of varints, of which the first says what follows:
//! - `CONTEXT`: an entry and a source file, for all later costs.
//! - `CALL`: a callee and a count, for the next cost alone.
//! - Any even number: flags and a mask of the columns that are not zero. Then come the step in address
//!   (if recorded), the step in line (if flagged), and the masked values (unless flagged as repeats).

use serde::{Deserialize, Serialize};

use super::{Bytes, StringId};

const CONTEXT: u64 = 1;
const CALL: u64 = 3;
const LINE_MOVED: u64 = 2;
/// Every masked value equals the last one stored, as the instructions of a basic block mostly do.
const REPEATS: u64 = 4;
const FLAG_BITS: usize = 3;
/// Columns past these are always stored.
const MASKED_COLUMNS: usize = 64 - FLAG_BITS;
const LONGEST_VARINT: usize = 10;
const LARGEST_CHUNK: usize = 256 << 10;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostLog {
    /// No record straddles two chunks, and no chunk is ever reallocated to grow.
    chunks: Vec<Bytes>,
    columns: usize,
    pub has_addresses: bool,
}

/// Where a cost arose. `entry` indexes the part's entries; a line or address of 0 was not recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Site {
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

pub struct CostLogWriter {
    log: CostLog,
    chunk: Vec<u8>,
    site: Site,
    last_value: i64,
}

impl CostLogWriter {
    pub fn new(columns: usize, has_addresses: bool) -> Self {
        let log = CostLog { chunks: Vec::new(), columns, has_addresses };
        Self { log, chunk: Vec::new(), site: Site::default(), last_value: 0 }
    }

    /// Missing costs are zero.
    #[inline]
    pub fn push(&mut self, site: Site, call: Option<Call>, costs: &[i64]) {
        let masked = &costs[..costs.len().min(MASKED_COLUMNS)];
        let (mut mask, mut repeats) = (0_u64, true);
        for (column, &value) in masked.iter().enumerate() {
            mask |= u64::from(value != 0) << column;
            repeats &= value == 0 || value == self.last_value;
        }
        let room = (self.log.columns + 9) * LONGEST_VARINT;
        if self.chunk.capacity() - self.chunk.len() < room {
            self.start_chunk(room);
        }
        let last = std::mem::replace(&mut self.site, site);
        let chunk = &mut self.chunk;
        if (site.entry, site.file) != (last.entry, last.file) {
            put_all(chunk, [CONTEXT, site.entry.into(), site.file.0.into()]);
        }
        if let Some(call) = call {
            put_all(chunk, [CALL, call.callee.into(), call.count as u64]);
        }
        let moved = site.line != last.line;
        put(chunk, (mask << FLAG_BITS) | (u64::from(moved) * LINE_MOVED) | (u64::from(repeats) * REPEATS));
        if self.log.has_addresses {
            put(chunk, zigzag(site.address.wrapping_sub(last.address) as i64));
        }
        if moved {
            put(chunk, zigzag(site.line.wrapping_sub(last.line) as i64));
        }
        if !repeats {
            for &value in masked {
                if value != 0 {
                    put(chunk, zigzag(value));
                }
            }
            // The first column is the one that the next line most often repeats.
            self.last_value = masked[mask.trailing_zeros() as usize];
        }
        for column in MASKED_COLUMNS..self.log.columns {
            put(chunk, zigzag(costs.get(column).copied().unwrap_or(0)));
        }
    }

    /// Chunks start small, because a file can have thousands of parts.
    #[cold]
    fn start_chunk(&mut self, room: usize) {
        let size = (self.chunk.capacity() * 2).min(LARGEST_CHUNK).max(room * 2);
        self.log.chunks.push(Bytes(std::mem::replace(&mut self.chunk, Vec::with_capacity(size))));
    }

    pub fn finish(mut self) -> CostLog {
        self.chunk.shrink_to_fit();
        self.log.chunks.push(Bytes(self.chunk));
        self.log
    }
}

impl CostLog {
    /// Gives each cost line in the file's order, with a value for every column.
    pub fn replay(&self, mut visit: impl FnMut(Site, Option<Call>, &[i64])) {
        let (mut site, mut call, mut last_value) = (Site::default(), None, 0);
        let mut costs = vec![0; self.columns];
        for chunk in &self.chunks {
            let rest = &mut &chunk.0[..];
            while !rest.is_empty() {
                let head = take(rest);
                if head == CONTEXT {
                    (site.entry, site.file) = (take(rest) as u32, StringId(take(rest) as u32));
                    continue;
                } else if head == CALL {
                    call = Some(Call { callee: take(rest) as u32, count: take(rest) as i64 });
                    continue;
                }
                if self.has_addresses {
                    site.address = site.address.wrapping_add_signed(take_signed(rest));
                }
                if head & LINE_MOVED != 0 {
                    site.line = site.line.wrapping_add_signed(take_signed(rest));
                }
                let (mask, repeats) = (head >> FLAG_BITS, head & REPEATS != 0);
                costs.fill(0);
                let mut unread = mask;
                while unread != 0 {
                    costs[unread.trailing_zeros() as usize] =
                        if repeats { last_value } else { take_signed(rest) };
                    unread &= unread - 1;
                }
                for value in costs.iter_mut().skip(MASKED_COLUMNS) {
                    *value = take_signed(rest);
                }
                if !repeats {
                    last_value = costs[mask.trailing_zeros() as usize];
                }
                visit(site, call.take(), &costs);
            }
        }
    }
}

#[inline(always)]
fn put(chunk: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        chunk.push(value as u8 | 0x80);
        value >>= 7;
    }
    chunk.push(value as u8);
}

fn put_all(chunk: &mut Vec<u8>, values: [u64; 3]) {
    for value in values {
        put(chunk, value);
    }
}

#[inline]
fn take(rest: &mut &[u8]) -> u64 {
    let (mut value, mut shift) = (0, 0);
    while let Some(&byte) = rest.split_off_first() {
        value |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    value
}

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
#[inline(always)]
fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[inline]
fn take_signed(rest: &mut &[u8]) -> i64 {
    let value = take(rest);
    (value >> 1) as i64 ^ -((value & 1) as i64)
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
                let site = Site { entry, file, line: step / 3 % 40, address: noise };
                let call = (step % 4 == 0).then_some(Call { callee: entry + 1, count: step as i64 });
                let value = |column| VALUES[noise.rotate_left(3 + column as u32) as usize % 8];
                let mut costs: Vec<_> = (0..step as usize % (columns + 1)).map(value).collect();
                writer.push(site, call, &costs);
                costs.resize(columns, 0);
                written.push((site, call, costs));
            }
            let mut read = Vec::new();
            writer.finish().replay(|site, call, costs| read.push((site, call, costs.to_vec())));
            assert!(read == written, "{columns} columns");
        }
    }
}
