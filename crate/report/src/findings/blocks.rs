//! Memory that is live at exit, churned, or never used.

use model::{Document, FunctionId, Unit};
use query::blocks::{BySite, Quantity, Records, Tally, Waste};
use query::route::Router;
use query::{Analysis, Filter, Scope, is_at_least};

use super::phrase::{amount, name, percent, size};
use super::route::{RouteWriter, Shows};
use super::sentence::{Sentence, say};
use super::{Finding, Kind, Link};

const LEAST_BYTES: i64 = 1 << 10;
const LEAST_CHURNED_BLOCKS: i64 = 1000;

/// At most one of each kind, and none without heap blocks. Allocators are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Vec<Finding> {
    let scope = Scope {
        filter: Filter { fold_allocators: true, separates_buffers: true, ..scope.filter.clone() },
        ..scope.clone()
    };
    let Some(records) = Records::new(document, &scope).ok().filter(|records| records.has(Quantity::End))
    else {
        return Vec::new();
    };
    let Waste { total, live, churned, unused } = Waste::new(&records);
    let words = Words { document, records: &records, scope: &scope, total };
    let found = [words.live_at_exit(&live), words.churn(&churned), words.never_used(&unused)];
    found.into_iter().flatten().collect()
}

fn blocks(count: i64) -> Sentence {
    amount(count, Unit::Blocks.into())
}

fn share(part: i64, whole: i64) -> Sentence {
    percent(part, whole, Unit::Count.into())
}

struct Words<'a> {
    document: &'a Document,
    records: &'a Records<'a>,
    scope: &'a Scope,
    total: Tally,
}

impl Words<'_> {
    fn live_at_exit(&self, live: &BySite) -> Option<Finding> {
        let (site, tally) = live.largest(Quantity::End)?;
        let (all, bytes) = (live.all.get(Quantity::End), tally.get(Quantity::End));
        (all >= LEAST_BYTES && is_at_least(all, 1, self.total.get(Quantity::Peak))).then(|| {
            let (count, share) = (blocks(tally.end_blocks), share(bytes, self.total.get(Quantity::End)));
            let text = say!("leaves {} in {} unfreed, {} of what is live at exit", size(bytes), count, share);
            self.finding(Kind::LiveAtExit, site, text, "exit", "end_bytes")
        })
    }

    fn churn(&self, churned: &BySite) -> Option<Finding> {
        let (site, tally) = churned.largest(Quantity::Blocks)?;
        let (count, all) = (tally.get(Quantity::Blocks), self.total.get(Quantity::Blocks));
        let lifetime = amount(tally.average_lifetime()?.round() as i64, self.records.blocks.time);
        (count >= LEAST_CHURNED_BLOCKS && is_at_least(count, 10, all)).then(|| {
            let (share, count) = (share(count, all), blocks(count));
            let text =
                say!("churns {}, {} of all allocations: they live {} on average", count, share, lifetime);
            self.finding(Kind::Churn, site, text, "short-lived", "total_blocks")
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
                let text = say!("allocates {} that nothing reads or writes, {} of {}", bytes, share, whole);
                self.finding(Kind::NeverUsed, site, text, ranking, "total_bytes")
            })
        })
    }

    /// `text` follows the site's name. The route is that of the site's cost in `metric`.
    fn finding(
        &self,
        kind: Kind,
        site: FunctionId,
        text: Sentence,
        ranking: &'static str,
        metric: &str,
    ) -> Finding {
        let (symbols, scope) =
            (self.records.symbols, Scope { metric: Some(metric.into()), ..self.scope.clone() });
        let link = Link { sort: Some(ranking), ranking: Some(ranking), ..Link::within("blocks", self.scope) };
        let finding = |rest| {
            Finding::new(kind, say!("{} {}{}", name(site, symbols), text, rest), link).about(site, symbols)
        };
        let Ok(analysis) = Analysis::new(self.document, &scope) else { return finding(say!(".")) };
        let mut route = Router::new(self.document, &analysis).route(site);
        // Of some of a site's blocks, only what holds for all of them is known.
        if kind != Kind::LiveAtExit {
            route.steps.retain(|step| step.has_all || step.function == site);
            route.steps.iter_mut().filter(|step| step.lines.len() > 1).for_each(|step| step.lines.clear());
        }
        let (route, writer) = (route.shortened(symbols), RouteWriter::new(&analysis, symbols, Shows::Amount));
        writer.attach(&route, finding(say!("{}.{}", writer.lines(&route), writer.callers(&route))))
    }
}
