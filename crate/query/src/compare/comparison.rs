//! The costs of a pair in one metric, under one filter.

use std::rc::Rc;

use crate::{Analysis, Grouping, Paged, Row, Scope, Subject, Target};
use model::{Error, Measure, Placeholder, Result, Section, Shape, Snapshots, Symbols, order, sum};
use serde::{Deserialize, Serialize};

use super::{Change, Pair, Status, shared_metric};
use crate::figure::measured_total;
use crate::matching::stable_name;
use crate::numbers::Keyed;
use crate::ownership::Owners;
use crate::route::Router;
use crate::{exceeds_chance, sample_weight, units};

/// A change under one part in this many of the total is no news. Two runs of one binary differ by less.
const SMALLEST_CHANGE: i64 = 1000;

/// What a scope is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct Against {
    /// A section of the baseline; with no baseline, another of the same profile.
    pub section: u32,
    /// One of that section's parts; that which stands for the scope's own if absent.
    pub part: Option<u32>,
    /// This profile is "before".
    pub swapped: Option<bool>,
    /// Compares shares of each run's total.
    pub shares: Option<bool>,
}

/// Arrays of two hold the run before, then the run after.
pub struct Comparison {
    pub pair: Rc<Pair>,
    pub sides: [Analysis; 2],
    /// A heap's is its true maximum, which may be at a snapshot that names no sites.
    totals: [i64; 2],
    /// The measure of the values that [`value`](Self::value) gives.
    pub measure: Measure,
    pub by_shares: bool,
    /// The unit that both runs' costs can be given in, and the factors that lead there.
    pub absolute: (Measure, [i64; 2]),
    /// What one sample weighs in each run, or 0 if it was not sampled.
    pub sample_weights: [f64; 2],
    /// What it was made from.
    pub scope: Scope,
    against: Against,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangeRow {
    pub subject: Subject,
    pub status: Status,
    pub self_cost: Change,
    pub inclusive: Option<Change>,
    pub calls: Option<Change>,
    /// Applies to `inclusive` alone.
    pub is_approximate: bool,
    /// A filter on a call graph had to estimate `self_cost` and `calls`.
    pub is_estimated: bool,
}

impl ChangeRow {
    pub fn is_unchanged(&self) -> bool {
        [Some(self.self_cost), self.inclusive, self.calls].into_iter().flatten().all(|it| it.delta() == 0)
    }
}

impl Pair {
    pub fn sections(&self) -> [&Section; 2] {
        [0, 1].map(|side| &self.document.sections[side])
    }

    /// The baseline's part that stands for one of the open profile's.
    fn partner_of_part(&self, part: u32) -> Result<u32> {
        let parts = |side: usize| match &self.document.sections[side].shape {
            Shape::CallGraph(graph) => &graph.parts[..],
            _ => &[],
        };
        let found = parts(0).get(part as usize).and_then(|ours| {
            let mut threads =
                (0..parts(1).len()).filter(|&at| ours.thread.is_some() && parts(1)[at].thread == ours.thread);
            let only_thread = threads.next().filter(|_| threads.next().is_none());
            parts(1).iter().position(|theirs| theirs.label == ours.label).or(only_thread)
        });
        let refusal = || Error::new("Only one of the profiles has this part. Compare all parts together.");
        found.map(|index| index as u32).ok_or_else(refusal)
    }
}

impl Comparison {
    /// The pair has already chosen the sections. Heaps are compared at their fullest detailed snapshots.
    pub fn new(pair: Rc<Pair>, scope: &Scope, against: Against) -> Result<Self> {
        let metric = Some(shared_metric(pair.sections(), scope.metric.as_deref())?);
        let mut ours = Scope { section: 0, metric, snapshot: None, ..scope.clone() };
        // A row that is small in one run only would read as new or gone.
        ours.filter.minimum = 0.0;
        for rule in ours.filter.rules.iter_mut().filter(|rule| rule.target == Target::Function) {
            if pair.document.symbols.find_string(&rule.text).is_none() {
                rule.text = stable_name(&rule.text).into();
            }
        }
        let part =
            scope.part.map(|part| against.part.map_or_else(|| pair.partner_of_part(part), Ok)).transpose()?;
        let theirs = Scope { section: 1, part, ..ours.clone() };
        let mut sides = [Analysis::new(&pair.document, &theirs)?, Analysis::new(&pair.document, &ours)?];
        if against.swapped == Some(true) {
            sides.reverse();
        }
        let totals = [measured_total(&pair.document, &sides[0])?, measured_total(&pair.document, &sides[1])?];
        let absolute =
            units::common([sides[0].measure, sides[1].measure]).unwrap_or((sides[1].measure, [1, 1]));
        let by_shares = against.shares == Some(true);
        let measure = if by_shares { units::SHARE } else { absolute.0 };
        let sample_weights =
            sides.each_ref().map(|it| sample_weight(it.section(&pair.document), &it.formula));
        Ok(Self {
            pair,
            sides,
            totals,
            measure,
            by_shares,
            absolute,
            sample_weights,
            scope: scope.clone(),
            against,
        })
    }

