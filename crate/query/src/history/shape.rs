//! Fits the four shapes to each site's bounds, up to the end of the program's work.

use model::{Snapshots, order};

use super::course::{Course, troughs};
use super::timeline::{is_pause, work_done};
use super::{Bounds, MARGIN, TOLERANCE};

/// A site is flat if it keeps its size from this share of the work on. A shorter rest may be a lull.
const LATE: f64 = 0.75;
/// Before this share of the work, the program starts up.
const EARLY: f64 = 1.0 - LATE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapShape {
    /// A ramp.
    Growth,
    /// One pulse.
    Spike,
    /// A ramp, and then flat.
    Plateau,
    /// Teeth.
    Sawtooth,
}

impl HeapShape {
    pub fn name(self) -> &'static str {
        ["growth", "spike", "plateau", "sawtooth"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Episode {
    pub shape: HeapShape,
    /// The tree that shows it best: the last of a growth or a plateau, or else the highest.
    pub at: usize,
    /// Where a plateau is reached, or the tree that a growth's callers are compared with.
    pub since: usize,
    /// Where a growth may have last risen.
    pub until: usize,
}

struct Fit<'a> {
    heap: &'a Snapshots,
    totals: &'a [f64],
    /// The least that the total is from each snapshot up to the end. It has no spikes.
    base: Vec<f64>,
    trees: &'a [usize],
    end: usize,
    courses: Vec<Course>,
    pulses: Vec<bool>,
    /// How far the total falls after the last tree, with no sign of which site that was.
    unexplained_fall: f64,
    work: Vec<f64>,
}

/// For each site's bounds. `None` where several shapes fit.
pub fn shapes(
    heap: &Snapshots,
    totals: &[f64],
    trees: &[usize],
    sites: Vec<Vec<Bounds>>,
) -> Vec<Option<Episode>> {
    let (end, base) = (heap.end(), totals.to_vec());
    let courses = sites.into_iter().map(|bounds| Course::new(bounds, totals, trees, end)).collect();
    let mut fit = Fit {
        heap,
        totals,
        base,
        trees,
        end,
        courses,
        pulses: Vec::new(),
        unexplained_fall: 0.0,
        work: Vec::new(),
    };
    fit.explain_last_fall();
    fit.pulses = fit.courses.iter().map(|course| course.is_pulse(end)).collect();
    for course in fit.courses.iter().filter(|course| course.shrinks || course.is_pulse(end)) {
        trees.iter().for_each(|&tree| fit.base[tree] -= if tree <= end { course.least[tree] } else { 0.0 });
    }
    (0..end).rev().for_each(|index| fit.base[index] = fit.base[index].min(fit.base[index + 1]));
    fit.work = fit.work_done();
    fit.pulses = (0..fit.pulses.len()).map(|site| fit.pulses[site] || fit.is_last_phase(site)).collect();
    fit.work = fit.work_done();
    (0..fit.pulses.len()).map(|site| fit.shape(site)).collect()
}

impl Fit<'_> {
    #[inline(never)]
    fn shape(&self, site: usize) -> Option<Episode> {
        let course = &self.courses[site];
        let (at, top) = Some(course.top).filter(|top| top.1 > 0.0)?;
        let at_top = |shape| Episode { shape, at, since: at, until: at };
        if self.pulses[site] {
            let is_freed = !course.troughs.is_empty() || course.most.last() <= Some(&(top / MARGIN));
            return (is_freed && self.is_one_pulse(site)).then_some(at_top(HeapShape::Spike));
        }
        let has_teeth = course.troughs.len() > 1 || course.shrinks && self.may_swing(site, top);
        let plateau = || self.plateau(site).filter(|_| course.troughs.is_empty());
        self.growth(site).or(has_teeth.then_some(at_top(HeapShape::Sawtooth))).or_else(plateau)
    }

    fn is_one_pulse(&self, site: usize) -> bool {
        let course = &self.courses[site];
        self.pulses[site]
            && course.dips <= course.troughs.len()
            && !self.may_swing(site, course.top.1 / MARGIN)
    }

    fn working_trees(&self) -> &[usize] {
        &self.trees[..self.trees.partition_point(|&tree| tree <= self.end)]
    }

    /// The first snapshot at which this share of the work is done.
    fn when(&self, share: f64) -> usize {
        self.work.partition_point(|&done| done < share).min(self.end)
    }

