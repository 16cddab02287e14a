use super::{
    AGAIN, AGAIN_MOVED, CALL, CONTEXT, Call, CostLog, FLAG_BITS, KEEP, LINE_MOVED, MASKED_COLUMNS, Position,
    REPEATS, SLOT_SHIFT,
};

const LONGEST_VARINT: usize = 10;
const LARGEST_CHUNK: usize = 256 << 10;

/// An `AGAIN` record for an instruction on the same line, less than 64 bytes after the previous one.
pub type ShortStep = [u8; 3];

#[inline(always)]
pub fn short_step(slot: usize, step: u8) -> ShortStep {
    let [low, high] = slot_head(AGAIN, slot);
    [low, high, step << 1]
}

#[inline(always)]
fn slot_head(kind: u64, slot: usize) -> [u8; 2] {
    (kind as u16 | (slot as u16) << SLOT_SHIFT).to_le_bytes()
}

pub struct CostLogWriter {
    log: CostLog,
    chunk: Vec<u8>,
    site: Position,
    last_value: i64,
}

impl CostLogWriter {
    pub fn new(columns: usize, has_addresses: bool) -> Self {
        let log = CostLog { chunks: Vec::new(), columns, has_addresses };
        Self { log, chunk: Vec::new(), site: Position::default(), last_value: 0 }
    }

    /// Missing costs are zero.
    #[inline]
    pub fn push(&mut self, site: Position, call: Option<Call>, costs: &[i64]) {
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

    /// Follows a `push`, whose costs fit a [`KeptCosts`](super::KeptCosts).
    pub fn keep(&mut self, slot: usize) {
        self.chunk.extend_from_slice(&slot_head(KEEP, slot));
    }

    #[inline(always)]
    pub fn push_again(&mut self, site: Position, slot: usize) {
        let last = self.start_record(site);
        let moved = site.line != last.line;
        self.chunk.extend_from_slice(&slot_head(AGAIN | (u64::from(moved) * AGAIN_MOVED), slot));
        put(&mut self.chunk, zigzag(site.address.wrapping_sub(last.address) as i64));
        if moved {
            put(&mut self.chunk, zigzag(site.line.wrapping_sub(last.line) as i64));
        }
    }

    #[inline(always)]
    pub fn is_at(&self, site: Position) -> bool {
        self.site == site
    }

    /// The steps continue from the last record, and end at `address`.
    #[inline(always)]
    pub fn push_steps(&mut self, steps: &[ShortStep], address: u64) {
        let bytes = steps.as_flattened();
        if self.chunk.capacity() - self.chunk.len() < bytes.len() {
            self.start_chunk(bytes.len());
        }
        self.chunk.extend_from_slice(bytes);
        self.site.address = address;
    }

    /// Gives the site of the record before.
    #[inline(always)]
    fn start_record(&mut self, site: Position) -> Position {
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
        self.log.chunks.push(std::mem::replace(&mut self.chunk, Vec::with_capacity(size)).into());
    }

    pub fn finish(mut self) -> CostLog {
        self.chunk.shrink_to_fit();
        self.log.chunks.push(self.chunk.into());
        self.log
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

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
#[inline(always)]
fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}
