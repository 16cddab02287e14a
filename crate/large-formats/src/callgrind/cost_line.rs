//! Positions and costs. Nearly all of a file is such lines, so nothing here allocates.

use educe::Educe;

use super::grammar::{Column, MOST_POSITIONS, cost, position};

/// The last cost line read, which is also the base of the next one's relative positions.
#[derive(Clone, Educe)]
#[educe(Default)]
pub struct CostLine {
    /// The slot past the last column stays zero, and stands for a position that is not recorded.
    pub positions: [u64; MOST_POSITIONS + 1],
    #[educe(Default = 1)]
    position_count: usize,
    line_column: usize,
    #[educe(Default = MOST_POSITIONS)]
    address_column: usize,
    costs: Vec<i64>,
    cost_count: usize,
}

/// What is wrong with a line that could still be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    None,
    Overflow,
    ExtraCosts,
}

impl CostLine {
    pub fn set_positions(&mut self, kinds: &[Column]) {
        let column = |wanted| kinds.iter().position(|&kind| kind == wanted);
        self.positions = [0; _];
        self.position_count = kinds.len();
        self.line_column = column(Column::Line).unwrap_or(MOST_POSITIONS);
        self.address_column =
            column(Column::Instruction).or(column(Column::BasicBlock)).unwrap_or(MOST_POSITIONS);
    }

    pub fn set_event_count(&mut self, count: usize) {
        self.costs.resize(count, 0);
    }

    pub fn has_addresses(&self) -> bool {
        self.address_column < MOST_POSITIONS
    }

    /// The positions are an address, and at most a line after it.
    #[inline]
    pub fn is_by_instruction(&self) -> bool {
        matches!((self.address_column, self.position_count, self.line_column), (0, 1, _) | (0, 2, 1))
    }

    /// Sets the position after lines that were taken from the cache, and not read here.
    #[inline]
    pub fn move_to(&mut self, address: u64, line: u64) {
        (self.positions[self.address_column], self.positions[self.line_column]) = (address, line);
    }

    #[inline]
    pub fn line(&self) -> u64 {
        self.positions[self.line_column]
    }

    #[inline]
    pub fn address(&self) -> u64 {
        self.positions[self.address_column]
    }

    /// Without the zeros that the file left out at the end.
    #[inline]
    pub fn costs(&self) -> &[i64] {
        &self.costs[..self.cost_count]
    }

    #[inline]
    pub fn read(&mut self, mut rest: &[u8]) -> Option<Flaw> {
        for last in &mut self.positions[..self.position_count] {
            (rest, *last) = position(rest, *last).ok()?;
        }
        let (mut flaw, mut count) = (Flaw::None, 0);
        while !rest.is_empty() {
            let (after, (is_negative, size)) = cost(rest).ok()?;
            rest = after;
            let size = i64::try_from(size).unwrap_or_else(|_| {
                flaw = Flaw::Overflow;
                i64::MAX
            });
            if let Some(cost) = self.costs.get_mut(count) {
                *cost = if is_negative { -size } else { size };
                count += 1;
            } else if size != 0 {
                flaw = Flaw::ExtraCosts;
            }
        }
        self.cost_count = count;
        Some(flaw)
    }
}
