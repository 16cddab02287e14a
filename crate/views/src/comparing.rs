//! The session's side of comparing: the baseline, and the counterparts of tables and charts.

use std::rc::Rc;

use chart::{Chart, FlameChart, HeapOverlay, HistogramOverlay, Matches, TopChart};
use model::{Document, Error, FunctionId, Result};
use query::{Grouping, Scope, Search, Subject, TreeShape};
use report::compare::{
    Against, Budget, BudgetRequest, ChangeRow, ChangeTree, Compared, Comparison, ComparisonOverview, Pair,
};
use report::{Selection, Side, Table, compare};
use serde::Deserialize;

use super::{Cache, ChartKind, ChartSpec, Session, TableKind, TableSpec};

type Key = (Scope, Against, Grouping);

/// The baseline, and all that depends on it.
#[derive(Default)]
pub(super) struct Comparing {
    baseline: Option<Document>,
    /// By the two sections, and whether places are kept.
    pairs: Cache<(u32, u32, bool), Pair>,
    comparisons: Cache<Key, Comparison>,
    rows: Cache<Key, Vec<ChangeRow>>,
    trees: Cache<(Scope, Against, TreeShape), ChangeTree>,
    matches: Cache<(Scope, Against, String), Matches>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct CompareRequest {
    pub scope: Scope,
    pub against: Against,
    pub by: Option<Grouping>,
    pub limit: Option<u32>,
}

fn no_counterpart() -> Error {
    Error::new("This view cannot show a comparison.")
}

impl Session {
    pub fn set_baseline(&mut self, baseline: Option<Document>) {
        self.comparing = Comparing { baseline, ..Comparing::default() };
        (self.tables, self.orders) = Default::default();
        self.charts.retain(|chart| !chart.is_comparison());
    }

    pub fn comparison_overview(&self, request: &CompareRequest) -> Result<ComparisonOverview> {
        let (mut scope, against) = (request.scope.clone(), request.against);
        let pair = self.pair(&scope, against, Grouping::Function)?;
        scope.metric = pair.metric(scope.metric.as_deref()).ok();
        let warnings = self.comparing.baseline.as_ref().map(|baseline| baseline.warnings.clone());
        compare::overview(
            &*self.comparison(&scope, against, Grouping::Function)?,
            warnings.unwrap_or_default(),
        )
    }

    pub fn compare(&self, request: &CompareRequest) -> Result<Compared> {
        let (comparison, rows) =
            self.changes(&request.scope, request.against, request.by.unwrap_or_default())?;
        let count = request.limit.map_or(rows.len(), |limit| rows.len().min(limit as usize));
        Ok(compare::compared(&comparison, &rows[..count]))
    }

    /// With a baseline the limit is the greatest increase ("5%", "10MiB"); without, the greatest total.
    pub fn budget(&self, request: &BudgetRequest) -> Result<Budget> {
        let compare = |scope: &Scope, against| self.comparison(scope, against, Grouping::Function);
        match &self.comparing.baseline {
            Some(baseline) => compare::greatest_increase([baseline, &self.document], request, &compare),
            None => compare::greatest_total(&self.document, request),
        }
    }

    pub(super) fn compared_selection(&self, spec: &TableSpec, against: Against) -> Result<Option<Selection>> {
        let (comparison, rows) = self.changes(&spec.scope, against, Grouping::Function)?;
        let function = spec.selected.as_ref().and_then(|key| comparison.pair.find(key));
        Ok(function.map(|function| compare::selection(&comparison, &rows, function)))
    }

    pub(super) fn compared_table(&self, spec: &TableSpec, against: Against) -> Result<Table> {
        let by = spec.grouping();
        let (comparison, rows) = self.changes(&spec.scope, against, by)?;
        let calls = |side| {
            let selected = spec.selected.as_ref().and_then(|key| comparison.pair.find(key));
            let mut named = rows.iter().filter(|row| !row.subject.is_other());
            let centre = selected.or_else(|| named.next()?.subject.function(comparison.symbols()));
            centre
                .map(|function: FunctionId| compare::calls_table(&comparison, function, side))
                .unwrap_or_default()
        };
        match spec.kind {
            TableKind::Costs => {
                Ok(compare::cost_table(&comparison, by, &rows, spec.column.as_deref().unwrap_or_default()))
            }
            TableKind::Callers => Ok(calls(Side::Callers)),
            TableKind::Callees => Ok(calls(Side::Callees)),
            TableKind::Sites => compare::site_table(&comparison),
            TableKind::Histograms => Ok(compare::histogram_table(&comparison)),
            _ => Err(no_counterpart()),
        }
    }

