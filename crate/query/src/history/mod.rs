//! The shape of one site's bytes over time. `docs/findings.md` states the rules.

mod callers;
mod growth;
mod notable;
mod sites;
mod swings;
mod timeline;

use std::ops::RangeInclusive;

use model::Snapshots;

pub use self::callers::growth_callers;
pub use self::notable::{ENOUGH_DETAILED, Shaped, notable_shapes};
pub use self::sites::{Site, sites, spacetime};
use self::swings::falls;
pub use self::timeline::{Point, Timeline};

/// A spike lasts at most this much of the time in which the program allocates, and of the whole run.
const SPIKE_ACTIVE_TIME: f64 = 0.2;
const SPIKE_TIME: f64 = 0.7;
/// A site is level if it stays within the first share of a size for the second share of the run.
const LEVELS: [(f64, f64); 2] = [(0.03, 0.15), (0.15, 0.5)];
const LEAST_TEETH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Growth,
    Spike,
    Plateau,
    Sawtooth,
}

impl Trend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Growth => "growth",
            Self::Spike => "spike",
            Self::Plateau => "plateau",
            Self::Sawtooth => "sawtooth",
        }
    }
}

/// `None` if the history has none of the shapes, or too few points to tell.
pub fn classify(site: &Site, heap: &Snapshots) -> Option<Trend> {
    let timeline = Timeline::new(heap);
    History::of_site(site, &timeline).shape().map(|shape| shape.trend)
}

pub struct Shape {
    pub trend: Trend,
    /// The point that shows it best: the last of a growth or a plateau, or the highest.
    pub at: Point,
    /// Snapshot indices. For a growth, from the end of its first third.
    pub during: RangeInclusive<usize>,
}

struct History<'a> {
    timeline: &'a Timeline<'a>,
    /// The snapshots at which the site's size is known.
    points: Vec<Point>,
}

impl<'a> History<'a> {
    pub fn of_site(site: &Site, timeline: &'a Timeline) -> Self {
        let mut points: Vec<Point> = Vec::new();
        let mut named = site.points.iter().peekable();
        for (index, snapshot) in timeline.snapshots.iter().enumerate().filter(|(_, it)| it.is_detailed()) {
            let bytes = named.next_if(|point| point.0 as usize == index).map_or(0, |point| point.1);
            // Massif leaves out what is under 1% of the heap, so a site can vanish, or lose some of its
            // stacks, only because something else has grown.
            let is_eclipsed = points.last().is_some_and(|before| {
                let share = before.bytes as f64 / snapshot.total() as f64;
                let has_doubled = snapshot.heap / 2 >= timeline.snapshots[before.index].heap;
                bytes < before.bytes && (bytes == 0 && share < 0.012 || has_doubled && share < 0.1)
            });
            if !is_eclipsed {
                points.push(Point { index, bytes });
            }
        }
        Self { timeline, points }
    }

    pub fn of_whole_heap(timeline: &'a Timeline) -> Self {
        let snapshots = timeline.snapshots.iter().enumerate();
        Self { timeline, points: snapshots.map(|(index, it)| Point { index, bytes: it.heap }).collect() }
    }

    pub fn shape(&self) -> Option<Shape> {
        let top = *self.points.iter().rev().max_by_key(|point| point.bytes).filter(|top| top.bytes > 0)?;
        growth::find(self)
            .or_else(|| self.spike(top))
            .or_else(|| self.sawtooth(top))
            .or_else(|| self.plateau(top))
    }

    /// Without the points at which the program tears the site down before it exits.
    fn working_points(&self) -> &[Point] {
        let is_torn_down =
            |pair: &[Point]| pair[1].index > self.timeline.working_end && pair[1].bytes < pair[0].bytes;
        let count = self.points.windows(2).position(is_torn_down).map_or(self.points.len(), |last| last + 1);
        &self.points[..count]
    }

