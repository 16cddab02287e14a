//! Memory that is live at exit, churned, or never used. `docs/formats-heap.md` states the rules.

use model::{Document, FunctionId, Unit};
use query::blocks::{BySite, Quantity, Records, Tally, Waste};
use query::{Scope, Subject, is_at_least};

use super::{Finding, Link};
use crate::text::size;
use crate::{Label, text};

const LEAST_BYTES: i64 = 1 << 10;
const LEAST_CHURNED_BLOCKS: i64 = 1000;

/// At most one of each kind, and none without heap blocks. Allocators are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Vec<Finding> {
    let mut scope = scope.clone();
    scope.filter.fold_allocators = true;
    let Some(records) = Records::new(document, &scope).ok().filter(|records| records.has(Quantity::End))
    else {
        return Vec::new();
    };
    let Waste { total, live, churned, unused } = Waste::new(&records);
    let words = Words { records: &records, total };
    let found = [words.live_at_exit(&live), words.churn(&churned), words.never_used(&unused)];
    found.into_iter().flatten().collect()
}

fn blocks(count: i64) -> String {
    text::with_unit(count, Unit::Blocks.into())
}

fn share(part: i64, whole: i64) -> String {
    text::percent(part, whole).unwrap_or_default()
}

struct Words<'a> {
    records: &'a Records<'a>,
    total: Tally,
}

impl Words<'_> {
    fn live_at_exit(&self, live: &BySite) -> Option<Finding> {
        let (site, tally) = live.largest(Quantity::End)?;
        let (all, bytes) = (live.all.get(Quantity::End), tally.get(Quantity::End));
        (all >= LEAST_BYTES && is_at_least(all, 1, self.total.get(Quantity::Peak))).then(|| {
            let (count, share) = (blocks(tally.end_blocks), share(bytes, self.total.get(Quantity::End)));
            let text = format!("leaves {} in {count} unfreed, {share} of what is live at exit.", size(bytes));
            self.finding("live-at-exit", site, &text, "exit")
        })
    }

    fn churn(&self, churned: &BySite) -> Option<Finding> {
        let (site, tally) = churned.largest(Quantity::Blocks)?;
        let (count, all) = (tally.get(Quantity::Blocks), self.total.get(Quantity::Blocks));
        let lifetime = text::with_unit(tally.average_lifetime()?.round() as i64, self.records.blocks.time);
        (count >= LEAST_CHURNED_BLOCKS && is_at_least(count, 10, all)).then(|| {
            let (share, count) = (share(count, all), blocks(count));
            let text =
                format!("churns {count}, {share} of all allocations: they live {lifetime} on average.");
            self.finding("churn", site, &text, "short-lived")
        })
    }

    fn never_used(&self, unused: &BySite) -> Option<Finding> {
        let tests = [
            (Quantity::Bytes, 1, "all bytes allocated", "zero-access-bytes"),
            (Quantity::Peak, 10, "the peak", "peak"),
        ];
        tests.into_iter().find_map(|(by, percent, whole, ranking)| {
            let (site, tally) = unused.largest(by)?;
            let (bytes, all) = (tally.get(by), self.total.get(by));
            (bytes >= LEAST_BYTES && is_at_least(bytes, percent, all)).then(|| {
                let (share, bytes) = (share(bytes, all), size(bytes));
                let text = format!("allocates {bytes} that nothing reads or writes, {share} of {whole}.");
                self.finding("never-used", site, &text, ranking)
            })
        })
    }

    /// `text` follows the site's name.
    fn finding(&self, kind: &'static str, site: FunctionId, text: &str, ranking: &'static str) -> Finding {
        let symbols = self.records.symbols;
        let text = format!("{} {text}", Label::of(Subject::Function(site), symbols).short);
        Finding::new(kind, text, Link { sort: Some(ranking), ..Link::to("blocks") }).about(site, symbols)
    }
}
