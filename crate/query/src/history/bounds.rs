//! The least and the most that a site can hold at each snapshot.
//!
//! A tree gives both exactly, but for what is below the threshold. From there the totals carry them on: a site loses no
//! more than the total falls, and gains no more than it rises. That fails where one site frees what another allocates
//! between two snapshots. The slack for that is twice the largest step so far for each turn of the total, or what the
//! trees on either side show to have changed hands. To that is added all that is held by sites which ever shrink.

use model::{Placeholder, Snapshots, add_to, sum};

use super::{MARGIN, Site, TOLERANCE};

/// A total that stands still can hide trades of one part in this many.
const JITTER: i64 = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl Bounds {
    pub fn exact(bytes: i64) -> Self {
        Self { least: bytes, most: bytes }
    }

    /// The change from an earlier size to this one.
    #[must_use]
    pub fn less(self, before: Self) -> Self {
        Self { least: self.least.saturating_sub(before.most), most: self.most.saturating_sub(before.least) }
    }

    /// The value nearest to zero, which is all that is proven of a change.
    pub fn proven(self) -> i64 {
        0.min(self.most).max(self.least)
    }
}

/// The way from a tree to a snapshot, forwards or backwards in time.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pub tree: usize,
    /// The sums of the total's steps down and up.
    pub down: i64,
    up: i64,
    slack: i64,
}

pub struct Ways {
    /// For each snapshot: from the tree before it, and from the one after.
    pub of_snapshot: Vec<[Option<Way>; 2]>,
    /// For each tree, the bytes that may be any site's.
    hidden: Vec<i64>,
    totals: Vec<i64>,
}

impl Ways {
    #[inline(never)]
    pub fn new(heap: &Snapshots, sites: &[Site]) -> Self {
        let totals: Vec<_> = heap.snapshots.iter().map(|snapshot| snapshot.heap.max(0)).collect();
        let (count, end) = (totals.len(), heap.end());
        // An empty heap needs no tree.
        let trees: Vec<_> =
            (0..count).filter(|&at| heap.snapshots[at].is_detailed() || totals[at] == 0).collect();
        let next_tree = |at: usize| trees.get(trees.partition_point(|&tree| tree <= at)).copied();
        let step =
            |from: usize, to: usize| totals.get(to).zip(totals.get(from)).map_or(0, |(to, from)| to - from);
        // For each tree: what its sites lose up to the next, beyond what the total shows.
        let (mut hidden, mut traded, mut restless) = (vec![0; count], vec![0; count], vec![0; count]);
        let pools = [Placeholder::BelowThreshold, Placeholder::NoStack].map(Placeholder::function);
        for &(at, bytes) in
            sites.iter().filter(|site| pools.contains(&site.function)).flat_map(|site| &site.points)
        {
            add_to(&mut hidden[at as usize], bytes.max(0));
        }
        for site in sites.iter().filter(|site| !pools.contains(&site.function)) {
            let points = || site.points.iter().map(|&(at, bytes)| (at as usize, bytes.max(0)));
            let loss =
                |at, bytes: i64| next_tree(at).map(|next| (next, bytes.saturating_sub(site.bytes_at(next))));
            let is_shrinking = |(next, lost): (usize, i64)| {
                next <= end && lost.saturating_sub(hidden[next]) as f64 > site.largest as f64 * TOLERANCE
            };
            let is_restless = points().filter_map(|(at, bytes)| loss(at, bytes)).any(is_shrinking);
            for (at, bytes) in points() {
                add_to(
                    &mut traded[at],
                    loss(at, bytes).map_or(0, |(next, lost)| lost.saturating_sub(hidden[next]).max(0)),
                );
                add_to(&mut restless[at], if is_restless { bytes } else { 0 });
            }
        }
        for pair in trees.windows(2) {
            let falls = sum((pair[0]..pair[1]).map(|at| step(at + 1, at).max(0)));
            traded[pair[0]] = traded[pair[0]].saturating_sub(falls).max(0);
        }
        if let [.., before, last] = trees[..] {
            traded[last] = traded[before];
        }
        let mut of_snapshot = vec![[None; 2]; count];
        for (place, &tree) in trees.iter().enumerate() {
            of_snapshot[tree] = [Some(Way { tree, ..Way::default() }); 2];
            for (direction, stride) in [1, -1].into_iter().enumerate() {
                let trade = traded[trees[place.saturating_sub(direction)]];
                let (mut way, mut at, mut turns) = (Way { tree, ..Way::default() }, tree, 1_i64);
                let mut last = step(tree.wrapping_add_signed(-stride), tree);
                let mut largest = last.abs().max(totals[tree] / JITTER);
                while let Some(next) =
                    at.checked_add_signed(stride).filter(|it| *it < count && trees.binary_search(it).is_err())
                {
                    let change = step(at, next);
                    add_to(if change < 0 { &mut way.down } else { &mut way.up }, change.abs());
                    turns += i64::from(change.signum() * last.signum() < 0);
                    (largest, last, at) = (largest.max(change.abs()), change, next);
                    // The step after the end is the teardown's, so only the way back looks ahead.
                    largest = largest.max(if stride < 0 { step(at, at.saturating_sub(1)).abs() } else { 0 });
                    way.slack = ((largest as f64 * MARGIN) as i64)
                        .saturating_mul(turns)
                        .max(trade)
                        .saturating_add(restless[tree]);
                    of_snapshot[next][direction] = Some(way);
                }
            }
        }
        Self { of_snapshot, hidden, totals }
    }

    /// `measured` gives a site's bytes in a tree.
    pub fn bounds(&self, index: usize, measured: &dyn Fn(usize) -> i64) -> Bounds {
        let mut bounds = Bounds { least: 0, most: self.totals[index] };
        for Way { tree, down, up, slack } in self.of_snapshot[index].into_iter().flatten() {
            let bytes = measured(tree);
            bounds.least = bounds.least.max(bytes.saturating_sub(down).saturating_sub(slack));
            bounds.most = bounds.most.min(sum([bytes, self.hidden[tree], up, slack]));
        }
        Bounds { least: bounds.least.min(bounds.most), ..bounds }
    }
}
