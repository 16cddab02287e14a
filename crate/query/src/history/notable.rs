//! The shapes that are worth a finding, and the sites that are worth a band in the graph.

use model::{FunctionId, Snapshots, order};

use super::{Episode, HeapShape, Histories};
use crate::is_at_least;

const LEAST_BYTES: i64 = 1024;
/// With fewer detailed snapshots, the shapes of single sites are uncertain.
pub const ENOUGH_DETAILED: usize = 5;
/// The order of the findings, so that one kind does not crowd out the others.
const TURNS: [HeapShape; 9] = {
    use HeapShape::{Growth, Plateau, Sawtooth, Spike};
    [Growth, Growth, Spike, Growth, Plateau, Sawtooth, Growth, Spike, Plateau]
};
const MOST_TOLD: usize = 5;

#[derive(Clone, Copy)]
pub struct Shaped {
    /// None for the whole heap.
    pub site: Option<usize>,
    pub episode: Episode,
    /// What it holds at the shape's snapshot.
    pub bytes: i64,
}

/// Most important first.
pub fn notable_shapes(histories: &Histories, heap: &Snapshots) -> Vec<Shaped> {
    let (sites, snapshots) = (&histories.sites, &heap.snapshots);
    let (mut shapes, mut grows_unnamed) = (Vec::new(), false);
    for (index, site) in sites.iter().enumerate() {
        let Some(episode) = histories.shape(index) else { continue };
        let bytes = site.bytes_at(episode.at);
        let is_share = |percent| is_at_least(bytes, percent, histories.totals[episode.at] as i64);
        let is_notable = match episode.shape {
            HeapShape::Growth => is_share(1),
            HeapShape::Spike => is_share(20) && is_at_least(bytes, 10, sites[0].largest),
            HeapShape::Plateau | HeapShape::Sawtooth => {
                is_share(10) && is_at_least(bytes, 2, sites[0].largest)
            }
        };
        if site.function.is_placeholder() {
            grows_unnamed |= episode.shape == HeapShape::Growth && is_share(10);
        } else if is_notable && bytes >= LEAST_BYTES {
            shapes.push(Shaped { site: Some(index), episode, bytes });
        }
    }
    order::sort_by(&mut shapes, |a, b| b.bytes.cmp(&a.bytes));
    let detailed = snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    let lacks_names = detailed < ENOUGH_DETAILED || sites.iter().all(|it| it.function.is_placeholder());
    if let Some(episode) =
        histories.whole.filter(|_| snapshots.len() >= 10 && main_chore(histories, heap).is_none())
        && (lacks_names || grows_unnamed && episode.shape == HeapShape::Growth)
        && histories.totals[episode.at] as i64 >= LEAST_BYTES
        && !shapes.iter().any(|it| it.episode.shape == episode.shape)
    {
        shapes.extend(of_whole_heap(episode, histories, shapes.is_empty()));
    }
    let take = |shape| Some(shapes.remove(shapes.iter().position(|it: &Shaped| it.episode.shape == shape)?));
    TURNS.into_iter().filter_map(take).take(MOST_TOLD).collect()
}

/// The site that has most of the heap, if that is memory which every program has.
pub fn main_chore(histories: &Histories, heap: &Snapshots) -> Option<usize> {
    let half = heap.snapshots[heap.largest()].heap / 2;
    histories.sites.iter().position(|site| site.function.is_chore() && site.largest > half)
}

/// A growth of the whole heap is that of a site if the site holds nearly all of it late in the run.
fn of_whole_heap(episode: Episode, histories: &Histories, is_alone: bool) -> Option<Shaped> {
    let (totals, bytes) = (&histories.totals, histories.totals[episode.at] as i64);
    let whole = Shaped { site: None, episode, bytes };
    if episode.shape != HeapShape::Growth {
        return is_alone.then_some(whole);
    }
    // Growth that is freed before the exit is normal in a short program, so it is not reported.
    if totals[totals.len() - 1] < totals[episode.at] / 2.0 {
        return None;
    }
    let of_site = histories.detailed_around(histories.end)[0].and_then(|at| {
        let has_most = |site: &super::Site| {
            let held = site.bytes_at(at);
            !site.function.is_placeholder()
                && is_at_least(held, 90, totals[at] as i64)
                && is_at_least(held, 65, bytes)
        };
        let is_kept =
            |&site: &usize| histories.shape(site).is_none() && histories.at_end(Some(site)).least > bytes / 2;
        let site = histories.sites.iter().position(has_most).filter(is_kept)?;
        let bytes = histories.sites[site].bytes_at(at);
        Some(Shaped { site: Some(site), episode: Episode { at, since: 0, ..episode }, bytes })
    });
    of_site.or(Some(whole))
}

/// At most `count` sites, from the bottom of the graph up: what lives longest comes first, so that a spike
/// lifts no other band. The selected site and those with a finding are always among them.
pub fn bands(
    histories: &Histories,
    heap: &Snapshots,
    selected: Option<FunctionId>,
    count: usize,
) -> Vec<usize> {
    let sites = &histories.sites;
    let told = notable_shapes(histories, heap).into_iter().filter_map(|shaped| shaped.site);
    let is_named = |site: &usize| !sites[*site].function.is_placeholder() || sites[*site].function.is_chore();
    let fullest = heap.fullest();
    let at_peak = (0..sites.len()).filter(is_named).max_by_key(|&site| sites[site].bytes_at(fullest));
    // A band thinner than a line only lengthens the legend.
    let largest =
        (0..sites.len()).filter(is_named).take_while(|&site| sites[site].largest > sites[0].largest / 200);
    let mut bands = Vec::new();
    for site in selected
        .and_then(|function| histories.find(function))
        .into_iter()
        .chain(told)
        .chain(at_peak)
        .chain(largest)
    {
        if bands.len() < count && !bands.contains(&site) && sites[site].largest > 0 {
            bands.push(site);
        }
    }
    let steadiness = |site: usize| {
        let shape = histories.shape(site).map(|episode| episode.shape);
        let swings = matches!(shape, Some(HeapShape::Spike | HeapShape::Sawtooth));
        (!swings, histories.spacetime(site, heap) / sites[site].largest as f64)
    };
    let mut keyed: Vec<_> = bands.into_iter().map(|site| (steadiness(site), site)).collect();
    order::sort_by(&mut keyed, |(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    keyed.into_iter().map(|(_, site)| site).collect()
}
