//! Memory that is live at exit, churned, or never used. `docs/formats-heap.md` states the rules.

use model::{Document, FrameId, FunctionId, Unit};
use query::allocators::is_plumbing;
use query::{Scope, Subject};

use super::ranking::Kind;
use super::tally::{Quantity, Records, Tally};
use crate::findings::{Finding, Link};
use crate::{Label, text};

const LEAST_BYTES: i64 = 1 << 10;
const LEAST_CHURNED_BLOCKS: i64 = 1000;

/// Sums for each function that allocates, and for all.
#[derive(Default)]
struct BySite {
    sites: Vec<Tally>,
    all: Tally,
}

impl BySite {
    fn add(&mut self, site: FunctionId, tally: &Tally) {
        self.sites.resize(self.sites.len().max(site.index() + 1), Tally::default());
        self.sites[site.index()].add(tally);
        self.all.add(tally);
    }

    fn largest(&self, by: Quantity) -> Option<(FunctionId, &Tally)> {
        let sites = self.sites.iter().enumerate().map(|(index, tally)| (FunctionId(index as u32), tally));
        sites
            .rev()
            .filter(|(site, tally)| !site.is_placeholder() && tally.get(by) > 0)
            .max_by_key(|(_, tally)| tally.get(by))
    }
}

/// At most one of each kind, and none for other formats than DHAT. Allocators are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Vec<Finding> {
    let mut scope = scope.clone();
    scope.filter.fold_allocators = true;
    let Some(records) = Records::new(document, &scope).ok().filter(|records| records.has(Quantity::End))
    else {
        return Vec::new();
    };
    let mut total = Tally::default();
    let [mut live, mut churned, mut unused] = <[BySite; 3]>::default();
    records.visit(&mut |sample, frames| {
        let (tally, frame) = (records.tally(sample), frames[frames.len() - 1]);
        let site = document.symbols.frame(frame).function;
        total.add(&tally);
        if Kind::ShortLived.admits(&tally, records.blocks) && tally.end_blocks == 0 {
            churned.add(site, &tally);
        }
        let is_live = tally.get(Quantity::End) > 0;
        let is_unused = records.has(Quantity::Read)
            && tally.get(Quantity::Read) == 0
            && tally.get(Quantity::Written) == 0;
        if (is_live || is_unused) && !is_runtime_buffer(&records, sample, frame) {
            if is_live {
                live.add(site, &tally);
            }
            if is_unused {
                unused.add(site, &tally);
            }
        }
    });
    let words = Words { records: &records, total };
    [words.live_at_exit(&live), words.churn(&churned), words.never_used(&unused)]
        .into_iter()
        .flatten()
        .collect()
}

/// stdio's buffers, and the pool that libstdc++ sets aside when it is loaded. Every program has them.
fn is_runtime_buffer(records: &Records, sample: usize, site: FrameId) -> bool {
    let (symbols, samples) = (records.symbols, records.samples);
    let is_in = |name| {
        samples
            .stacks
            .walk_back(samples.stack[sample])
            .any(|frame| symbols.name(symbols.frame(frame).function) == name)
    };
    is_in("_IO_file_doallocate") || (is_in("_dl_init") && is_plumbing(site, symbols, &[]))
}

fn is_at_least(part: i64, percent: i128, whole: i64) -> bool {
    part > 0 && i128::from(part) * 100 >= i128::from(whole) * percent
}

fn size(bytes: i64) -> String {
    text::with_unit(bytes, Unit::Bytes.into())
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
