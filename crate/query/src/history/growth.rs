//! Whether a site keeps growing. A default recording has about ten points for a site, so they are checked
//! against the totals of all snapshots, of which there are ten times as many.

use model::order;

use super::swings::Fall;
use super::{History, LEAST_TEETH, Point, Shape, Timeline, Trend};

/// Shares of the time in which the program allocates.
const LEAST_DURATION: f64 = 0.3;
const LONGEST_PAUSE: f64 = 0.15;
/// The share of the run after which the last rise must come, if the memory stays and if it is freed.
const LAST_RISE_IF_KEPT: f64 = 0.5;
const LAST_RISE_IF_FREED: f64 = 0.7;
/// What the last two thirds must add, as a share of the site's size and of the heap's.
const LEAST_GAIN: f64 = 0.05;
const LEAST_GAIN_OF_HEAP: f64 = 0.005;
/// What the last third must add, as a share of what the middle third added.
const LEAST_PACE: f64 = 0.4;
const LEAST_ORDER: f64 = 0.65;

pub(super) fn find(history: &History) -> Option<Shape> {
    let timeline = history.timeline;
    let points = history.working_points();
    let start = points.iter().position(|point| point.bytes > 0)?.saturating_sub(1);
    let points = &points[start..];
    let (first, last) = (points[0], points[points.len() - 1]);
    let began = if first.bytes > 0 { 0.0 } else { timeline.active(first.index) };
    let grows = points.len() >= 3
        && timeline.active(last.index) - began >= LEAST_DURATION
        && (Floor::new(points, timeline).keeps_rising() || lifts_the_troughs(points, timeline));
    let during = points[points.len() / 3].index..=last.index;
    grows.then_some(Shape { trend: Trend::Growth, at: last, during })
}

/// For each point, what the site holds from then on at the least. Whatever it frees again is left out.
struct Floor<'a> {
    timeline: &'a Timeline<'a>,
    points: &'a [Point],
    bytes: Vec<f64>,
}

impl<'a> Floor<'a> {
    fn new(points: &'a [Point], timeline: &'a Timeline) -> Self {
        let mut bytes = vec![0.0; points.len()];
        let (mut least, mut until) = (f64::MAX, timeline.working_end + 1);
        for (floor, point) in bytes.iter_mut().zip(points).rev() {
            let totals = (point.index..until).map(|index| timeline.heap(index));
            least = totals.fold(least.min(point.bytes as f64), f64::min);
            (*floor, until) = (least, point.index);
        }
        Self { timeline, points, bytes }
    }

    fn time(&self, point: usize) -> f64 {
        self.timeline.active(self.points[point].index)
    }

    /// The floor at a share of the way from the first point to the last.
    fn at(&self, share: f64) -> f64 {
        let last = self.points.len() - 1;
        let time = self.time(0) + (self.time(last) - self.time(0)) * share;
        let next = (1..last).find(|&point| self.time(point) >= time).unwrap_or(last);
        let way = (time - self.time(next - 1)) / (self.time(next) - self.time(next - 1));
        self.bytes[next - 1] + (self.bytes[next] - self.bytes[next - 1]) * way
    }

    fn keeps_rising(&self) -> bool {
        let (timeline, last) = (self.timeline, self.points.len() - 1);
        let [early, middle, level] = [self.at(1.0 / 3.0), self.at(2.0 / 3.0), self.bytes[last]];
        let gain = level - early;
        // The heap's size in a spike says nothing about a leak beside it.
        let heap = self.points[last / 2..].iter().map(|it| timeline.heap(it.index)).fold(f64::MAX, f64::min);
        if gain <= (level * LEAST_GAIN).max(heap * LEAST_GAIN_OF_HEAP) {
            return false;
        }
        let span = self.time(last) - self.time(0);
        let (mut step, mut late_steps, mut longest_pause) = (0, 0, 0.0_f64);
        for point in 1..=last {
            let rise = self.bytes[point] - self.bytes[step];
            if rise > gain * 0.02 {
                if self.bytes[step] > 0.0 {
                    // Only a rise that comes in one step ends a pause; a slow climb has none.
                    if self.bytes[point] - self.bytes[point - 1] >= rise * 0.9 {
                        longest_pause = longest_pause.max(self.time(point - 1) - self.time(step));
                    }
                    late_steps += usize::from(self.time(point) - self.time(0) > span / 5.0);
                }
                step = point;
            }
        }
        let pause = self.time(last).min(timeline.active(timeline.working_end)) - self.time(step);
        let is_steady = pause <= LONGEST_PAUSE && level - middle >= (middle - early) * LEAST_PACE;
        // A container that doubles pauses twice as long each time.
        let is_stepping = longest_pause >= span / 20.0 && pause <= (longest_pause * 2.2).min(span / 2.0);
        let is_kept = timeline.heap(timeline.snapshots.len() - 1) >= level * 0.9;
        late_steps >= 2
            && (is_steady || is_stepping)
            && self.rises_until(step, is_stepping)
                >= if is_kept { LAST_RISE_IF_KEPT } else { LAST_RISE_IF_FREED }
            && self.continues_unseen(gain / span)
            && self.is_recorded()
            && order_of(self.points) >= LEAST_ORDER
            && !is_sampled_sawtooth(self.points, level - self.bytes[0], timeline)
    }

