//! One open profile: turns requests into queries, tables and charts, and remembers recent results.

mod cache;
mod charts;
mod comparing;
mod contention;
mod drawing;
mod tables;
mod timed;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cache::Cache;
use chart::{Matches, Palette};
use comparing::Comparing;
use model::{Document, Error, FunctionId, Result};
use query::{Analysis, Grouping, PlaceCost, Row, Scope, Site, Tree, TreeShape};
use report::{Arrangement, FunctionKey, Location, Selection, Table, api};
use serde::Deserialize;
use timed::Timed;

pub use charts::{ChartKind, ChartSpec};
pub use comparing::CompareRequest;
pub use drawing::{DrawRequest, Picture, PreparedChart};
pub use report::compare::BudgetRequest;
pub use tables::{PageRequest, TableKind, TableSpec};

pub struct Session {
    document: Document,
    analyses: Cache<Scope, Analysis>,
    rows: Cache<(Scope, Grouping), Vec<Row>>,
    sites: Cache<Scope, Vec<Site>>,
    trees: Cache<(Scope, TreeShape), RefCell<Tree>>,
    places: Cache<Scope, Vec<PlaceCost>>,
    matches: Cache<(Scope, String), Matches>,
    /// Source files by the name that the profile gives them.
    sources: Vec<(String, String)>,
    tables: Cache<TableSpec, Table>,
    orders: Cache<(TableSpec, Arrangement), Vec<u32>>,
    palette: OnceCell<Palette>,
    comparing: Comparing,
    timed: Timed,
    /// The charts on screen, kept for hit testing.
    charts: Vec<PreparedChart>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct TopRequest {
    pub scope: Scope,
    pub by: Grouping,
    pub limit: Option<u32>,
}

impl Session {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            analyses: Cache::default(),
            rows: Cache::default(),
            sites: Cache::default(),
            trees: Cache::default(),
            places: Cache::default(),
            matches: Cache::default(),
            sources: Vec::new(),
            tables: Cache::default(),
            orders: Cache::default(),
            palette: OnceCell::new(),
            comparing: Comparing::default(),
            timed: Timed::default(),
            charts: Vec::new(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn top(&self, request: &TopRequest) -> Result<api::Top> {
        let (analysis, rows) = (self.analysis(&request.scope)?, self.rows(&request.scope, request.by)?);
        let count = request.limit.map_or(rows.len(), |limit| rows.len().min(limit as usize));
        Ok(api::top_of(&self.document.symbols, &analysis, &rows[..count]))
    }

    pub fn selection(&self, spec: &TableSpec) -> Result<Option<Selection>> {
        if let Some(against) = spec.against {
            return self.compared_selection(spec, against);
        }
        let (analysis, rows) = (self.analysis(&spec.scope)?, self.rows(&spec.scope, Grouping::Function)?);
        let describe = |function| report::selection(&self.document, &analysis, &rows, function);
        if spec.kind == TableKind::Durations {
            let found = self.slowest_call(&spec.scope, spec.selected.as_ref())?;
            return Ok(found.map(|(function, call)| Selection { slowest: Some(call), ..describe(function) }));
        }
        Ok(self.function(spec.selected.as_ref()).map(describe))
    }

    /// The line that the source table of this spec shows.
    pub fn location(&self, spec: &TableSpec) -> Result<Option<Location>> {
        if let Some((file, line)) = spec.line.clone() {
            return Ok(Some(Location { file, line }));
        }
        let function = self.function(spec.selected.as_ref());
        Ok(report::hottest_line(&self.places(&spec.scope)?, function, &self.document.symbols))
    }

    pub fn add_source(&mut self, file: String, text: String) {
        self.sources.retain(|(known, _)| *known != file);
        self.sources.push((file, text));
    }

    pub fn folded(&self, scope: &Scope) -> Result<String> {
        report::folded(&*self.analysis(scope)?, &self.document.symbols)
    }

    fn function(&self, key: Option<&FunctionKey>) -> Option<FunctionId> {
        key?.find(&self.document.symbols)
    }

    /// The selected function's node in the scope's graph; without one, that of the largest self cost.
    fn centre(&self, scope: &Scope, selected: Option<&FunctionKey>) -> Result<usize> {
        let (analysis, symbols) = (self.analysis(scope)?, &self.document.symbols);
        let graph = analysis.graph(symbols);
        if let Some(node) = self.function(selected).and_then(|function| graph.node_of(function)) {
            return Ok(node);
        }
        let rows = self.rows(scope, Grouping::Function)?;
        let mut named = rows.iter().filter(|row| !row.subject.is_other());
        let largest = named.find_map(|row| graph.node_of(row.subject.function(symbols)?));
        largest.ok_or_else(|| Error::new("No function has a cost here."))
    }

    fn tree(&self, scope: &Scope, shape: TreeShape) -> Result<Rc<RefCell<Tree>>> {
        self.trees.get(&(self.normal(scope)?, shape), || {
            Ok(RefCell::new(Tree::new(&*self.analysis(scope)?, shape)))
        })
    }

    fn places(&self, scope: &Scope) -> Result<Rc<Vec<PlaceCost>>> {
        self.places
            .get(&self.normal(scope)?, || Ok(query::places(&self.document, &*self.analysis(scope)?, None)))
    }

    /// Spells out the default metric, so that equal scopes share their results.
    fn normal(&self, scope: &Scope) -> Result<Scope> {
        let section = scope.section(&self.document)?;
        Ok(Scope { metric: Some(scope.formula(section)?.metric.name), ..scope.clone() })
    }

    fn analysis(&self, scope: &Scope) -> Result<Rc<Analysis>> {
        let scope = self.normal(scope)?;
        self.analyses.get(&scope, || Analysis::new(&self.document, &scope))
    }

    fn rows(&self, scope: &Scope, by: Grouping) -> Result<Rc<Vec<Row>>> {
        by.check(scope.section(&self.document)?)?;
        self.rows
            .get(&(self.normal(scope)?, by), || Ok(query::rows(&self.document, &*self.analysis(scope)?, by)))
    }

    fn sites(&self, scope: &Scope) -> Result<Rc<Vec<Site>>> {
        let mut scope = Scope { snapshot: None, ..self.normal(scope)? };
        scope.filter.minimum = 0.0;
        self.sites.get(&scope, || query::sites(&self.document, &scope))
    }
}