    /// The same comparison, as findings see it.
    pub fn for_findings(&self) -> Result<Self> {
        let asked = &self.scope.filter;
        let filter = Owners::new(&self.pair.document, asked).folding(self.section(1), asked);
        Self::new(self.pair.clone(), &Scope { filter, ..self.scope.clone() }, self.against)
    }

    pub fn in_metric(&self, name: &str) -> Result<Self> {
        let scope = Scope { metric: Some(name.to_owned()), ..self.scope.clone() };
        Self::new(self.pair.clone(), &scope, self.against)
    }

    pub fn symbols(&self) -> &Symbols {
        &self.pair.document.symbols
    }

    pub fn section(&self, side: usize) -> &Section {
        self.sides[side].section(&self.pair.document)
    }

    pub fn heaps(&self) -> Result<[&Snapshots; 2]> {
        Ok([self.sides[0].scope.heap(&self.pair.document)?, self.sides[1].scope.heap(&self.pair.document)?])
    }

    /// One run's cost in the common measure.
    pub fn value(&self, side: usize, cost: i64) -> i64 {
        self.part_of(side, cost, self.totals[side])
    }

    pub fn part_of(&self, side: usize, cost: i64, whole: i64) -> i64 {
        match self.by_shares {
            true if whole == 0 => 0,
            true => (cost as f64 / whole as f64 * units::WHOLE_SHARE).round() as i64,
            false => cost.saturating_mul(self.absolute.1[side]),
        }
    }

    /// From one run's costs to the common measure.
    fn factor(&self, side: usize) -> f64 {
        let share = units::WHOLE_SHARE / self.totals[side].max(1) as f64;
        if self.by_shares { share } else { self.absolute.1[side] as f64 }
    }

    /// Whether a change is large enough to tell, and more than chance.
    pub fn is_real(&self, cost: Change) -> bool {
        let larger = self.total().before.saturating_abs().max(self.total().after.saturating_abs());
        cost.delta().saturating_abs() >= larger / SMALLEST_CHANGE
            && exceeds_chance(
                [0, 1].map(|side| (cost.of(side), self.sample_weights[side] * self.factor(side))),
            )
    }

    /// `sides` are its own, or the same at other snapshots.
    pub fn router<'a>(&'a self, sides: &'a [Analysis; 2]) -> Router<'a> {
        Router::between(&self.pair.document, [0, 1].map(|side| Some((&sides[side], self.factor(side)))))
    }

    pub fn change(&self, costs: [i64; 2]) -> Change {
        [0, 1].map(|side| self.value(side, costs[side])).into()
    }

    pub fn total(&self) -> Change {
        self.change(self.totals)
    }

    /// The totals as costs, even where shares are compared.
    pub fn absolute_total(&self) -> Change {
        [0, 1].map(|side| self.totals[side].saturating_mul(self.absolute.1[side])).into()
    }

    pub fn is_filtered(&self) -> bool {
        self.sides.iter().any(|side| !side.scope.filter.rules.is_empty() || side.scope.filter.key.is_some())
    }

