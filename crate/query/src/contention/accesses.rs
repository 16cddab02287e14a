//! The accesses that a scope keeps.

use model::{
    Access, Activity, Count, Counts, Document, Error, FrameId, FunctionId, Placeholder, Result, Samples,
    Section, Shape, StringId, Symbols, Thread, Threads,
};

use crate::numbers::Keyed;
use crate::scope::line_size;
use crate::{Analysis, Rewriter};

pub struct Accesses<'a> {
    pub symbols: &'a Symbols,
    pub section: &'a Section,
    pub analysis: &'a Analysis,
    /// Kept or not; a sample is an index into them.
    pub all: &'a [Access],
    pub is_report: bool,
    pub line_size: u64,
    /// What each of the section's metrics counts.
    pub metrics: Vec<Count>,
    /// The scope's metric.
    pub ranked: Count,
    samples: &'a Samples,
    /// For each stack, its innermost frame that the filter leaves; `None` if it removes the stack.
    sites: Vec<Option<FrameId>>,
}

/// The sum of some accesses.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub counts: Counts,
    /// A bit for each count that includes an estimate.
    estimated: u16,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.counts.add(&other.counts);
        self.estimated |= other.estimated;
    }

    pub fn is_estimated(&self, count: Count) -> bool {
        self.estimated >> count as u16 & 1 != 0
    }
}

impl<'a> Accesses<'a> {
    pub fn new(document: &'a Document, analysis: &'a Analysis) -> Result<Self> {
        let (section, scope) = (analysis.section(document), &analysis.scope);
        let (Some(contention), Shape::Samples(samples)) = (&section.contention, &section.shape) else {
            return Err(Error::new("This profile has no memory addresses, so it has no cache lines."));
        };
        let count = |name: &str| Count::ALL.into_iter().find(|count| count.names().0 == name);
        let kept = Rewriter::new(document, scope)?.kept(&samples.stacks);
        let mut frames = vec![Placeholder::Hidden.frame(); kept.len()];
        for (stack, parent, frame) in samples.stacks.iter() {
            frames[stack.index()] = if kept[stack.index()].1 { frame } else { frames[parent.index()] };
        }
        frames[0] = Placeholder::NoStack.frame();
        let has_key = scope.filter.key.as_ref().is_some_and(|key| !key.is_empty());
        let sites = frames.iter().zip(kept).map(|(&frame, kept)| (kept.0 && !has_key).then_some(frame));
        Ok(Self {
            symbols: &document.symbols,
            section,
            analysis,
            all: &contention.accesses,
            is_report: contention.report_line_size.is_some(),
            line_size: line_size(scope.line_size, section)?.into(),
            metrics: section.metrics.iter().filter_map(|metric| count(&metric.name)).collect(),
            ranked: count(&analysis.formula.metric.name).unwrap_or(Count::Hitm),
            samples,
            sites: sites.collect(),
        })
    }

    pub fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&sample| {
            self.sites[self.samples.stack[sample].index()].is_some()
                && self.analysis.window.has_sample(self.section, sample)
        })
    }

    pub fn line_start(&self, address: u64) -> u64 {
        address & !(self.line_size - 1)
    }

    /// `None` for what a report gives to no offset.
    pub fn offset(&self, sample: usize) -> Option<u32> {
        let access = &self.all[sample];
        (!access.is_rest).then_some((access.address % self.line_size) as u32)
    }

    /// In the scope's metric.
    pub fn value(&self, sample: usize) -> i64 {
        self.samples.values[self.analysis.formula.terms[0].1][sample]
    }

    pub fn tally(&self, sample: usize) -> Tally {
        let mut tally = Tally::default();
        for (&count, column) in self.metrics.iter().zip(&self.samples.values) {
            tally.counts[count] = column[sample];
            tally.estimated |=
                u16::from(self.all[sample].is_estimated && column[sample] != 0) << count as u16;
        }
        tally
    }

    pub fn sum(&self, samples: &[u32]) -> Tally {
        let mut sum = Tally::default();
        samples.iter().for_each(|&sample| sum.add(&self.tally(sample as usize)));
        sum
    }

    /// A report prints the counts of whole lines exactly.
    pub(crate) fn has_whole_lines(&self) -> bool {
        self.analysis.scope.filter.rules.is_empty() && self.analysis.window.has_all_threads()
    }

    pub fn sum_of_lines(&self, samples: &[u32]) -> Tally {
        let sum = self.sum(samples);
        Tally { estimated: if self.has_whole_lines() { 0 } else { sum.estimated }, ..sum }
    }

    pub fn site(&self, sample: usize) -> FrameId {
        self.sites[self.samples.stack[sample].index()].unwrap_or(Placeholder::Hidden.frame())
    }

    pub fn function(&self, sample: usize) -> FunctionId {
        self.symbols.frame(self.site(sample)).function
    }

    pub fn is_write(&self, sample: usize) -> bool {
        self.all[sample].is_locked || self.tally(sample).counts[Count::Stores] > 0
    }

    pub fn thread(&self, sample: usize) -> Option<&'a Thread> {
        match &self.section.threads {
            Some(Threads { list, activity: Activity::Sampled { thread, .. } }) => {
                list.get(thread[sample] as usize)
            }
            _ => None,
        }
    }

    /// The frame that names its thread, if the file gives a tid.
    pub fn named_thread(&self, sample: usize) -> Option<FrameId> {
        self.thread(sample).filter(|thread| thread.tid != StringId::EMPTY).map(|thread| thread.frame)
    }

    /// The functions behind some accesses, the most contended first.
    pub fn functions(&self, samples: &mut dyn Iterator<Item = usize>) -> Vec<FunctionId> {
        let mut sums = Keyed::new();
        for sample in samples.filter(|&sample| !self.function(sample).is_placeholder()) {
            sums.entry(self.function(sample), Counts::default).add(&self.tally(sample).counts);
        }
        let (functions, sums) = (sums.keys.rows(), &sums.values);
        let size = |at: usize| (sums[at].transfers(), sums[at].accesses());
        let name = |at: usize| self.symbols.name(functions[at]);
        let order = model::order::sorted_indices(sums.len(), &mut |a, b| {
            size(b).cmp(&size(a)).then_with(|| name(a).cmp(name(b)))
        });
        order.into_iter().map(|at| functions[at as usize]).collect()
    }
}
