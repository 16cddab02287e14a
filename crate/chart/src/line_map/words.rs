//! What a cell and its tooltip say.

use model::{Count, FrameId, order};
use query::Subject;
use query::contention::{Tally, Use};
use report::LineMap;
use report::text::contention::count_text;

use crate::{Context, TipLine};

const MOST_SITES: usize = 6;

/// Some accesses, summed.
pub struct Summary {
    pub tally: Tally,
    pub writes: bool,
    /// The most contended first.
    pub sites: Vec<(FrameId, Tally)>,
}

impl Summary {
    pub fn of(uses: &[Use]) -> Self {
        let mut tally = Tally::default();
        let mut sites: Vec<_> = uses.iter().map(|it| (it.site, it.tally)).collect();
        sites.iter().for_each(|site| tally.add(&site.1));
        order::sort_by(&mut sites, |a, b| a.0.0.cmp(&b.0.0));
        sites.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1.add(&next.1)).is_some());
        let size = |tally: &Tally| (tally.counts.transfers(), tally.counts.accesses());
        order::sort_by(&mut sites, |a, b| size(&b.1).cmp(&size(&a.1)));
        Self { tally, writes: uses.iter().any(|it| it.writes), sites }
    }

    /// "add_hit +1"
    pub fn code(&self, context: &Context) -> String {
        let function = |site: FrameId| context.document.symbols.frame(site).function;
        let Some(&(first, _)) = self.sites.first() else { return String::new() };
        let functions: rustc_hash::FxHashSet<_> = self.sites.iter().map(|site| function(site.0)).collect();
        let name = context.label(Subject::Frame(first)).short;
        if functions.len() > 1 { format!("{name} +{}", functions.len() - 1) } else { name }
    }

    pub fn tip(&self, map: &LineMap, context: &Context) -> Vec<TipLine> {
        let is_told =
            |count: &&Count| self.tally.counts[**count] != 0 || matches!(count, Count::Loads | Count::Stores);
        let counts = map.metrics.iter().filter(is_told).map(|&count| TipLine {
            strong: matches!(count, Count::Hitm | Count::Peer),
            ..TipLine::new(count.names().1, count_text(&self.tally, count))
        });
        let sites = self.sites.iter().take(MOST_SITES).map(|(site, tally)| {
            let label = context.label(Subject::Frame(*site));
            let has_line = context.document.symbols.frame(*site).line != 0;
            let name =
                if has_line { format!("{} ({})", label.short, label.short_place) } else { label.short };
            TipLine::new(name, counted(tally, &ALL, false))
        });
        let more = self.sites.len().checked_sub(MOST_SITES).filter(|&more| more > 0);
        counts.chain(sites).chain(more.map(|more| TipLine::new(format!("and {more} more"), ""))).collect()
    }
}

pub const ACCESSES: [Count; 2] = [Count::Loads, Count::Stores];
pub const TRANSFERS: [Count; 2] = [Count::Hitm, Count::Peer];
pub const ALL: [Count; 4] = [Count::Loads, Count::Stores, Count::Hitm, Count::Peer];

/// "12 loads, 1 store", or in brief "12L 1S". Zeros are left out.
pub fn counted(tally: &Tally, counts: &[Count], is_brief: bool) -> String {
    let parts = counts.iter().filter(|&&count| tally.counts[count] != 0).map(|&count| {
        let [letter, one, many] = match count {
            Count::Loads => ["L", " load", " loads"],
            Count::Stores => ["S", " store", " stores"],
            Count::Hitm => ["H", " HITM", " HITM"],
            _ => ["P", " peer", " peer"],
        };
        let noun = if tally.counts[count] == 1 { one } else { many };
        count_text(tally, count) + if is_brief { letter } else { noun }
    });
    parts.collect::<Vec<_>>().join(if is_brief { " " } else { ", " })
}

/// "0x8", or "0x8–0xc"
pub fn offsets((first, last): (u32, u32)) -> String {
    if first == last { format!("{first:#x}") } else { format!("{first:#x}–{last:#x}") }
}
