//! Sums of a section's records.

use crate::{Rewriter, Scope};
use model::{Blocks, Document, Error, FrameId, Metric, Result, Samples, Section, Shape, Symbols, add_to};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Bytes,
    Blocks,
    Peak,
    End,
    Read,
    Written,
}

/// The metric of each [`Quantity`].
const METRICS: [&str; 6] =
    ["total_bytes", "total_blocks", "peak_bytes", "end_bytes", "read_bytes", "written_bytes"];

impl Quantity {
    pub fn name(self) -> &'static str {
        METRICS[self as usize]
    }

    pub fn metric(self, section: &Section) -> Option<&Metric> {
        section.metrics.iter().find(|metric| metric.name == self.name())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    values: [i64; METRICS.len()],
    pub lifetimes: f64,
    pub end_blocks: i64,
}

impl Tally {
    pub fn get(&self, quantity: Quantity) -> i64 {
        self.values[quantity as usize]
    }

    pub fn add(&mut self, other: &Self) {
        model::add_each(&mut self.values, &other.values);
        self.lifetimes += other.lifetimes;
        add_to(&mut self.end_blocks, other.end_blocks);
    }

    pub fn average_size(&self) -> Option<f64> {
        self.per(self.get(Quantity::Bytes) as f64, Quantity::Blocks)
    }

    pub fn average_lifetime(&self) -> Option<f64> {
        self.per(self.lifetimes, Quantity::Blocks)
    }

    pub fn per_byte(&self, quantity: Quantity) -> Option<f64> {
        self.per(self.get(quantity) as f64, Quantity::Bytes)
    }

    fn per(&self, value: f64, whole: Quantity) -> Option<f64> {
        (self.get(whole) > 0).then(|| value / self.get(whole) as f64)
    }
}

/// A section that has blocks.
pub struct Records<'a> {
    pub symbols: &'a Symbols,
    pub section: &'a Section,
    pub samples: &'a Samples,
    pub blocks: &'a Blocks,
    rewriter: Rewriter<'a>,
    /// The samples' column for each quantity.
    columns: [Option<usize>; METRICS.len()],
}

impl<'a> Records<'a> {
    pub fn new(document: &'a Document, scope: &'a Scope) -> Result<Self> {
        let section = scope.section(document)?;
        let (Shape::Samples(samples), Some(blocks)) = (&section.shape, &section.blocks) else {
            return Err(Error::new(
                "This profile does not record blocks. Record it with valgrind --tool=dhat.",
            ));
        };
        let columns = METRICS.map(|name| section.metrics.iter().position(|metric| metric.name == name));
        let rewriter = Rewriter::new(document, scope)?;
        Ok(Self { symbols: &document.symbols, section, samples, blocks, rewriter, columns })
    }

    pub fn has(&self, quantity: Quantity) -> bool {
        self.columns[quantity as usize].is_some()
    }

    pub fn tally(&self, sample: usize) -> Tally {
        let life = self.blocks.lives.get(sample).copied().unwrap_or_default();
        let values =
            self.columns.map(|column| column.map_or(0, |column| self.samples.values[column][sample]));
        Tally { values, lifetimes: life.lifetimes, end_blocks: life.end_blocks }
    }

    /// Gives each sample that the filter keeps, with its filtered stack: outermost first, and never empty.
    pub fn visit(&self, visit: &mut dyn FnMut(usize, &[FrameId])) {
        let mut frames = Vec::new();
        for (sample, &stack) in self.samples.stack.iter().enumerate() {
            frames.clear();
            frames.extend(self.samples.stacks.walk_back(stack));
            frames.reverse();
            if let Some(frames) = self.rewriter.rewrite(&frames).filter(|frames| !frames.is_empty()) {
                visit(sample, &frames);
            }
        }
    }
}
