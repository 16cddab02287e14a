use super::{
    AGAIN, AGAIN_MOVED, CALL, CONTEXT, Call, CostLog, FLAG_BITS, KEEP, KEPT_SLOTS, KeptCosts, LINE_MOVED,
    MASKED_COLUMNS, Position, REPEATS, SLOT_SHIFT,
};
use crate::StringId;

type Visitor<'a> = &'a mut dyn FnMut(Position, Option<Call>, &[i64]);

impl CostLog {
    /// Gives each cost of the wanted entries in the file's order, with a value for every column.
    pub fn replay(&self, is_wanted: &dyn Fn(u32) -> bool, visit: Visitor) {
        let mut replay = Replay {
            has_addresses: self.has_addresses,
            is_wanted: !self.chunks.iter().all(|chunk| chunk.is_empty()) && is_wanted(0),
            costs: vec![0; self.columns],
            ..Replay::default()
        };
        self.chunks.iter().for_each(|chunk| replay.read(chunk, is_wanted, visit));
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

#[derive(Default)]
struct Replay {
    has_addresses: bool,
    site: Position,
    is_wanted: bool,
    last_value: i64,
    costs: Vec<i64>,
    kept: Vec<KeptCosts>,
}

impl Replay {
    /// A call for each chunk, because a browser switches to optimized code only between calls.
    #[inline(never)]
    fn read(&mut self, mut chunk: &[u8], is_wanted: &dyn Fn(u32) -> bool, visit: Visitor) {
        let (rest, mut call) = (&mut chunk, None);
        let width = self.costs.len().min(KeptCosts::default().len());
        while let Some(&first) = rest.first() {
            let head = match (u64::from(first) % AGAIN_MOVED, rest.split_first_chunk()) {
                (KEEP | AGAIN, Some((&pair, after))) => {
                    *rest = after;
                    u16::from_le_bytes(pair).into()
                }
                _ => take(rest),
            };
            let slot = (head >> SLOT_SHIFT) as usize;
            match head % AGAIN_MOVED {
                CONTEXT => {
                    (self.site.entry, self.site.file) = (take(rest) as u32, StringId(take(rest) as u32));
                    self.is_wanted = is_wanted(self.site.entry);
                }
                CALL => call = Some(Call { callee: take(rest) as u32, count: take(rest) as i64 }),
                KEEP => {
                    self.kept.resize(KEPT_SLOTS, KeptCosts::default());
                    self.kept[slot][..width].copy_from_slice(&self.costs[..width]);
                }
                AGAIN => {
                    self.advance(head & AGAIN_MOVED != 0, rest);
                    if self.is_wanted {
                        self.costs.fill(0);
                        self.costs[..width].copy_from_slice(&self.kept[slot][..width]);
                        visit(self.site, None, &self.costs);
                    }
                }
                _ => {
                    self.advance(head & LINE_MOVED != 0, rest);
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
    fn advance(&mut self, has_line_moved: bool, rest: &mut &[u8]) {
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

#[inline]
fn take_signed(rest: &mut &[u8]) -> i64 {
    let value = take(rest);
    (value >> 1) as i64 ^ -((value & 1) as i64)
}
