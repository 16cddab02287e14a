//! All that is known of one row of a ranking.

use model::{Document, Error, FrameId, Result};
use query::Scope;
use query::blocks::{Accesses, Missing, Quantity, Ranking, Records, Row, accesses, ranked};

use crate::text;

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

/// `row` is an index into the rows of [`table`](crate::tables::blocks::table).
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
    let quantities = [Quantity::Bytes, Quantity::Blocks, Quantity::Peak, Quantity::End];
    let mut facts: Vec<_> = quantities.into_iter().filter_map(fact).collect();
    // Maxima cannot be added up, and Valgrind records one only for a stack that had live blocks at a peak.
    if let [sample] = samples[..]
        && let Some(life) = records.blocks.lives.get(sample).filter(|life| life.most_bytes > 0)
    {
        facts.push(format!("Most seen live: {}", text::size(life.most_bytes)));
    }
    if let Some(lifetime) = tally.average_lifetime().filter(|_| records.has(Quantity::End)) {
        let (lifetime, blocks) = (lifetime.round() as i64, records.blocks);
        let share = text::percent(lifetime, blocks.end_time).map(|share| format!(", {share} of the run"));
        let life = text::with_unit(lifetime, blocks.time);
        facts.push(format!("Average life: {life}{}", share.unwrap_or_default()));
    }
    facts.join(" · ")
}

pub fn why_missing(reason: Missing) -> &'static str {
    match reason {
        Missing::NoBlocks => "This profile has no blocks.",
        Missing::NotRecorded => {
            "This profile has no access counts: only the heap mode of Valgrind's DHAT records them."
        }
        Missing::UnrelatedSites => {
            "This row sums unrelated sites. Choose another to see how its blocks were used."
        }
        Missing::SeveralSizes => {
            "No counts by the byte: this row's blocks are not of one size. Without allocator folding they may be apart."
        }
        Missing::TooLarge => "No counts by the byte: DHAT keeps them only for blocks of at most 1,024 bytes.",
        Missing::NotCounted => {
            "No counts by the byte: DHAT keeps them only where all blocks have one size, from 1 to 1,024 bytes."
        }
    }
}