    /// The peak of a spike is often the last tree. If the total then falls by the size of just one site, that site fell.
    #[inline(never)]
    fn explain_last_fall(&mut self) {
        let Some(&tree) = self.working_trees().last() else { return };
        let low =
            (tree..=self.end).min_by(|&a, &b| self.totals[a].total_cmp(&self.totals[b])).unwrap_or(tree);
        let fall = self.totals[tree] - self.totals[low];
        let earlier = &self.trees[..self.trees.partition_point(|&it| it < tree)];
        let mut fitting = self.courses.iter_mut().filter(|it| {
            let is_behind = |&before: &usize| {
                it.most[before] * self.heap.elapsed(tree) * MARGIN * MARGIN
                    < it.least[tree] * self.heap.elapsed(before)
            };
            // Other sites go on growing meanwhile, so the fall may be smaller than the site.
            let fits = (1.0 - TOLERANCE..1.0 / LATE).contains(&(it.least[tree] / fall));
            fits && (earlier.is_empty() || it.shrinks || earlier.iter().any(is_behind))
        });
        match (fitting.next(), fitting.next()) {
            (Some(course), None) if course.troughs.last().is_none_or(|&last| last < tree) => {
                course.troughs.push(low);
                course.least[low..].fill(0.0);
            }
            (Some(_), None) => {}
            _ => self.unexplained_fall = fall,
        }
    }

    /// How much the sites that last have changed from one tree to another.
    fn moved_beside(&self, site: usize, [from, to]: [usize; 2]) -> f64 {
        let others =
            (0..self.pulses.len()).filter(|&it| it != site && !self.pulses[it]).map(|it| &self.courses[it]);
        others.map(|it| (it.least[to] - it.most[from]).max(it.least[from] - it.most[to]).max(0.0)).sum()
    }

    /// While a pulse is built or freed, and moves more than all other sites together, the rest of the program waits.
    fn work_done(&self) -> Vec<f64> {
        let (mut idle, marks) = (vec![false; self.end], [&[0], self.working_trees(), &[self.end]].concat());
        for (site, course) in self.courses.iter().enumerate().filter(|&(site, _)| self.is_one_pulse(site)) {
            for pair in marks.windows(2).map(|pair| [pair[0], pair[1]]) {
                let moved = course.least[pair[1]] - course.least[pair[0]];
                // The total's largest steps that way are the pulse's.
                let step = |at: usize| (self.totals[at + 1] - self.totals[at]) * moved.signum();
                let mut steps = Vec::from_iter((pair[0]..pair[1]).filter(|&at| step(at) > 0.0));
                order::sort_by(&mut steps, |&a, &b| step(b).total_cmp(&step(a)));
                // Where no other site moves, it also makes up for the steps the other way: buffers that it replaced.
                let (beside, all) = (self.moved_beside(site, pair), steps.iter().map(|&at| step(at)).sum());
                let own = if beside == 0.0 && course.least[pair[0]] > 0.0 && moved > 0.0 { all } else { 0.0 };
                let mut left = if moved.abs() > beside { moved.abs().max(own) } else { 0.0 };
                for at in steps {
                    idle[at] |= left > step(at) / MARGIN;
                    left -= step(at);
                }
            }
        }
        work_done(self.heap, &idle)
    }

    /// A report that the program builds last, while all else stands still, and frees as it exits, is a pulse too.
    /// A container that grows for half of the run is not.
    #[inline(never)]
    fn is_last_phase(&self, site: usize) -> bool {
        let (course, trees) = (&self.courses[site], self.working_trees());
        let top = course.top.1;
        let Some(born) = trees.iter().rposition(|&tree| course.most[tree] <= top * TOLERANCE) else {
            return false;
        };
        let (&[born, first, ..], Some(&last)) = (&trees[born..], trees.last()) else { return false };
        let born =
            (born..first).rfind(|&index| self.if_rising(course, index)[1] <= top * TOLERANCE).unwrap_or(born);
        let full =
            trees.iter().find(|&&tree| course.least[tree] >= top * (1.0 - TOLERANCE)).unwrap_or(&self.end);
        let duration = (born..*full)
            .filter(|&at| !is_pause(self.heap, at))
            .map(|at| self.heap.elapsed(at + 1) - self.heap.elapsed(at));
        course.troughs.is_empty()
            && self.totals[self.end] - self.totals[self.totals.len() - 1] >= top / MARGIN
            && (self.work[born] > EARLY / MARGIN && self.work[*full] > LATE)
            && duration.sum::<f64>() < 1.0 / MARGIN
            && self.moved_beside(site, [first, last]) * MARGIN * MARGIN < top
    }

