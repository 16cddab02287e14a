//! What a series keeps of a run besides its costs: enough for routes and exponents.

use std::rc::Rc;

use model::{Document, FunctionId, Result, add_to};
use rustc_hash::FxHashMap;

use crate::analysis::sample_weight;
use crate::figure::{Doubt, Figure};
use crate::history::{Bounds, Histories};
use crate::matching::Mapping;
use crate::route::Calls;
use crate::{Analysis, Scope};

/// A measured time varies too, as if the run had this many samples.
const TIME_SLICES: f64 = 2000.0;
/// Lines are most of a digest, and a long series has many digests.
const MOST_LISTED: usize = 250;
const MOST_SITES: usize = 1000;
/// So many of the largest sites keep the calls of their own snapshot, if they are smaller in the fullest.
const MOST_SPIKES: usize = 8;

#[derive(Default)]
pub struct Digest {
    pub command: String,
    pub calls: Calls,
    pub sample_weight: f64,
    /// Why a function may have cost more than was measured.
    pub doubts: Vec<Doubt>,
    /// The most that each site of a heap held, and that any other did.
    sites: FxHashMap<FunctionId, Bounds>,
    unseen: Bounds,
    spikes: Vec<(FunctionId, Calls)>,
}

impl Digest {
    /// `own` has the libraries folded.
    pub fn new(document: &Document, own: &Analysis) -> Result<Self> {
        let (scope, section) = (&own.scope, own.scope.section(document)?);
        let calls =
            |analysis: &Analysis| Calls::new(document, analysis, &[analysis], 1.0).with_lines_of(MOST_LISTED);
        let jitter = if crate::units::time_exponent(own.measure.unit).is_some() {
            own.whole as f64 / TIME_SLICES
        } else {
            0.0
        };
        let mut digest = Self {
            command: section.command.clone().or(document.command.clone()).unwrap_or_default(),
            calls: calls(own),
            sample_weight: sample_weight(section, &scope.formula(section)?).max(jitter),
            doubts: Figure::doubts_of_total(document, scope)?,
            ..Self::default()
        };
        let Ok(heap) = scope.heap(document) else { return Ok(digest) };
        let histories = Histories::new(document, scope)?;
        for (index, site) in histories.sites.iter().enumerate().take(MOST_SITES) {
            digest.sites.insert(site.function, histories.at_most(Some(index)));
            let is_spike =
                index < MOST_SPIKES && site.bytes_at(heap.fullest()) < site.largest - site.largest / 10;
            if let Some(&(top, _)) = site.points.iter().find(|it| is_spike && it.1 == site.largest) {
                let there = Analysis::new(document, &Scope { snapshot: Some(top), ..scope.clone() })?;
                digest.spikes.push((site.function, calls(&there)));
            }
        }
        digest.unseen = histories.at_most(None);
        add_to(&mut digest.unseen.most, histories.sites.get(MOST_SITES).map_or(0, |site| site.largest));
        let is_named = |it: &model::Snapshot| it.is_detailed() || it.heap == 0;
        if heap.run_most.is_empty() && !heap.snapshots.iter().all(is_named) {
            digest.doubts.push(Doubt::NotDetailed);
        }
        Ok(digest)
    }

    /// Onto the symbols that several runs share.
    pub fn renamed(self, mapping: &Mapping) -> Rc<Self> {
        let mut sites = FxHashMap::<_, Bounds>::default();
        for (function, bounds) in self.sites {
            // Two clones of a function may have been at their largest at one time, or not.
            let known = sites.entry(mapping.function(function)).or_default();
            *known =
                Bounds { least: known.least.max(bounds.least), most: known.most.saturating_add(bounds.most) };
        }
        let spikes =
            self.spikes.into_iter().map(|(site, calls)| (mapping.function(site), calls.renamed(mapping)));
        Rc::new(Self { calls: self.calls.renamed(mapping), sites, spikes: spikes.collect(), ..self })
    }

    pub fn sites(&self) -> impl Iterator<Item = FunctionId> {
        self.sites.keys().copied()
    }

    pub fn largest(&self, site: FunctionId) -> Bounds {
        self.sites.get(&site).copied().unwrap_or(self.unseen)
    }

    /// The calls at the time when a site was at its largest.
    pub fn calls_at_largest(&self, site: FunctionId) -> &Calls {
        self.spikes.iter().find(|it| it.0 == site).map_or(&self.calls, |it| &it.1)
    }
}
