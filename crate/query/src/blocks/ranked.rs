//! The rows of a ranking, which the table and the picture of one row share.

use std::cmp::Ordering;

use crate::Subject;
use model::{FrameId, StackId, Stacks, order};

use super::ranking::Ranking;
use super::tally::{Quantity, Records, Tally};
use crate::numbers::Keyed;

#[derive(Default)]
pub struct Row {
    /// Site first. Only the site if there are several stacks, and empty for the rest.
    pub frames: Vec<FrameId>,
    pub stacks: usize,
    pub tally: Tally,
    pub samples: Vec<usize>,
    /// Any one of its stacks.
    stack: StackId,
}

impl Row {
    fn absorb(&mut self, other: Self) {
        self.stacks += other.stacks;
        self.tally.add(&other.tally);
        self.samples.extend(other.samples);
        self.stack = other.stack;
    }
}

pub struct Ranked {
    /// Largest first, then the rest if there is any. The threshold of 0.5% admits at most 200.
    pub rows: Vec<Row>,
    /// Of all that the filter keeps.
    pub total: Tally,
}

pub fn ranked(records: &Records, ranking: &Ranking) -> Ranked {
    let (stacks, by_stack) = by_stack(records);
    let mut total = Tally::default();
    by_stack.iter().for_each(|row| total.add(&row.tally));

    let (mut rows, mut rest) = (Vec::new(), Row::default());
    // A site can matter through many small stacks, none of which is listed.
    let mut by_site = Keyed::new();
    for row in by_stack {
        if !ranking.kind.admits(&row.tally, records.blocks) {
            rest.absorb(row);
        } else if ranking.is_significant(&row.tally, &total) {
            rows.push(row);
        } else {
            by_site.entry(stacks.node(row.stack).1, Row::default).absorb(row);
        }
    }
    for row in by_site.values {
        if ranking.is_significant(&row.tally, &total) { rows.push(row) } else { rest.absorb(row) }
    }
    for row in &mut rows {
        row.frames = stacks.walk_back(row.stack).take(if row.stacks == 1 { usize::MAX } else { 1 }).collect();
    }
    order::sort_by(&mut rows, |a, b| {
        let larger = |quantity| b.tally.get(quantity).cmp(&a.tally.get(quantity));
        let by_name = |(&a, &b)| Subject::Frame(a).compare(Subject::Frame(b), records.symbols);
        let names = || a.frames.iter().zip(&b.frames).map(by_name).find(|order| order.is_ne());
        larger(ranking.by).then(larger(Quantity::Bytes)).then_with(|| names().unwrap_or(Ordering::Equal))
    });
    if rest.stacks > 0 {
        rows.push(rest);
    }
    Ranked { rows, total }
}

/// One row for each distinct stack after filtering.
fn by_stack(records: &Records) -> (Stacks, Vec<Row>) {
    let (mut stacks, mut rows) = (Stacks::default(), Keyed::new());
    records.visit(&mut |sample, frames| {
        let stack = stacks.add(frames.iter().copied());
        let row = rows.entry(stack.0, || Row { stack, stacks: 1, ..Row::default() });
        row.tally.add(&records.tally(sample));
        row.samples.push(sample);
    });
    (stacks, rows.values)
}
