//! Which superlinear functions have one cause, and when that would come to dominate.

use model::{FunctionId, order, sum};

use super::fit::root;
use super::{Fit, Part, ScaledRow, Scaling, Steep};
use crate::route::{Calls, Role, Route};

/// No extrapolation goes beyond this many times the largest size.
pub const FARTHEST: f64 = 1e6;
/// So many functions get a route, and so many are named beside the first of a cause.
const MOST_ROUTES: usize = 64;
const MOST_COMPANIONS: usize = 3;

pub struct Cause {
    /// The place of the row that would dominate first.
    pub row: usize,
    pub steep: Steep,
    pub route: Route,
    /// What its functions cost in the largest run.
    pub cost: i64,
    /// At this many times the largest size it would take half of the run. Another cause may stay ahead of it.
    pub half: Option<f64>,
    /// At this many times, it would cost as much as all that is not superlinear.
    pub overtakes: Option<f64>,
    fits: Vec<Fit>,
    /// The functions that hold the loop: the first on the route whose own calls are not superlinear, or its branches.
    origins: Vec<FunctionId>,
}

/// The multiple of the largest size at which one cost reaches another. Below 1 if it has, so that it still ranks.
fn crossing(cost: &dyn Fn(f64) -> f64, rest: &dyn Fn(f64) -> f64) -> f64 {
    if cost(1.0) >= rest(1.0) {
        return rest(1.0) / cost(1.0).max(1.0);
    }
    root(0.0, FARTHEST.ln() + 1.0, &|power| cost(power.exp()) - rest(power.exp())).exp()
}

fn all_at(fits: &[Fit], times: f64) -> f64 {
    fits.iter().map(|fit| fit.at(times)).sum()
}

impl Scaling {
    /// The calls to a function include its callees, which have their own rows.
    fn steep_fits(&self) -> Vec<Fit> {
        let steep = self.rows.iter().filter_map(|row| row.steep.as_ref());
        steep.filter(|it| !matches!(it.part, Part::Calls(_))).map(|it| it.fit).collect()
    }

    /// All that is not superlinear, carried on in a straight line from the two largest runs.
    fn rest(&self) -> impl Fn(f64) -> f64 + use<> {
        let (fits, last, before) = (self.steep_fits(), self.largest(), self.runs[self.runs.len() - 2]);
        let times = before.size / last.size;
        let [was, is] = [(before, times), (last, 1.0)]
            .map(|(run, times)| (run.total as f64 - all_at(&fits, times)).max(0.0));
        let slope = ((is - was) / (1.0 - times)).clamp(0.0, is);
        move |times| is + slope * (times - 1.0)
    }

    pub(super) fn extrapolate(&mut self) {
        let rest = self.rest();
        for steep in self.rows.iter_mut().filter_map(|row| row.steep.as_mut()) {
            steep.overtakes = crossing(&|times| steep.fit.at(times), &rest);
        }
    }

    /// What the largest run would be if all costs were linear. A route follows what it has more than that.
    fn linear(&self) -> Calls {
        let (runs, size): (Vec<_>, _) = (self.runs.iter().zip(self.digests()).collect(), self.largest().size);
        match runs[..] {
            [.., (small, first), (middle, second), _] => {
                let beyond = (size - middle.size) / (middle.size - small.size);
                Calls::weighted(&[(&second.calls, 1.0 + beyond), (&first.calls, -beyond)])
            }
            _ => Calls::weighted(&[(&runs[0].1.calls, size / runs[0].0.size)]),
        }
    }

    fn route(&self, row: &ScaledRow, linear: &Calls) -> Route {
        let (digest, symbols) = (&self.series.runs[self.largest().place].digest, &self.series.symbols);
        let from =
            |before| Calls::route([before, digest.calls_at_largest(row.function)], row.function, symbols);
        let beyond = (!self.series.is_heap).then(|| from(linear)).filter(|it| it.steps[0].cost.delta() > 0);
        let none = Calls::default();
        let mut route = beyond.unwrap_or_else(|| from(&none));
        if let Some(Part::Lines(lines)) = row.steep.as_ref().map(|it| &it.part) {
            (route.steps[0].cost.after, route.steps[0].lines) =
                (sum(lines.iter().map(|at| at.cost)), lines.clone());
        }
        route
    }

    /// Those that would dominate first come first.
    pub(super) fn causes(&self) -> Vec<Cause> {
        let (linear, symbols, mut causes) = (self.linear(), &self.series.symbols, Vec::<Cause>::new());
        let steep = self.rows.iter().map_while(|row| Some((row, row.steep.as_ref()?)));
        for (index, (row, steep)) in steep.take(MOST_ROUTES).enumerate() {
            let (mut route, by_calls) = (self.route(row, &linear), matches!(steep.part, Part::Calls(_)));
            let multiplies = |function: FunctionId| {
                let count = self.fit_calls(function);
                by_calls && function == row.function || count.is_some_and(|fit| fit.is_superlinear)
            };
            let chain = route.steps.iter().filter(|step| step.role != Role::Branch);
            let origin = chain.map(|step| step.function).find(|&function| !multiplies(function));
            let branches =
                route.steps.iter().filter(|step| step.role != Role::Caller).map(|step| step.function);
            let origins = origin.map_or_else(|| branches.collect(), |origin| vec![origin]);
            route.key = origin.filter(|&origin| origin != row.function);
            let joins = |cause: &mut Cause| {
                let is_sibling = origins.iter().any(|origin| cause.origins.contains(origin));
                is_sibling.then(|| cause.route.absorb(&route)).is_some()
                    || cause.route.absorbs_neighbour(&route, symbols)
                    || cause.route.absorbs_twin(&route, symbols)
            };
            match causes.iter_mut().find_map(|cause| joins(cause).then_some(cause)) {
                Some(cause) if by_calls => drop(cause.route.companions.pop()),
                Some(cause) => cause.fits.push(steep.fit),
                None => causes.push(Cause {
                    row: index,
                    steep: steep.clone(),
                    route,
                    cost: 0,
                    half: None,
                    overtakes: None,
                    fits: vec![steep.fit],
                    origins,
                }),
            }
        }
        let (rest, all) = (self.rest(), self.steep_fits());
        for cause in &mut causes {
            let own = |times: f64| all_at(&cause.fits, times);
            let others = |times: f64| rest(times) + (all_at(&all, times) - own(times)).max(0.0);
            let [half, overtakes] =
                [crossing(&own, &others), crossing(&own, &rest)].map(|it| (it < FARTHEST).then_some(it));
            (cause.half, cause.overtakes, cause.cost) =
                (half, overtakes, sum(cause.fits.iter().map(|fit| fit.cost)));
            cause.route.companions.truncate(MOST_COMPANIONS);
        }
        order::sort_by(&mut causes, |a, b| {
            a.overtakes.unwrap_or(FARTHEST).total_cmp(&b.overtakes.unwrap_or(FARTHEST))
        });
        causes
    }
}