    /// Whether teeth of this height fit too: the total has them, and no other site is proven to.
    fn may_swing(&self, site: usize, height: f64) -> bool {
        let (depth, totals) = (height / MARGIN, &self.totals[..=self.end]);
        let others =
            (0..self.pulses.len()).filter(|&it| it != site && self.courses[it].top.1 >= depth / MARGIN);
        let (pulses, lasting): (Vec<_>, Vec<_>) =
            others.partition(|&it| self.pulses[it] && self.courses[it].dips < 2);
        lasting.iter().all(|&it| self.courses[it].dips == 0)
            && troughs(totals, totals, depth).len() >= 2 + pulses.len()
    }

    /// The least and the most that a site which never shrinks can hold at a snapshot. It gains no more than the base.
    fn if_rising(&self, course: &Course, index: usize) -> [f64; 2] {
        let (before, after) = self.trees.split_at(self.trees.partition_point(|&tree| tree <= index));
        let gain = |from: usize, to: usize| self.base[to.min(self.end)] - self.base[from];
        let by_later =
            after.first().map(|&tree| course.least[tree].min(course.floor[tree]) - gain(index, tree));
        let by_earlier =
            before.last().map_or(self.base[index], |&tree| course.most[tree] + gain(tree, index));
        [course.kept[index].max(by_later.unwrap_or(0.0)), by_earlier.min(course.floor[index.min(self.end)])]
    }

    #[inline(never)]
    fn growth(&self, site: usize) -> Option<Episode> {
        let course = &self.courses[site];
        // A tree of the teardown may still show more than any before it.
        let shown = self.trees.iter().filter(|&&tree| tree > self.end && course.least[tree] >= course.top.1);
        let at = *shown.chain(self.working_trees().last()).next()?;
        // A container that doubles holds its old buffer too for a moment, so only what stays counts.
        let (level, done) = (course.least[at].min(course.floor[at]), self.work[at.min(self.end)]);
        let start = self.if_rising(course, self.when(done * EARLY))[1];
        let (gain, late) = (level - start, self.when(LATE));
        // From some late moment on, it has gained at least half as fast as before.
        let keeps_pace = |from: usize| {
            let part = (done - self.work[from]) / (done * LATE) / MARGIN;
            level - self.if_rising(course, from)[1] > gain * part.max(TOLERANCE)
        };
        let mut moments =
            self.working_trees().iter().copied().chain([late]).filter(|it| (late..at).contains(it));
        // One step, a long rest and a late rise are two phases.
        let first = self.working_trees().iter().find(|&&tree| course.least[tree] > 0.0);
        let first = first
            .filter(|&&tree| self.work[tree] < done * (LATE - TOLERANCE * MARGIN))
            .map_or(0.0, |&tree| course.least[tree]);
        let rises = self.if_rising(course, self.when(done * LATE))[0] > start.max(first) + gain * TOLERANCE
            && (moments.any(keeps_pace) || self.goes_on(course, at, gain));
        // A program that is done allocating early, and only computes from then on, has loaded its data.
        let is_steady = self.heap.elapsed(self.end) > EARLY
            && course.troughs.is_empty()
            && gain > level * TOLERANCE
            && (rises && !course.shrinks || self.doubles(course))
            && !self.may_swing(site, gain);
        let since =
            self.trees[self.trees.partition_point(|&tree| tree < self.when(done * EARLY)).saturating_sub(1)];
        let top = self.if_rising(course, self.end)[1];
        let until = self
            .trees
            .iter()
            .find(|&&tree| course.least[tree] >= top * (1.0 - TOLERANCE))
            .map_or(self.end, |&it| it.min(self.end));
        (is_steady && (at > self.end || self.unexplained_fall < level / MARGIN)
            || self.has_rising_troughs(course))
        .then_some(Episode { shape: HeapShape::Growth, at, since, until })
    }

