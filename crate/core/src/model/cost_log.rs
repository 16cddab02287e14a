//! The costs of a call graph by place, in a few bytes each. Only views of lines and addresses decode it.
//!
//! A record is a series of varints, of which the first says what follows:
//! - `CONTEXT`: an entry and a source file, for all later costs.
//! - `CALL`: a callee and a count, for the next cost alone.
//! - `KEEP` and a slot: the last costs may come again.
//! - `AGAIN`, a slot and a flag: those costs, after the step in address and (if flagged) that in line.
//! - Any even number: flags and a mask of the columns that are not zero. Then come the step in address
//!   (if recorded), the step in line (if flagged), and the masked values (unless flagged as repeats).

use serde::{Deserialize, Serialize};

use super::{Bytes, StringId};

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
const LONGEST_VARINT: usize = 10;
const LARGEST_CHUNK: usize = 256 << 10;

/// As many as leave a record's first varint two bytes long.
pub const KEPT_SLOTS: usize = 1024;
/// The first columns of a cost that can come again. Its others are zero.
pub type KeptCosts = [i64; 8];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CostLog {
    /// No record straddles two chunks, and no chunk is ever reallocated to grow.
    chunks: Vec<Bytes>,
    columns: usize,
    has_addresses: bool,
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
        let last = self.start_record(site);
        let chunk = &mut self.chunk;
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

    /// Follows a `push`, whose costs fit a [`KeptCosts`].
    pub fn keep(&mut self, slot: usize) {
        put(&mut self.chunk, KEEP | (slot as u64) << SLOT_SHIFT);
    }

    #[inline(always)]
    pub fn push_again(&mut self, site: Site, slot: usize) {
        let last = self.start_record(site);
        let moved = site.line != last.line;
        let head = AGAIN | (u64::from(moved) * AGAIN_MOVED) | (slot as u64) << SLOT_SHIFT;
        // Always two bytes, which saves a branch that cannot be predicted.
        self.chunk.push(head as u8 | 0x80);
        self.chunk.push((head >> 7) as u8);
        put(&mut self.chunk, zigzag(site.address.wrapping_sub(last.address) as i64));
        if moved {
            put(&mut self.chunk, zigzag(site.line.wrapping_sub(last.line) as i64));
        }
    }

    /// Gives the site of the record before.
    #[inline(always)]
    fn start_record(&mut self, site: Site) -> Site {
        let room = (self.log.columns + 10) * LONGEST_VARINT;
        if self.chunk.capacity() - self.chunk.len() < room {
            self.start_chunk(room);
        }
        let last = std::mem::replace(&mut self.site, site);
        if (site.entry, site.file) != (last.entry, last.file) {
            put_all(&mut self.chunk, [CONTEXT, site.entry.into(), site.file.0.into()]);
        }
        last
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
    /// Gives each cost of the wanted entries in the file's order, with a value for every column.
    pub fn replay(&self, is_wanted: &dyn Fn(u32) -> bool, visit: &mut dyn FnMut(Site, Option<Call>, &[i64])) {
        let mut replay = Replay {
            has_addresses: self.has_addresses,
            site: Site::default(),
            is_wanted: !self.chunks.iter().all(|chunk| chunk.0.is_empty()) && is_wanted(0),
            last_value: 0,
            costs: vec![0; self.columns],
            kept: vec![KeptCosts::default(); if self.has_addresses { KEPT_SLOTS } else { 0 }],
        };
        self.chunks.iter().for_each(|chunk| replay.read(&chunk.0, is_wanted, visit));
    }
}

/// The same costs can be stored in several ways.
impl PartialEq for CostLog {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|log| {
            let mut records = Vec::new();
            log.replay(&|_| true, &mut |site, call, costs| records.push((site, call, costs.to_vec())));
            records
        });
        ours == theirs
    }
}

struct Replay {
    has_addresses: bool,
    site: Site,
    is_wanted: bool,
    last_value: i64,
    costs: Vec<i64>,
    kept: Vec<KeptCosts>,
}

impl Replay {
    /// A call for each chunk, because a browser switches to optimized code only between calls.
    #[inline(never)]
    fn read(
        &mut self,
        mut chunk: &[u8],
        is_wanted: &dyn Fn(u32) -> bool,
        visit: &mut dyn FnMut(Site, Option<Call>, &[i64]),
    ) {
        let (rest, mut call) = (&mut chunk, None);
        let width = self.costs.len().min(KeptCosts::default().len());
        while !rest.is_empty() {
            let head = take(rest);
            let slot = (head >> SLOT_SHIFT) as usize;
            match head % AGAIN_MOVED {
                CONTEXT => {
                    (self.site.entry, self.site.file) = (take(rest) as u32, StringId(take(rest) as u32));
                    self.is_wanted = is_wanted(self.site.entry);
                }
                CALL => call = Some(Call { callee: take(rest) as u32, count: take(rest) as i64 }),
                KEEP => self.kept[slot][..width].copy_from_slice(&self.costs[..width]),
                AGAIN => {
                    self.step(head & AGAIN_MOVED != 0, rest);
                    if self.is_wanted {
                        self.costs.fill(0);
                        self.costs[..width].copy_from_slice(&self.kept[slot][..width]);
                        visit(self.site, None, &self.costs);
                    }
                }
                _ => {
                    self.step(head & LINE_MOVED != 0, rest);
                    self.read_costs(head, rest);
                    let call = call.take();
                    if self.is_wanted {
                        visit(self.site, call, &self.costs);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, has_line_moved: bool, rest: &mut &[u8]) {
        if self.has_addresses {
            self.site.address = self.site.address.wrapping_add_signed(take_signed(rest));
        }
        if has_line_moved {
            self.site.line = self.site.line.wrapping_add_signed(take_signed(rest));
        }
    }

    #[inline(always)]
    fn read_costs(&mut self, head: u64, rest: &mut &[u8]) {
        let (mask, repeats) = (head >> FLAG_BITS, head & REPEATS != 0);
        for (column, cost) in self.costs.iter_mut().enumerate() {
            *cost = match column {
                MASKED_COLUMNS.. => take_signed(rest),
                _ if mask >> column & 1 == 0 => 0,
                _ if repeats => self.last_value,
                _ => take_signed(rest),
            };
        }
        if !repeats {
            self.last_value = self.costs[mask.trailing_zeros() as usize];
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
            writer
                .finish()
                .replay(&|_| true, &mut |site, call, costs| read.push((site, call, costs.to_vec())));
            assert!(read == written, "{columns} columns");
        }
    }
}