    /// The snapshots around `from` whose size passes the test. Where it was not recorded, the site is
    /// taken to have moved as the whole heap did.
    fn stretch(&self, from: Point, admits: &dyn Fn(f64) -> bool) -> RangeInclusive<usize> {
        let reach = |indices: &mut dyn Iterator<Item = usize>| {
            let (mut known, mut reached) = (from, from.index);
            for index in indices {
                if let Ok(found) = self.points.binary_search_by_key(&index, |point| point.index) {
                    known = self.points[found];
                }
                if !admits(known.bytes as f64 + self.timeline.heap(index) - self.timeline.heap(known.index)) {
                    break;
                }
                reached = index;
            }
            reached
        };
        reach(&mut (0..from.index).rev())..=reach(&mut (from.index + 1..self.timeline.snapshots.len()))
    }

    fn spike(&self, top: Point) -> Option<Shape> {
        let timeline = self.timeline;
        let is_high = |bytes: f64| bytes >= top.bytes as f64 / 2.0;
        let during = self.stretch(top, &is_high);
        let (first, last) = (*during.start(), *during.end());
        let others = || self.points.iter().filter(|point| !during.contains(&point.index));
        let repeats = others().filter(|point| is_high(point.bytes as f64)).count();
        // The block came some time after the snapshot before.
        let before = first.saturating_sub(1);
        let is_spike = last + 1 < timeline.snapshots.len()
            && (repeats == 0 || repeats == 1 && others().count() >= 6)
            && timeline.active(last) - timeline.active(first) <= SPIKE_ACTIVE_TIME
            && timeline.elapsed(last) - timeline.elapsed(before) <= SPIKE_TIME
            && timeline.falls(top.bytes as f64 * 0.75).len() < LEAST_TEETH
            // What is built up to the end and then torn down is no spike.
            && (last < timeline.working_end || timeline.heap(before) < timeline.heap(top.index) - top.bytes as f64 * 0.75);
        is_spike.then_some(Shape { trend: Trend::Spike, at: top, during })
    }

    fn sawtooth(&self, top: Point) -> Option<Shape> {
        let (timeline, depth) = (self.timeline, top.bytes as f64 / 2.0);
        let mut points = self.points.iter().peekable();
        let mut known = 0.0;
        // Between its points, a site holds no more than the whole heap.
        let mut sizes = (0..=timeline.working_end).map(|index| {
            known = points.next_if(|point| point.index == index).map_or(known, |point| point.bytes as f64);
            known.min(timeline.heap(index))
        });
        let teeth = falls(&mut sizes, depth).len();
        let has_fallen =
            self.working_points().windows(2).any(|pair| pair[1].bytes < pair[0].bytes - top.bytes / 4);
        let is_sawtooth = teeth >= 2 || has_fallen && timeline.falls(depth).len() >= LEAST_TEETH;
        is_sawtooth.then_some(Shape { trend: Trend::Sawtooth, at: top, during: 0..=timeline.working_end })
    }

    fn plateau(&self, top: Point) -> Option<Shape> {
        let points = self.working_points();
        // A container briefly holds its old and its new buffer, so the level may be below the top.
        let last = points.last().copied().filter(|last| last.bytes >= top.bytes / 2);
        for at in last.into_iter().chain([top]) {
            for (tolerance, least_time) in LEVELS {
                let is_level = |bytes: f64| (bytes - at.bytes as f64).abs() <= at.bytes as f64 * tolerance;
                let around = self.stretch(at, &is_level);
                let first = self.first_level_point(at, &is_level).min(*around.start());
                if self.timeline.elapsed(*around.end()) - self.timeline.elapsed(first) >= least_time {
                    return Some(Shape { trend: Trend::Plateau, at, during: first..=*around.end() });
                }
            }
        }
        None
    }

    /// One low point among level ones is forgiven: a large peak hides small stacks.
    fn first_level_point(&self, from: Point, is_level: &dyn Fn(f64) -> bool) -> usize {
        let (mut first, mut misses) = (from.index, 0);
        for point in self.points.iter().rev().filter(|point| point.index < from.index) {
            if is_level(point.bytes as f64) {
                first = point.index;
            } else if misses > 0 || point.bytes < from.bytes / 4 * 3 {
                break;
            } else {
                misses += 1;
            }
        }
        first
    }
}
