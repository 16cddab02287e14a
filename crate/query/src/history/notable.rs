//! The shapes that are worth a finding.

use model::{FunctionId, order};

use super::{History, Point, Shape, Site, Timeline, Trend};
use crate::is_at_least;

/// Sites are looked at in order of size. Massif's default threshold lets about this many through.
const MOST_SITES: usize = 200;
const LEAST_BYTES: i64 = 1024;
/// With fewer detailed snapshots, the shapes of single sites are uncertain.
pub const ENOUGH_DETAILED: usize = 5;

/// A shape, and the function that has it; none for the whole heap.
pub type Shaped = (Option<FunctionId>, Shape);

/// Largest first.
pub fn notable_shapes(sites: &[Site], timeline: &Timeline, is_unfiltered: bool) -> Vec<Shaped> {
    let mut shapes = Vec::new();
    let mut grows_unnamed = false;
    for site in sites.iter().take(MOST_SITES) {
        let Some(shape) = History::of_site(site, timeline).shape() else { continue };
        let is_share =
            |percent| is_at_least(shape.at.bytes, percent, timeline.snapshots[shape.at.index].heap);
        let is_notable = match shape.trend {
            Trend::Growth => true,
            Trend::Spike => is_share(20) && is_at_least(shape.at.bytes, 10, sites[0].largest),
            Trend::Plateau | Trend::Sawtooth => {
                is_share(10) && is_at_least(shape.at.bytes, 2, sites[0].largest)
            }
        };
        if site.function.is_placeholder() {
            grows_unnamed |= shape.trend == Trend::Growth && is_share(10);
        } else if is_notable && shape.at.bytes >= LEAST_BYTES {
            shapes.push((Some(site.function), shape));
        }
    }
    order::sort_by(&mut shapes, |a, b| b.1.at.bytes.cmp(&a.1.at.bytes));
    let detailed = timeline.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    let lacks_names = detailed < ENOUGH_DETAILED || sites.iter().all(|it| it.function.is_placeholder());
    if is_unfiltered
        && timeline.snapshots.len() >= 10
        && let Some(whole) = History::of_whole_heap(timeline).shape()
        && (lacks_names || grows_unnamed && whole.trend == Trend::Growth)
        && whole.at.bytes >= LEAST_BYTES
        && !shapes.iter().any(|(_, shape)| shape.trend == whole.trend)
    {
        shapes.extend(with_site(whole, sites, timeline));
    }
    shapes
}

/// A growth of the whole heap is that of a site if the site holds nearly all of it late in the run.
fn with_site(whole: Shape, sites: &[Site], timeline: &Timeline) -> Option<Shaped> {
    let snapshots = timeline.snapshots;
    if whole.trend != Trend::Growth {
        return Some((None, whole));
    }
    // Growth that is freed before the exit is normal in a short program, so it is not reported.
    if snapshots[snapshots.len() - 1].heap < whole.at.bytes / 2 {
        return None;
    }
    let of_site = snapshots.iter().rposition(|snapshot| snapshot.is_detailed()).and_then(|index| {
        let has_most = |site: &&Site| {
            let (bytes, heap) = (site.bytes_at(index), snapshots[index].heap);
            !site.function.is_placeholder()
                && is_at_least(bytes, 90, heap)
                && is_at_least(bytes, 65, whole.at.bytes)
        };
        let site = sites.iter().find(has_most)?;
        let at = Point { index, bytes: site.bytes_at(index) };
        Some((Some(site.function), Shape { trend: Trend::Growth, at, during: 0..=index }))
    });
    of_site.or(Some((None, whole)))
}
