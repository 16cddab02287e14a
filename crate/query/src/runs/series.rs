//! The totals of many runs, and the costs of their functions lined up.

use std::rc::Rc;

use model::{Code, Document, Error, FunctionId, Metric, Result, Section, Symbols, add_each, order};

use super::Digest;
use super::summary::{Summary, summary};
use crate::matching::Matcher;
use crate::route::{Calls, Route};
use crate::{Scope, Subject, printable};

#[derive(Clone)]
pub struct Run {
    pub name: String,
    /// Its place in the order that the runs were given in.
    pub index: u32,
    /// Or why it is left out.
    pub total: std::result::Result<i64, String>,
    pub digest: Rc<Digest>,
}

/// Takes runs one at a time, and keeps a summary of each.
#[derive(Default)]
pub struct SeriesBuilder {
    runs: Vec<Run>,
    /// That of the first run that could be read.
    metric: Option<Metric>,
    /// The names of the metrics that are 0 in every run so far.
    idle_metrics: Option<Vec<String>>,
    is_heap: bool,
    matcher: Matcher,
    /// Those of the runs that could be read, each with its run's index.
    summaries: Vec<(u32, Summary)>,
}

#[derive(Clone)]
pub struct Series {
    pub metric: Metric,
    pub is_heap: bool,
    /// Folding libraries had to split some costs.
    pub is_estimated: bool,
    pub runs: Vec<Run>,
    /// Those that the runs' functions are matched onto.
    pub symbols: Rc<Symbols>,
    pub rows: Vec<SeriesRow>,
}

#[derive(Clone)]
pub struct SeriesRow {
    pub function: FunctionId,
    /// The places of the runs that have it, in order, each with its cost without and with that of its libraries.
    /// Most functions of a long series are in few of its runs.
    costs: Vec<(u32, [i64; 2])>,
}

impl SeriesBuilder {
    pub fn skip(&mut self, name: &str, problem: &str) {
        self.push(name, Err(printable(problem).into_owned()));
    }

    /// Says whether the run could be used.
    pub fn add(&mut self, name: &str, document: &Document, scope: &Scope) -> bool {
        let total = self.add_costs(document, scope).map_err(|error| error.message);
        let is_used = total.is_ok();
        self.push(name, total);
        is_used
    }

    fn push(&mut self, name: &str, total: std::result::Result<i64, String>) {
        let (name, index) = (printable(name).into_owned(), self.runs.len() as u32);
        self.runs.push(Run { name, index, total, digest: Rc::default() });
    }

    fn add_costs(&mut self, document: &Document, scope: &Scope) -> Result<i64> {
        if scope.metric.is_none() {
            self.follow_default(scope.section(document)?);
        }
        let name = self.metric.as_ref().map(|metric| metric.name.clone()).or(scope.metric.clone());
        let scope = Scope { metric: name, ..scope.clone() };
        let metric = scope.formula(scope.section(document)?)?.metric;
        if self.metric.as_ref().is_some_and(|first| first.measure != metric.measure) {
            return Err(Error::new("Its unit differs from that of the runs before it."));
        }
        let found = summary(document, &scope)?;
        let total = found.total;
        self.matcher.add(document, &scope)?;
        self.metric.get_or_insert(metric);
        self.is_heap |= scope.heap(document).is_ok();
        self.summaries.push((self.runs.len() as u32, found));
        Ok(total)
    }

    /// A leak report opens on the worst kind that it has. As in a comparison, a kind that no earlier run had goes first.
    fn follow_default(&mut self, section: &Section) {
        let default = &section.metrics[section.default_metric];
        if default.total != 0 && self.idle_metrics.iter().flatten().any(|name| *name == default.name) {
            self.metric = Some(default.clone());
            for (run, summary) in &mut self.summaries {
                (self.runs[*run as usize].total, *summary) = (Ok(0), Summary::default());
            }
        }
        let idle =
            section.metrics.iter().filter(|metric| metric.total == 0).map(|metric| metric.name.clone());
        self.idle_metrics =
            Some(idle.filter(|name| self.idle_metrics.as_ref().is_none_or(|it| it.contains(name))).collect());
    }