    pub(super) fn compared_chart(&self, spec: &ChartSpec, against: Against) -> Result<Box<dyn Chart>> {
        let comparison = self.comparison(&spec.scope, against, spec.grouping())?;
        let selected = spec.selected.as_ref().and_then(|key| comparison.pair.find(key));
        Ok(match spec.kind {
            ChartKind::Top => {
                let (scope, column) = (spec.scope.clone(), spec.column.clone());
                let table =
                    TableSpec { scope, column, by: spec.by, against: Some(against), ..TableSpec::default() };
                let count = spec.count.map(|count| count as usize);
                Box::new(TopChart::new(self.table(&table)?, "change", count, selected.map(Subject::Function)))
            }
            ChartKind::Flame => {
                let shape = TreeShape { is_inverted: spec.inverted == Some(true), ..TreeShape::default() };
                let key = (spec.scope.clone(), against, shape);
                let tree =
                    self.comparing.trees.get(&key, || Ok(ChangeTree::new(comparison.clone(), shape)))?;
                let mut chart = FlameChart::of_changes(tree, spec.zoom);
                (chart.scroll, chart.selected) = (spec.scroll.unwrap_or(0), selected);
                let text = spec.search.clone().unwrap_or_default();
                if let Some(search) = Search::new(&text) {
                    chart.matches = Some(self.comparing.matches.get(&(key.0, against, text), || {
                        let is_match = search.marks(comparison.symbols());
                        let cost = |side: usize| {
                            query::marked_cost(&comparison.sides[side], comparison.symbols(), &is_match)
                        };
                        Ok(Matches { cost_before: cost(0), cost: cost(1), is_match })
                    })?);
                }
                Box::new(chart)
            }
            ChartKind::Heap => {
                comparison.heaps()?;
                Box::new(HeapOverlay::new(comparison, spec.zoom))
            }
            ChartKind::Histogram => {
                let found =
                    compare::histogram_pairs(&comparison).get(spec.histogram.unwrap_or(0) as usize).copied();
                let found = found.ok_or_else(|| Error::new("There is no such histogram."))?;
                Box::new(HistogramOverlay::new(found, comparison.by_shares))
            }
            _ => return Err(no_counterpart()),
        })
    }

    /// The pair whose symbols a table or a chart speaks in, if it is a comparison.
    pub(super) fn pair_for(
        &self,
        scope: &Scope,
        against: Option<Against>,
        by: Grouping,
    ) -> Result<Option<Rc<Pair>>> {
        let Some(against) = against else { return Ok(None) };
        self.pair(scope, against, by).map(Some)
    }

    pub(super) fn document_of<'a>(&'a self, pair: &'a Option<Rc<Pair>>) -> &'a Document {
        pair.as_ref().map_or(&self.document, |pair| &pair.document)
    }

    /// Matching gives the same numbers to the same functions each time, so tables can outlive their pair.
    fn pair(&self, scope: &Scope, against: Against, by: Grouping) -> Result<Rc<Pair>> {
        if matches!(by, Grouping::Thread | Grouping::CacheLine) {
            return Err(Error::new(
                "Threads and cache lines differ from run to run, so they cannot be compared.",
            ));
        }
        let (baseline, by_place) = (self.comparing.baseline.as_ref(), by != Grouping::Function);
        let sides = [(&self.document, scope.section), (baseline.unwrap_or(&self.document), against.section)];
        self.comparing.pairs.get(&(scope.section, against.section, by_place), || Pair::new(sides, by_place))
    }

    fn comparison(&self, scope: &Scope, against: Against, by: Grouping) -> Result<Rc<Comparison>> {
        let compute = || Comparison::new(self.pair(scope, against, by)?, scope, against);
        self.comparing.comparisons.get(&(scope.clone(), against, by), compute)
    }

    fn changes(
        &self,
        scope: &Scope,
        against: Against,
        by: Grouping,
    ) -> Result<(Rc<Comparison>, Rc<Vec<ChangeRow>>)> {
        let comparison = self.comparison(scope, against, by)?;
        let rows = self.comparing.rows.get(&(scope.clone(), against, by), || Ok(comparison.rows(by)))?;
        Ok((comparison, rows))
    }
}

impl TableSpec {
    /// Only a ranking goes by anything but functions.
    pub(super) fn grouping(&self) -> Grouping {
        self.by.filter(|_| self.kind == TableKind::Costs).unwrap_or_default()
    }
}

impl ChartSpec {
    pub(super) fn grouping(&self) -> Grouping {
        self.by.filter(|_| self.kind == ChartKind::Top).unwrap_or_default()
    }
}
