//! The callers through which a site's growth comes.

use std::ops::RangeInclusive;

use crate::{Rewriter, is_at_least};
use crate::{is_entry_point, is_nameless};
use model::{FrameId, FunctionId, Snapshots, Symbols, add_to, sum};
use rustc_hash::FxHashMap;

const MOST_CALLERS: usize = 3;

pub struct GrowthCallers {
    /// Outermost first. More than half of the growth comes through them.
    pub callers: Vec<FunctionId>,
    pub explain_all: bool,
}

/// Compares the snapshots at both ends of `during`, so that a caller that holds much but adds nothing
/// is not blamed.
pub fn growth_callers(
    site: FunctionId,
    during: &RangeInclusive<usize>,
    heap: &Snapshots,
    rewriter: &Rewriter,
    symbols: &Symbols,
) -> GrowthCallers {
    let function = |frame: FrameId| symbols.frame(frame).function;
    let mut changes: Vec<(Vec<FunctionId>, i64)> = Vec::new();
    for (index, sign) in [(*during.start(), -1), (*during.end(), 1)] {
        for (path, bytes) in heap.entries(&heap.snapshots[index]) {
            let frames: Vec<_> = heap.paths.walk_back(path).collect();
            let kept = frames.iter().any(|&frame| function(frame) == site).then(|| rewriter.rewrite(&frames));
            let Some(mut frames) = kept.flatten() else { continue };
            if frames.pop().map(function) != Some(site) {
                continue;
            }
            let (mut callers, mut previous) = (Vec::new(), site);
            for &frame in frames.iter().rev() {
                if callers.len() == MOST_CALLERS || is_entry_point(symbols.name(previous)) {
                    break;
                }
                let is_noise = !rewriter.is_site(frame) || is_nameless(symbols.name(function(frame)));
                if !is_noise && function(frame) != previous {
                    previous = function(frame);
                    callers.push(previous);
                }
            }
            changes.push((callers, bytes.saturating_mul(sign)));
        }
    }
    heaviest_chain(changes)
}

fn heaviest_chain(mut changes: Vec<(Vec<FunctionId>, i64)>) -> GrowthCallers {
    let growth = sum(changes.iter().map(|change| change.1));
    let mut found = GrowthCallers { callers: Vec::new(), explain_all: false };
    for depth in 0..MOST_CALLERS {
        let mut gains = FxHashMap::<FunctionId, i64>::default();
        for (callers, bytes) in &changes {
            if let Some(&caller) = callers.get(depth).filter(|caller| !caller.is_placeholder()) {
                add_to(gains.entry(caller).or_default(), *bytes);
            }
        }
        let heaviest = gains.into_iter().max_by_key(|&(caller, gain)| (gain, caller.index()));
        let Some((caller, gain)) = heaviest.filter(|&(_, gain)| growth > 0 && gain > growth / 2) else {
            break;
        };
        found.callers.insert(0, caller);
        found.explain_all = is_at_least(gain, 95, growth);
        changes.retain(|(callers, _)| callers.get(depth) == Some(&caller));
    }
    found
}
