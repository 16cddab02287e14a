//! All that is known of one row of a ranking.

use model::{AccessRun, Document, Error, FrameId, Result, Unit, sum};
use query::Scope;

use super::ranked::{Row, ranked};
use super::ranking::Ranking;
use super::tally::{Quantity, Records};
use crate::text;

/// DHAT counts by the byte only up to this size, unless the program asks for more.
const LARGEST_COUNTED_BLOCK: f64 = 1024.0;
const COUNTS_WRAP_AT: i64 = 1 << 16;

#[derive(Debug, Default)]
pub struct Detail {
    /// Site first. Only the site if the row has several stacks, and empty for the rest.
    pub frames: Vec<FrameId>,
    pub stacks: usize,
    pub blocks: i64,
    /// Sizes and lifetimes, as sentences.
    pub summary: String,
    pub accesses: Accesses,
}

#[derive(Debug, PartialEq)]
pub enum Accesses {
    Counted {
        /// For each byte of a block, its reads and writes in all the row's blocks; `None` if saturated.
        counts: Vec<Option<i64>>,
        /// DHAT writes sums modulo 65,536, and these fall short of the bytes read and written.
        has_wrapped: bool,
    },
    /// With the reason, as a sentence.
    Missing(&'static str),
}

impl Default for Accesses {
    fn default() -> Self {
        Self::Missing("This profile has no blocks.")
    }
}

/// `row` is an index into the rows of [`table`](super::table).
pub fn detail(document: &Document, scope: &Scope, ranking: &str, row: usize) -> Result<Detail> {
    let records = Records::new(document, scope)?;
    let rows = ranked(&records, Ranking::find(ranking, records.section)?).rows;
    match rows.get(row) {
        Some(row) => Ok(Detail {
            frames: row.frames.clone(),
            stacks: row.stacks,
            blocks: row.tally.get(Quantity::Blocks),
            summary: summary(&records, row),
            accesses: accesses(&records, row),
        }),
        None if rows.is_empty() => Ok(Detail::default()),
        None => Err(Error::new(format!("There is no row {row}: the last is {}.", rows.len() - 1))),
    }
}

fn summary(records: &Records, Row { tally, samples, .. }: &Row) -> String {
    let fact = |quantity: Quantity| {
        let metric = quantity.metric(records.section)?;
        Some(format!("{}: {}", metric.title, text::readable(tally.get(quantity), metric.measure)))
    };
    let mut facts: Vec<_> = [Quantity::Bytes, Quantity::Blocks, Quantity::Peak, Quantity::End]
        .into_iter()
        .filter_map(fact)
        .collect();
    // Maxima cannot be added up, and Valgrind leaves one at 0 unless it held something at a peak of the heap.
    if let [sample] = samples[..]
        && let Some(life) = records.blocks.lives.get(sample).filter(|life| life.most_bytes > 0)
    {
        facts.push(format!("Most seen live: {}", text::readable(life.most_bytes, Unit::Bytes.into())));
    }
    if let Some(lifetime) = tally.average_lifetime().filter(|_| records.has(Quantity::End)) {
        let (lifetime, blocks) = (lifetime.round() as i64, records.blocks);
        let share = text::percent(lifetime, blocks.end_time).map(|share| format!(", {share} of the run"));
        facts.push(format!(
            "Average life: {}{}",
            text::with_unit(lifetime, blocks.time),
            share.unwrap_or_default()
        ));
    }
    facts.join(" · ")
}

fn accesses(records: &Records, row: &Row) -> Accesses {
    let runs = || row.samples.iter().map(|&sample| records.blocks.accesses(sample));
    let size = |runs: &[AccessRun]| runs.iter().map(|run| run.length as usize).sum::<usize>();
    let first_size = runs().next().map_or(0, size);
    let reason = if !records.has(Quantity::Read) {
        "This profile has no access counts: only the heap mode of Valgrind's DHAT records them."
    } else if row.frames.is_empty() {
        "This row sums unrelated sites. Choose another to see how its blocks were used."
    } else if first_size > 0 && runs().all(|runs| size(runs) == first_size) {
        let counts = added(first_size, runs());
        let accessed = sum([Quantity::Read, Quantity::Written].map(|access| row.tally.get(access)));
        let counted = (!counts.contains(&None)).then(|| sum(counts.iter().flatten().copied()));
        let has_wrapped = counted.is_some_and(|counted| accessed - counted >= COUNTS_WRAP_AT);
        return Accesses::Counted { counts, has_wrapped };
    } else if runs().any(|runs| !runs.is_empty()) {
        "No counts by the byte: this row's blocks are not of one size. Without allocator folding they may be apart."
    } else if row.tally.average_size().is_some_and(|size| size > LARGEST_COUNTED_BLOCK) {
        "No counts by the byte: DHAT keeps them only for blocks of at most 1,024 bytes."
    } else {
        "No counts by the byte: DHAT keeps them only where all blocks have one size, from 1 to 1,024 bytes."
    };
    Accesses::Missing(reason)
}

/// Notes only where each run starts and ends, so the work does not grow with the runs' lengths.
fn added<'a>(size: usize, samples: impl Iterator<Item = &'a [AccessRun]>) -> Vec<Option<i64>> {
    // The change in the count, and in the number of samples that are saturated.
    let mut steps = vec![(0_i64, 0_i64); size + 1];
    for runs in samples {
        let mut offset = 0;
        for run in runs {
            let (count, saturated) = (i64::from(run.count), i64::from(run.count == AccessRun::SATURATED));
            steps[offset] = (steps[offset].0 + count, steps[offset].1 + saturated);
            offset += run.length as usize;
            steps[offset] = (steps[offset].0 - count, steps[offset].1 - saturated);
        }
    }
    let (mut count, mut saturated) = (0, 0);
    let at_byte = |step: &(i64, i64)| {
        (count, saturated) = (count + step.0, saturated + step.1);
        (saturated == 0).then_some(count)
    };
    steps[..size].iter().map(at_byte).collect()
}
