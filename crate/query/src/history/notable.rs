//! The shapes that are worth a finding, and the sites that are worth a band in the graph.

use model::{FunctionId, Snapshots, order, sum};

use super::{Episode, HeapShape, Histories, MARGIN};
use crate::is_at_least;

const LEAST_BYTES: i64 = 1024;
/// With fewer detailed snapshots, the shapes of single sites are uncertain.
pub const ENOUGH_DETAILED: usize = 5;
/// The order of the findings, so that one kind does not crowd out the others.
const TURNS: [HeapShape; 9] = {
    use HeapShape::{Growth, Plateau, Sawtooth, Spike};
    [Growth, Growth, Spike, Growth, Plateau, Sawtooth, Growth, Spike, Plateau]
};
/// Percentages of the heap at the time, from which each shape is worth telling. A leak matters even while it is small.
const LEAST_OF_HEAP: [u8; 4] = [1, 20, 10, 10];
/// The same of the largest site, so that a spike at start-up is not told beside a heap that is far larger later.
const LEAST_OF_LARGEST: [u8; 4] = [0, 10, 2, 2];
/// With fewer snapshots, the whole heap has no shape.
const FEWEST_SNAPSHOTS: usize = 10;
/// A band under one part in this many of the largest is thinner than a line.
const THINNEST_BAND: i64 = 200;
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
    let (sites, mut shapes) = (&histories.sites, Vec::new());
    for (index, site) in sites.iter().enumerate().filter(|(_, site)| !site.function.is_placeholder()) {
        let Some(episode) = histories.shape(index) else { continue };
        let (bytes, kind) = (site.bytes_at(episode.at), episode.shape as usize);
        if is_at_least(bytes, LEAST_OF_HEAP[kind], histories.totals[episode.at] as i64)
            && is_at_least(bytes, LEAST_OF_LARGEST[kind], sites[0].largest)
        {
            shapes.push(Shaped { site: Some(index), episode, bytes });
        }
    }
    order::sort_by(&mut shapes, |a, b| b.bytes.cmp(&a.bytes));
    // Where the sites are not known, the total still has a shape.
    let named = sum((0..sites.len())
        .filter(|&it| !sites[it].function.is_placeholder())
        .map(|it| histories.known_at_end(it)));
    let lacks_names =
        heap.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count() < ENOUGH_DETAILED;
    let is_new = |episode: &Episode| match episode.shape {
        HeapShape::Growth if lacks_names || named as f64 * MARGIN <= histories.totals[histories.end] => {
            shapes.iter().all(|it| it.episode.shape != HeapShape::Growth)
        }
        _ => lacks_names && shapes.is_empty(),
    };
    let has_shape = heap.snapshots.len() >= FEWEST_SNAPSHOTS && main_chore(histories, heap).is_none();
    let whole = histories.whole.filter(|episode| has_shape && is_new(episode));
    shapes.extend(whole.map(|episode| Shaped {
        site: None,
        episode,
        bytes: histories.totals[episode.at] as i64,
    }));
    // What is flat in an excerpt may do anything before and after.
    shapes.retain(|it| {
        it.bytes >= LEAST_BYTES && !(heap.is_excerpt() && it.episode.shape == HeapShape::Plateau)
    });
    let take = |shape| Some(shapes.remove(shapes.iter().position(|it: &Shaped| it.episode.shape == shape)?));
    TURNS.into_iter().filter_map(take).take(MOST_TOLD).collect()
}

/// The site that has most of the heap, if that is memory which every program has.
pub fn main_chore(histories: &Histories, heap: &Snapshots) -> Option<usize> {
    let half = heap.snapshots[heap.largest()].heap / 2;
    histories.sites.iter().position(|site| site.function.is_chore() && site.largest > half)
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
    let largest = (0..sites.len())
        .filter(is_named)
        .take_while(|&site| sites[site].largest > sites[0].largest / THINNEST_BAND);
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
