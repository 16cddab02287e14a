//! Gathers the summaries of runs, and lines their functions up.

use model::{Document, Error, Metric, Result, Shape, StringId, Symbols, add_to, order};

use super::Place;
use super::summary::summary;
use crate::compare::{UNRESOLVED, stable_module, stable_name};
use crate::numbers::Keyed;
use crate::{FunctionKey, Scope, base_name, printable};

#[derive(Clone, Debug)]
pub struct Run {
    pub name: String,
    /// Its place in the order that the runs were given in.
    pub index: u32,
    /// Set for a run within a document.
    pub place: Option<Place>,
    /// Or why it is left out.
    pub total: std::result::Result<i64, String>,
}

/// A stable name, and the last parts of a module and a file.
type Identity = [StringId; 3];

#[derive(Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// That of the first run that could be read.
    metric: Option<Metric>,
    is_heap: bool,
    is_estimated: bool,
    strings: Symbols,
    /// For each function: its key in the latest run, and its costs in each run that has it.
    functions: Keyed<Identity, (FunctionKey, Vec<RunCosts>)>,
}

/// A run, and a function's costs in it without and with those of its libraries.
type RunCosts = (u32, [i64; 2]);

pub struct Trend {
    pub metric: Metric,
    pub is_heap: bool,
    /// Folding libraries had to split some costs.
    pub is_estimated: bool,
    pub runs: Vec<Run>,
    pub rows: Vec<TrendRow>,
}

pub struct TrendRow {
    /// As the last run that has it names it.
    pub key: FunctionKey,
    /// By the place of the run, in order. Most functions of a long trend are in few of its runs.
    costs: Vec<RunCosts>,
}

impl Runs {
    pub fn skip(&mut self, name: &str, problem: &str) {
        let (name, index) = (printable(name).into_owned(), self.runs.len() as u32);
        self.runs.push(Run { name, index, place: None, total: Err(printable(problem).into_owned()) });
    }

    /// Says whether the run could be used.
    pub fn add(&mut self, name: &str, document: &Document, scope: &Scope, place: Option<Place>) -> bool {
        let total = self.add_costs(document, scope).map_err(|error| error.message);
        let (name, index, is_used) = (printable(name).into_owned(), self.runs.len() as u32, total.is_ok());
        self.runs.push(Run { name, index, place, total });
        is_used
    }

    fn add_costs(&mut self, document: &Document, scope: &Scope) -> Result<i64> {
        let name = self.metric.as_ref().map(|metric| metric.name.clone()).or(scope.metric.clone());
        let (scope, symbols) = (Scope { metric: name, ..scope.clone() }, &document.symbols);
        let section = scope.section(document)?;
        let metric = scope.formula(section)?.metric;
        if self.metric.as_ref().is_some_and(|first| first.measure != metric.measure) {
            return Err(Error::new("Its unit differs from that of the runs before it."));
        }
        let (found, run) = (summary(document, &scope)?, self.runs.len() as u32);
        self.metric.get_or_insert(metric);
        self.is_heap |= scope.heap(document).is_ok();
        self.is_estimated |= found.is_estimated;
        for (function, costs) in found.costs {
            let key = FunctionKey::of(function, symbols);
            // A table's key is data, and is matched as it is.
            let is_data = matches!(section.shape, Shape::Table(_)) && key.module.is_empty();
            let name = if is_data { key.name.as_str().into() } else { stable_name(&key.name) };
            let texts = [&name, stable_module(base_name(&key.module)), base_name(&key.file)];
            let identity = texts.map(|text| self.strings.add_string(text.as_bytes()));
            let key = if name == UNRESOLVED { FunctionKey { name: name.into(), ..key } } else { key };
            let (latest, runs) = self.functions.entry(identity, Default::default);
            *latest = key;
            runs.push((run, costs));
        }
        Ok(found.total)
    }

    /// `order` lists runs by their index. Those that it lacks follow.
    pub fn trend(&self, order: &[u32]) -> Result<Trend> {
        let Some(metric) = self.metric.clone() else {
            let first = self
                .runs
                .iter()
                .find_map(|run| Some(format!(" {}: {}", run.name, run.total.as_ref().err()?)));
            return Err(Error::new(format!("None of the runs could be read.{}", first.unwrap_or_default())));
        };
        let (mut places, mut runs) = (vec![None; self.runs.len()], Vec::new());
        for index in order.iter().map(|&index| index as usize).chain(0..self.runs.len()) {
            if let Some(place @ None) = places.get_mut(index) {
                *place = Some(runs.len());
                runs.push(self.runs[index].clone());
            }
        }
        let shared = self.shared_names();
        let mut rows = Keyed::<Identity, TrendRow>::new();
        for (&[name, module, file], (key, costs)) in
            self.functions.keys.rows().iter().zip(&self.functions.values)
        {
            let identity = if shared[name.index()] { [name, module, file] } else { [name; 3] };
            let row = rows.entry(identity, || TrendRow { key: key.clone(), costs: Vec::new() });
            row.key = key.clone();
            row.costs
                .extend(costs.iter().map(|&(run, costs)| (places[run as usize].unwrap_or(0) as u32, costs)));
        }
        rows.values.iter_mut().for_each(TrendRow::sum_by_run);
        Ok(Trend { metric, is_heap: self.is_heap, is_estimated: self.is_estimated, runs, rows: rows.values })
    }

    /// For each name, whether some run has it in two places. Any other function may move, and stays the same.
    fn shared_names(&self) -> Vec<bool> {
        let mut seen = Keyed::<(StringId, u32), usize>::new();
        let mut shared = vec![false; self.strings.string_count()];
        for (index, (identity, (_, costs))) in
            self.functions.keys.rows().iter().zip(&self.functions.values).enumerate()
        {
            for &(run, _) in costs {
                shared[identity[0].index()] |= *seen.entry((identity[0], run), || index) != index;
            }
        }
        self.strings.find_string(UNRESOLVED).into_iter().for_each(|name| shared[name.index()] = true);
        shared
    }
}

impl Trend {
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
    pub fn rest(&self, rows: &[&TrendRow], folds_libraries: bool) -> Vec<i64> {
        let mut rest: Vec<_> = self.runs.iter().map(|run| *run.total.as_ref().unwrap_or(&0)).collect();
        for (run, cost) in rows.iter().flat_map(|row| row.costs(folds_libraries)) {
            rest[run] = rest[run].saturating_sub(cost);
        }
        rest
    }

    /// The rows that have a cost, by their largest in any run.
    pub fn ranked(&self, folds_libraries: bool) -> Vec<&TrendRow> {
        let largest =
            |row: &TrendRow| row.costs(folds_libraries).map(|it| it.1.unsigned_abs()).max().unwrap_or(0);
        let mut rows: Vec<_> =
            self.rows.iter().map(|row| (largest(row), row)).filter(|it| it.0 > 0).collect();
        order::sort_by(&mut rows, |a, b| b.0.cmp(&a.0).then_with(|| a.1.key.name.cmp(&b.1.key.name)));
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

impl TrendRow {
    fn sum_by_run(&mut self) {
        order::sort_by(&mut self.costs, |a, b| a.0.cmp(&b.0));
        self.costs.dedup_by(|(run, costs), (kept_run, sums)| {
            (0..2).filter(|_| run == kept_run).for_each(|kind| add_to(&mut sums[kind], costs[kind]));
            run == kept_run
        });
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
