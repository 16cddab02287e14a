//! Blocks that are live at exit, short-lived, or never used.

use model::FunctionId;

use super::{Kind, Quantity, Records, Tally};

/// Sums for each function that allocates, and for all.
#[derive(Default)]
pub struct BySite {
    sites: Vec<Tally>,
    pub all: Tally,
}

impl BySite {
    fn add(&mut self, site: FunctionId, tally: &Tally) {
        self.sites.resize(self.sites.len().max(site.index() + 1), Tally::default());
        self.sites[site.index()].add(tally);
        self.all.add(tally);
    }

    pub fn largest(&self, by: Quantity) -> Option<(FunctionId, &Tally)> {
        let sites = self.sites.iter().enumerate().map(|(index, tally)| (FunctionId(index as u32), tally));
        let named = sites.filter(|(site, tally)| !site.is_placeholder() && tally.get(by) > 0);
        named.rev().max_by_key(|(_, tally)| tally.get(by))
    }
}

#[derive(Default)]
pub struct Waste {
    /// Of all blocks.
    pub total: Tally,
    pub live: BySite,
    pub churned: BySite,
    pub unused: BySite,
}

impl Waste {
    pub fn new(records: &Records) -> Self {
        let Self { mut total, mut live, mut churned, mut unused } = Self::default();
        records.visit(&mut |sample, frames| {
            let (tally, frame) = (records.tally(sample), frames[frames.len() - 1]);
            let site = records.symbols.frame(frame).function;
            total.add(&tally);
            if Kind::ShortLived.admits(&tally, records.blocks) && tally.end_blocks == 0 {
                churned.add(site, &tally);
            }
            if tally.get(Quantity::End) > 0 && !site.is_chore() {
                live.add(site, &tally);
            }
            let is_untouched = tally.get(Quantity::Read) == 0 && tally.get(Quantity::Written) == 0;
            if records.has(Quantity::Read) && is_untouched && !site.is_chore() {
                unused.add(site, &tally);
            }
        });
        Self { total, live, churned, unused }
    }
}