    /// A floor that lies far below most points only traces the heap's troughs, which have their own rule.
    fn is_recorded(&self) -> bool {
        let pairs = self.points.iter().zip(&self.bytes);
        pairs.filter(|(point, floor)| **floor * 2.0 >= point.bytes as f64).count() * 2 > self.points.len()
    }

    /// The share of the run at the last rise. A step counts until the program stops allocating.
    fn rises_until(&self, step: usize, is_stepping: bool) -> f64 {
        let timeline = self.timeline;
        let mut index = self.points[step].index;
        let is_busy = |index: usize| timeline.elapsed(index + 1) - timeline.elapsed(index) < 0.1;
        if is_stepping || step + 1 == self.points.len() {
            while index < timeline.working_end && is_busy(index) {
                index += 1;
            }
        }
        // Massif takes the peak's snapshot when memory is freed, which can be long after it was allocated.
        if index > 0 && !is_busy(index - 1) && timeline.heap(index) < timeline.heap(index - 1) * 1.05 {
            index -= 1;
        }
        timeline.elapsed(index)
    }

    /// After the last point, the whole heap must go on rising at some of the site's pace.
    fn continues_unseen(&self, pace: f64) -> bool {
        let (timeline, last) = (self.timeline, self.points[self.points.len() - 1].index);
        let unseen = timeline.active(timeline.working_end) - timeline.active(last);
        let highest = (last..=timeline.working_end).map(|index| timeline.heap(index)).fold(0.0, f64::max);
        let is_spike = timeline.heap(last) > timeline.heap(last.saturating_sub(1)) * 1.2;
        unseen <= 0.2 || unseen <= 0.4 && (is_spike || highest - timeline.heap(last) >= pace * unseen / 2.0)
    }
}

/// From 1 if every point is at least as high as all before it, to -1 if the reverse holds.
fn order_of(points: &[Point]) -> f64 {
    let sample = || points.iter().step_by(points.len().div_ceil(50));
    let (mut balance, mut pairs) = (0, 0);
    for (count, later) in sample().enumerate() {
        for earlier in sample().take(count) {
            let direction = later.bytes.cmp(&earlier.bytes) as i32;
            balance += direction;
            pairs += direction.abs();
        }
    }
    f64::from(balance) / f64::from(pairs.max(1))
}

/// The lowest trough in each third of the teeth, and the median tooth.
fn teeth(mut falls: Vec<Fall>) -> Option<([f64; 3], f64)> {
    let count = falls.len();
    if count < LEAST_TEETH {
        return None;
    }
    let lowest = |third: usize| {
        let part = &falls[count * third / 3..count * (third + 1) / 3];
        part.iter().map(|fall| fall.trough).fold(f64::MAX, f64::min)
    };
    let troughs = [lowest(0), lowest(1), lowest(2)];
    order::sort_by(&mut falls, |a, b| a.depth.total_cmp(&b.depth));
    Some((troughs, falls[count / 2].depth))
}

fn range(points: &[Point], value: &dyn Fn(&Point) -> f64) -> f64 {
    points.iter().map(value).fold(f64::MIN, f64::max) - points.iter().map(value).fold(f64::MAX, f64::min)
}

/// Snapshots that each come a little later in their tooth make a sawtooth look like a slope. Then the
/// heap's troughs stay where they are, or it has teeth of the site's size that nothing else shows.
fn is_sampled_sawtooth(points: &[Point], rise: f64, timeline: &Timeline) -> bool {
    teeth(timeline.falls(rise / 2.0)).is_some_and(|([first, _, last], tooth)| {
        let others_range = range(points, &|point| timeline.heap(point.index) - point.bytes as f64);
        rise >= tooth * 0.4 && last - first < rise / 4.0
            || rise < tooth && points[0].bytes as f64 >= tooth / 2.0 && others_range < tooth / 4.0
    })
}

/// A site that frees most of each batch: the heap's troughs rise, and nothing else accounts for it.
fn lifts_the_troughs(points: &[Point], timeline: &Timeline) -> bool {
    let later = &points[points.len() / 3..];
    let site_range = range(later, &|point| point.bytes as f64);
    let others_range = range(later, &|point| timeline.heap(point.index) - point.bytes as f64);
    if site_range <= others_range * 2.0 {
        return false;
    }
    let falls = timeline.falls(site_range / 4.0);
    let is_recent = falls.last().is_some_and(|fall| timeline.active(fall.index) >= 0.6);
    // The lowest snapshot of a tooth can be up to one step above its true trough.
    let steps = ((timeline.working_end as f64 / falls.len() as f64) - 1.0).max(1.0);
    is_recent
        && teeth(falls).is_some_and(|([first, middle, last], tooth)| {
            (middle - first).min(last - middle) >= (tooth * 0.08).max(others_range)
                && last - first > tooth / steps
                && last - middle >= (middle - first) * LEAST_PACE
                && last - first >= later[later.len() - 1].bytes as f64 * LEAST_GAIN
        })
}