    pub fn is_table(&self) -> bool {
        matches!(self.section(1).shape, Shape::Table(_))
    }

    /// A function is new if the run before names it nowhere, whatever the filter or the snapshot.
    pub fn status(&self, subject: Subject) -> Option<Status> {
        let function = subject.function(self.symbols())?;
        Some(Status::of(
            [0, 1].map(|side| self.pair.names[self.sides[side].scope.section as usize][function.index()]),
        ))
    }

    /// Largest change in self cost first. The self costs add up to each run's total.
    pub fn rows(&self, by: Grouping) -> Vec<ChangeRow> {
        let listed =
            [0, 1].map(|side| crate::rows::unsorted_rows(&self.pair.document, &self.sides[side], by));
        let has_calls = (0..2).all(|side| crate::has_calls(self.section(side)));
        let counts_calls = listed.iter().all(|rows| rows.iter().any(|row| row.calls.is_some()));
        let (mut rows, mut seen) = (Vec::new(), Vec::new());
        // The place of each row, counted from 1. Functions need no hashing, which is slow for a million.
        let (mut functions, mut others) = (Paged::new(self.symbols().functions().len()), Keyed::new());
        for (side, listed) in listed.iter().enumerate() {
            let rest = self.totals[side].saturating_sub(sum(listed.iter().map(|row| row.self_cost)));
            let rest =
                Row { self_cost: rest, ..Row::empty(Subject::Function(Placeholder::NoStack.function())) };
            for row in listed.iter().chain((rest.self_cost != 0).then_some(&rest)) {
                let place = match row.subject {
                    Subject::Function(function) => &mut functions[function.index()],
                    subject => others.entry(subject, || 0),
                };
                if *place == 0 {
                    rows.push(ChangeRow { subject: row.subject, ..ChangeRow::default() });
                    seen.push([false; 2]);
                    *place = rows.len();
                }
                seen[*place - 1][side] = true;
                let joined = &mut rows[*place - 1];
                model::add_to(joined.self_cost.side(side), self.value(side, row.self_cost));
                if let Some(inclusive) = row.inclusive.filter(|_| has_calls) {
                    *joined.inclusive.get_or_insert_default().side(side) = self.value(side, inclusive);
                }
                if let Some(calls) = row.calls.filter(|_| counts_calls) {
                    *joined.calls.get_or_insert_default().side(side) = calls;
                }
                joined.is_approximate |= row.is_approximate;
                joined.is_estimated |= row.is_estimated;
            }
        }
        // A heap's sites are those of a tree, which need not be at its maximum.
        let is_off_peak = (0..2).any(|side| self.sides[side].total != self.totals[side]);
        for (row, seen) in rows.iter_mut().zip(seen) {
            (row.is_estimated, row.is_approximate) =
                (row.is_estimated || is_off_peak, row.is_approximate || is_off_peak);
            row.status = self.status(row.subject).unwrap_or(Status::of(seen));
        }
        self.sum_small_rows(&mut rows);
        let size = |row: &ChangeRow| {
            [row.self_cost.delta(), row.inclusive.map_or(0, Change::delta), row.self_cost.after]
        };
        order::sort_by_size(&mut rows, size, |a, b| a.subject.compare(b.subject, self.symbols()));
        rows
    }

    /// Sums the rows that are below the filter's minimum in both runs.
    fn sum_small_rows(&self, rows: &mut Vec<ChangeRow>) {
        let (mut other, total) = (ChangeRow::default(), self.total());
        let is_large = |value: i64, total: i64| {
            value.unsigned_abs() as f64 >= total.unsigned_abs() as f64 * self.scope.filter.minimum / 100.0
        };
        let stays = |row: &ChangeRow| {
            let mut costs = [row.self_cost].into_iter().chain(row.inclusive);
            costs.any(|cost| is_large(cost.before, total.before) || is_large(cost.after, total.after))
        };
        for row in rows.extract_if(.., |row| row.subject == other.subject || !stays(row)) {
            other.self_cost.add(row.self_cost);
            other.is_estimated |= row.is_estimated;
        }
        rows.extend((other.self_cost != Change::default()).then_some(other));
    }
}