    /// It has kept its pace up to its last tree, and late in the work the base rises as fast as all sites did then, so
    /// none has stopped.
    fn goes_on(&self, course: &Course, last: usize, gain: f64) -> bool {
        let (done, late) = (self.work[last.min(self.end)], self.when(LATE));
        let Some(&first) = self.working_trees().iter().rfind(|&&tree| self.work[tree] <= done - TOLERANCE)
        else {
            return false;
        };
        let pace = |it: &Course| (it.least[last] - it.least[first]).max(0.0) / (done - self.work[first]);
        let lasting =
            self.courses.iter().zip(&self.pulses).filter(|(it, is_pulse)| !**is_pulse && !it.shrinks);
        let (own, all): (f64, f64) = (pace(course), lasting.map(|(it, _)| pace(it)).sum());
        let all = all.max((self.base[last.min(self.end)] - self.base[first]) / (done - self.work[first]));
        // The base ends within a tooth, if there are any.
        let steps = |from: usize| {
            let steps = (from..self.end)
                .map(|at| (self.totals[at + 1] - self.totals[at], self.work[at + 1] - self.work[at]));
            steps.filter(|step| step.1 > f64::EPSILON.sqrt())
        };
        let tooth = steps(self.when(EARLY)).map(|step| -step.0).fold(0.0, f64::max);
        // A step at the edge of a pulse is part work and part not, so the usual step must keep the pace too.
        let mut paces: Vec<_> = steps(late).map(|(rise, work)| rise / work).collect();
        order::sort_by(&mut paces, f64::total_cmp);
        let usual = paces.get(paces.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
        let late_pace = usual.min((self.base[self.end] - tooth - self.base[late]) / (1.0 - self.work[late]));
        own * done * MARGIN > gain
            && own > all * TOLERANCE * MARGIN
            && course.least[last] > course.most[first]
            && late_pace > all - own / MARGIN
    }

    /// A container that doubles rests twice as long after each step, so its last rest is no plateau.
    fn doubles(&self, course: &Course) -> bool {
        let (trees, size) = (self.working_trees(), |tree: usize| course.least[tree].min(course.floor[tree]));
        let is_at = |tree: usize, level: f64| (size(tree) - level).abs() <= level * TOLERANCE;
        let level = trees.last().map_or(0.0, |&last| size(last));
        let rest = |level| {
            Vec::from_iter(trees.iter().filter(|&&tree| is_at(tree, level)).map(|&tree| self.work[tree]))
        };
        let was_smaller = trees.iter().any(|&tree| size(tree) > 0.0 && size(tree) < level / MARGIN * LATE);
        let is_late = rest(level).first().is_some_and(|&done| done >= 1.0 / MARGIN - TOLERANCE);
        was_smaller
            && is_late
            && matches!(rest(level / MARGIN)[..], [first, .., last] if last - first > TOLERANCE)
    }

    /// A site that frees most of each batch grows if it keeps more in each third of the work. The lowest snapshot of a
    /// tooth can be one step above its trough.
    fn has_rising_troughs(&self, course: &Course) -> bool {
        let thirds = [0.0, 1.0, 2.0, 3.0].map(|third| self.when(third / 3.0));
        let lowest = |sizes: &[f64], third: usize| {
            sizes[thirds[third]..=thirds[third + 1]].iter().copied().fold(f64::MAX, f64::min)
        };
        let rise = |from: usize, to: usize| lowest(&course.least, to) - lowest(&course.most, from);
        let step = (thirds[1]..self.end).map(|at| course.most[at + 1] - course.least[at]).fold(0.0, f64::max);
        course.dips > 2
            && rise(0, 1).min(rise(1, 2)) > course.top.1 * TOLERANCE
            && rise(0, 2) > step
            && self.trees.len() == self.totals.len()
    }

    /// It is proven to keep one size for a quarter of the work, until late in the run.
    #[inline(never)]
    fn plateau(&self, site: usize) -> Option<Episode> {
        let (course, trees) = (&self.courses[site], self.working_trees());
        let (level, &last) = (course.top.1, trees.last()?);
        let (low, high) = (level * (1.0 - TOLERANCE * MARGIN), level * (1.0 + TOLERANCE * MARGIN));
        let at = *trees.iter().rfind(|&&tree| course.least[tree] >= low)?;
        let since = (0..=at).find(|&index| self.if_rising(course, index)[0] >= low)?;
        let until = (since..=self.end).rfind(|&index| self.if_rising(course, index)[1] <= high)?;
        let is_held =
            course.least[last] >= level * LATE && course.dips < 2 && self.unexplained_fall < level / MARGIN;
        // One tree is enough only if the total stays as it is from there on.
        let is_seen_twice = trees
            .iter()
            .any(|&tree| self.work[at] - self.work[tree] > TOLERANCE * MARGIN && course.most[tree] >= low)
            || self.totals[at..=self.end]
                .iter()
                .all(|total| (total - self.totals[at]).abs() < level * TOLERANCE);
        (is_held
            && is_seen_twice
            && self.work[until] >= LATE
            && self.work[until] - self.work[since] >= EARLY
            && !self.may_swing(site, low))
        .then_some(Episode { shape: HeapShape::Plateau, at, since, until })
    }
}