    pub fn finish(self) -> Result<Series> {
        let Self { mut runs, metric, is_heap, matcher, summaries, .. } = self;
        let Some(metric) = metric else {
            let first =
                runs.iter().find_map(|run| Some(format!(" {}: {}", run.name, run.total.as_ref().err()?)));
            return Err(Error::new(format!("None of the runs could be read.{}", first.unwrap_or_default()))
                .coded(Code::Unreadable));
        };
        let (symbols, mappings) = matcher.finish();
        let row = |index| SeriesRow { function: FunctionId(index as u32), costs: Vec::new() };
        let mut rows: Vec<_> = (0..symbols.functions().len()).map(row).collect();
        let is_estimated = summaries.iter().any(|it| it.1.is_estimated);
        for ((run, summary), mapping) in summaries.into_iter().zip(mappings) {
            runs[run as usize].digest = summary.digest.renamed(&mapping);
            for (own, costs) in summary.costs {
                let known = &mut rows[mapping.function(own).index()].costs;
                match known.last_mut().filter(|last| last.0 == run) {
                    Some((_, sums)) => add_each(sums, &costs),
                    None => known.push((run, costs)),
                }
            }
        }
        rows.retain(|row| !row.costs.is_empty());
        Ok(Series { metric, is_heap, is_estimated, runs, symbols: Rc::new(symbols), rows })
    }
}

impl Series {
    /// `order` lists runs by their index. Those that it lacks follow.
    #[must_use]
    pub fn reordered(&self, order: &[u32]) -> Self {
        let (mut places, mut series) =
            (vec![None; self.runs.len()], Self { runs: Vec::new(), ..self.clone() });
        for index in order.iter().map(|&index| index as usize).chain(0..self.runs.len()) {
            if let Some(place @ None) = places.get_mut(index) {
                *place = Some(series.runs.len() as u32);
                series.runs.push(self.runs[index].clone());
            }
        }
        for row in &mut series.rows {
            row.costs.iter_mut().for_each(|(run, _)| *run = places[*run as usize].unwrap_or(0));
            order::sort_by(&mut row.costs, |a, b| a.0.cmp(&b.0));
        }
        series
    }

    /// From the change in a function's self cost between two places, with libraries folded.
    pub fn route(&self, function: FunctionId, runs: [usize; 2]) -> Route {
        Calls::route(runs.map(|run| &self.runs[run].digest.calls), function, &self.symbols)
    }

    /// The place and the total of each run that could be read.
    pub fn totals(&self) -> Vec<(usize, i64)> {
        self.runs.iter().enumerate().filter_map(|(at, run)| Some((at, *run.total.as_ref().ok()?))).collect()
    }

    /// The nearest run before this one that could be read, if this one could.
    pub fn before(&self, run: usize) -> Option<usize> {
        self.runs.get(run)?.total.as_ref().ok()?;
        self.runs[..run].iter().rposition(|it| it.total.is_ok())
    }

    /// For each run, the part of its total that is in none of these rows.
    pub fn rest(&self, rows: &[&SeriesRow], folds_libraries: bool) -> Vec<i64> {
        let mut rest: Vec<_> = self.runs.iter().map(|run| *run.total.as_ref().unwrap_or(&0)).collect();
        for (run, cost) in rows.iter().flat_map(|row| row.costs(folds_libraries)) {
            rest[run] = rest[run].saturating_sub(cost);
        }
        rest
    }

    /// The rows that have a cost, by their largest in any run.
    pub fn ranked(&self, folds_libraries: bool) -> Vec<&SeriesRow> {
        let largest =
            |row: &SeriesRow| row.costs(folds_libraries).map(|it| it.1.unsigned_abs()).max().unwrap_or(0);
        let mut rows: Vec<_> =
            self.rows.iter().map(|row| (largest(row), row)).filter(|it| it.0 > 0).collect();
        order::sort_by(&mut rows, |a, b| {
            b.0.cmp(&a.0).then_with(|| a.1.subject().compare(b.1.subject(), &self.symbols))
        });
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

impl SeriesRow {
    pub fn subject(&self) -> Subject {
        Subject::Function(self.function)
    }

    /// The place of each run that has it, and its self cost there.
    pub fn costs(&self, folds_libraries: bool) -> impl Iterator<Item = (usize, i64)> {
        self.costs.iter().map(move |&(run, costs)| (run as usize, costs[usize::from(folds_libraries)]))
    }

    pub fn cost_in(&self, run: usize, folds_libraries: bool) -> i64 {
        let found = self.costs.binary_search_by_key(&(run as u32), |it| it.0);
        found.map_or(0, |at| self.costs[at].1[usize::from(folds_libraries)])
    }
}
