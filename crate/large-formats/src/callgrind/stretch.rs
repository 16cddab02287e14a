//! Most of a file by instruction is stretches of cached lines that stay on one source line and move a few
//! bytes on. They are summed in a loop that touches nothing else, and added at once.
//!
//! Without this, opening such a file takes 10 to 16% longer in wasm.

use std::ops::Range;

use educe::Educe;
use model::bytes::find_newline;
use model::{KeptCosts, ShortStep, short_step};

use super::cost_cache::{CostCache, Key};

pub const LONGEST_STRETCH: usize = 64;

#[derive(Educe)]
#[educe(Default)]
pub struct Stretch {
    #[educe(Default = [[0; 3]; LONGEST_STRETCH])]
    steps: [ShortStep; LONGEST_STRETCH],
    count: usize,
    pub costs: KeptCosts,
    /// From the address before it to its last.
    pub distance: u64,
    /// What it takes of the text, jumps included.
    pub bytes: usize,
    pub lines: u64,
    /// Each jump's distance from the address before the stretch, and its line in the text.
    pub jumps: Vec<(u32, Range<usize>)>,
}

impl Stretch {
    #[inline(always)]
    pub fn steps(&self) -> &[ShortStep] {
        &self.steps[..self.count]
    }

    /// Becomes the stretch that `text` starts with, which may be empty.
    #[inline(never)]
    pub fn read(&mut self, text: &[u8], line: u64, cost_cache: &CostCache) {
        let (mut rest, mut costs) = (text, KeptCosts::default());
        let (mut count, mut distance) = (0, 0);
        self.jumps.clear();
        while let (Some(head), Some(record)) = (rest.first_chunk::<20>(), self.steps.get_mut(count)) {
            let (step, start) = match *head {
                [b'+', digit @ b'0'..=b'9', b' ', ..] => (digit - b'0', 3),
                [b'*', b' ', ..] => (0, 2),
                [b'+', tens @ b'1'..=b'5', ones @ b'0'..=b'9', b' ', ..] => {
                    ((tens - b'0') * 10 + (ones - b'0'), 4)
                }
                [b'j', b'u', b'm', b'p', b'=', ..] | [b'j', b'c', b'n', b'd', b'=', ..] => {
                    let Some(end) = find_newline(rest) else { break };
                    // The jump's own position, which is nearly always that of the last cost.
                    let after = match &rest[end + 1..] {
                        [b'*', b' ', b'*', b' ', b'\n', after @ ..] | [b'*', b' ', b'\n', after @ ..] => {
                            after
                        }
                        [b'*', b' ', b'0', b' ', b'\n', after @ ..] if line == 0 => after,
                        _ => break,
                    };
                    let start = text.len() - rest.len();
                    self.jumps.push((distance, start..start + end));
                    rest = after;
                    continue;
                }
                _ => break,
            };
            let Some((key, length)) = Key::of(&head[start..]) else { break };
            let Some(cached) = cost_cache.find(key).filter(|cached| cached.line_after(line) == line) else {
                break;
            };
            costs = std::array::from_fn(|column| costs[column] + cached.costs[column]);
            *record = short_step(key.slot(), step);
            (count, distance) = (count + 1, distance + u32::from(step));
            rest = &rest[start + length..];
        }
        (self.count, self.costs, self.distance) = (count, costs, distance.into());
        (self.bytes, self.lines) = (text.len() - rest.len(), (count + 2 * self.jumps.len()) as u64);
    }
}
