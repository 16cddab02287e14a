//! From a cost up to the few frames of the user's that explain it.
//!
//! `parse_line` has 35% of a run by itself. Nearly all its calls come from `parse_file`, whose calls come from `load`,
//! whose calls come from `clean`. `clean` runs once and calls `load` 200 times, so its line is the one to read:
//!
//! ```text
//! 35%              parse.c:28   parse_line   the cost
//! 81%  40k calls   parse.c:47   parse_file   a caller, where the count multiplies
//! 92%  200 calls   load.c:31    load         a caller
//! 97%  200 calls   clean.c:300  clean        a caller, where the count multiplies
//! ```
//!
//! A [`Router`] finds every step, from calls or from stacks. [`Route::shortened`] keeps those that are worth reading.
//! One run is the change from an empty one, so the same code serves a profile, a pair and two runs of a series.

mod calls;
mod lines;
mod places;
mod stacks;

use std::cell::OnceCell;

use model::{Document, Frame, FunctionId};

pub use self::calls::Calls;
pub use self::lines::SpentAt;
use crate::compare::Change;
use crate::ownership::Owners;
use crate::{Analysis, Costs};

/// A caller dominates from this percentage. Of two that have 55% and 45%, both are worth reading.
const DOMINANT: u8 = 66;
/// This percentage of a cost counts as all of it, since start-up and rounding take a little.
const ALL: u8 = 99;
/// Where no caller dominates, so many are listed.
const MOST_BRANCHES: usize = 3;
/// So many calls for each run of the caller are taken for a loop.
const LOOP: i64 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// The function that has the cost.
    #[default]
    Cost,
    /// Most of the cost comes through it.
    Caller,
    /// One of several callers, none of which dominates.
    Branch,
    /// Another function whose cost has the same cause.
    Companion,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub function: FunctionId,
    pub role: Role,
    /// For a caller in a graph, what its calls cost. In stacks, the part of the route's cost that is under it.
    pub cost: Change,
    /// What it calls, where calls are counted, and how often.
    pub calls: Option<(FunctionId, Change)>,
    /// How often it was called itself.
    pub runs: Option<Change>,
    /// Largest first, as the costlier run numbers them.
    pub lines: Vec<SpentAt>,
    /// The cost on the lines that were left out for shortness.
    pub unnamed: i64,
    /// All of the route's cost is known to come through it.
    pub has_all: bool,
    pub is_estimated: bool,
    /// Other functions make the call from the same line, which was inlined into each.
    pub is_shared: bool,
    /// It is the user's code at this place in a library's function.
    pub inlined_at: Option<Frame>,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The cost, and then outwards. Companions are apart.
    pub steps: Vec<Step>,
    pub companions: Vec<Step>,
    /// The costlier run: 0 is before, and 1 after.
    pub side: usize,
    /// A caller that must be told: where stacks meet, or where a change has its cause.
    pub key: Option<FunctionId>,
}

impl Step {
    pub fn is_loop(&self, side: usize) -> bool {
        let runs = self.runs.map(|runs| runs.of(side).max(1).saturating_mul(LOOP));
        self.role == Role::Caller && self.calls.zip(runs).is_some_and(|(it, least)| it.1.of(side) >= least)
    }
}

pub struct Router<'a> {
    document: &'a Document,
    /// Each with the factor that leads to a common unit.
    runs: [Option<(&'a Analysis, f64)>; 2],
    calls: OnceCell<[Calls; 2]>,
}

impl<'a> Router<'a> {
    pub fn new(document: &'a Document, analysis: &'a Analysis) -> Self {
        Self::between(document, [None, Some((analysis, 1.0))])
    }

    pub fn between(document: &'a Document, runs: [Option<(&'a Analysis, f64)>; 2]) -> Self {
        Self { document, runs, calls: OnceCell::new() }
    }

    /// From a function's self cost, or from its change.
    pub fn route(&self, function: FunctionId) -> Route {
        // Only whole stacks tell which callers a cost had, but only counts tell where a loop is.
        let trees = self.runs.map(|run| match run? {
            (Analysis { costs: Costs::Stacks(tree), .. }, factor) if tree.calls.is_empty() => {
                Some((tree, factor))
            }
            _ => None,
        });
        match (self.runs[1], (0..2).all(|side| trees[side].is_some() == self.runs[side].is_some())) {
            (Some((analysis, _)), true) => {
                let owners = Owners::new(self.document, &analysis.scope.filter);
                stacks::route(trees, function, &owners, &self.document.symbols)
            }
            _ => Calls::route(self.calls().each_ref(), function, &self.document.symbols),
        }
    }

    /// From each function that has at least this cost with what it calls, and spreads it over many. Largest first.
    pub fn spread(&self, least: i64) -> Vec<Route> {
        Calls::spread(self.calls().each_ref(), least, &self.document.symbols)
    }

    fn calls(&self) -> &[Calls; 2] {
        self.calls.get_or_init(|| {
            let analyses: Vec<_> = self.runs.iter().flatten().map(|run| run.0).collect();
            let of_run = |(analysis, factor)| Calls::new(self.document, analysis, &analyses, factor);
            self.runs.map(|run| run.map(of_run).unwrap_or_default())
        })
    }
}

fn scaled(cost: i64, factor: f64) -> i64 {
    if factor == 1.0 { cost } else { (cost as f64 * factor).round() as i64 }
}

/// How much more the costlier run has.
fn gain(cost: Change, side: usize) -> i64 {
    cost.of(side).saturating_sub(cost.of(1 - side))
}
