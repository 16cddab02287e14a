//! One open profile, and the results that several views share.

mod comparing;
mod trending;

use std::cell::RefCell;
use std::rc::Rc;

pub use comparing::CompareRequest;
use model::{Cache, Document, Error, FunctionId, Result};
use query::compare::Against;
use query::history::Histories;
use query::runs::Runs;
use query::{Analysis, Grouping, Row, Scope, Tree, TreeShape, WantedFiles};
use report::{FunctionKey, Selection, api};
use serde::Deserialize;
pub use trending::{TrendBuilder, TrendOptions, TrendRequest};

pub struct Session {
    pub document: Document,
    baseline: Option<Document>,
    /// Set for a trend of several files, of which the document is the last, with the state that they were summed by.
    pub(crate) runs: Option<(Rc<Runs>, crate::ViewState)>,
    /// The run before the last of those, if a limit was announced.
    previous: Option<Document>,
    /// Counts the changes of the baseline.
    pub(crate) revision: u32,
    /// Source files by the name that the profile gives them. A later one replaces an earlier.
    sources: Vec<(String, String)>,
    pub(crate) sources_revision: u32,
    /// For what may depend on the baseline. The document keeps the rest.
    pub(crate) pair_cache: Cache,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct TopRequest {
    pub scope: Scope,
    pub by: Grouping,
    pub limit: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct SelectionRequest {
    pub scope: Scope,
    pub against: Option<Against>,
    pub selected: FunctionKey,
}

impl Session {
    pub fn new(document: Document) -> Self {
        let (pair_cache, sources) = Default::default();
        Self {
            document,
            baseline: None,
            runs: None,
            previous: None,
            revision: 0,
            sources,
            sources_revision: 0,
            pair_cache,
        }
    }

    pub fn top(&self, request: &TopRequest) -> Result<api::Top> {
        let scope = request.scope.as_printed();
        let (analysis, rows) = (self.analysis(&scope)?, self.rows(&scope, request.by)?);
        let count = request.limit.map_or(rows.len(), |limit| rows.len().min(limit as usize));
        Ok(api::top_of(&self.document.symbols, &analysis, &rows[..count]))
    }

    pub fn selection(&self, request: &SelectionRequest) -> Result<Option<Selection>> {
        let SelectionRequest { scope, against, selected } = request;
        if let Some(against) = *against {
            let (comparison, rows) = self.changes(scope, against, Grouping::Function)?;
            let function = comparison.pair.find(selected);
            return Ok(function.map(|function| report::compared_selection(&comparison, &rows, function)));
        }
        let (analysis, rows) = (self.analysis(scope)?, self.rows(scope, Grouping::Function)?);
        let function = selected.find(&self.document.symbols);
        Ok(function.map(|function| report::selection(&self.document, &analysis, &rows, function)))
    }

    pub fn folded(&self, scope: &Scope) -> Result<String> {
        report::folded(&*self.analysis(&scope.as_printed())?, &self.document.symbols)
    }

    pub fn wanted_files(&self) -> WantedFiles {
        query::wanted_files(&self.document)
    }

    pub fn set_source(&mut self, file: String, text: Option<String>) {
        self.sources.retain(|(known, _)| *known != file);
        self.sources.extend(text.map(|text| (file, text)));
        self.sources_revision += 1;
    }

    pub(crate) fn source(&self, file: &str) -> Option<&str> {
        self.sources.iter().find(|(known, _)| known == file).map(|(_, text)| text.as_str())
    }

    pub(crate) fn function(&self, key: &Option<FunctionKey>) -> Option<FunctionId> {
        key.as_ref()?.find(&self.document.symbols)
    }

    /// Whether a heap's snapshot has the function on any stack. It has, if there is none.
    pub(crate) fn has_function(&self, scope: &Scope, key: &Option<FunctionKey>, index: usize) -> bool {
        let (Ok(heap), Some(function)) = (scope.heap(&self.document), self.function(key)) else {
            return true;
        };
        let is_it = |frame| self.document.symbols.frame(frame).function == function;
        let has_it = |(path, _)| heap.paths.walk_back(path).any(is_it);
        heap.snapshots.get(index).is_some_and(|snapshot| heap.entries(snapshot).any(has_it))
    }

    /// The selected function's node in the scope's graph; without one, that of the largest self cost.
    pub(crate) fn centre(&self, scope: &Scope, selected: &Option<FunctionKey>) -> Result<usize> {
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

    /// Spells out the default metric, so that equal scopes share their results.
    fn normal(&self, scope: &Scope) -> Result<Scope> {
        let section = scope.section(&self.document)?;
        Ok(Scope { metric: Some(scope.formula(section)?.metric.name), ..scope.clone() })
    }

    pub(crate) fn analysis(&self, scope: &Scope) -> Result<Rc<Analysis>> {
        let scope = self.normal(scope)?;
        self.document.cache.get("analysis", &scope, || Analysis::new(&self.document, &scope))
    }

    pub(crate) fn rows(&self, scope: &Scope, by: Grouping) -> Result<Rc<Vec<Row>>> {
        by.check(scope.section(&self.document)?)?;
        let compute = || Ok(query::rows(&self.document, &*self.analysis(scope)?, by));
        self.document.cache.get("rows", &(self.normal(scope)?, by), compute)
    }

    pub(crate) fn tree(&self, scope: &Scope, shape: TreeShape) -> Result<Rc<RefCell<Tree>>> {
        self.document
            .cache
            .get("tree", &(scope, shape), || Ok(RefCell::new(Tree::new(&*self.analysis(scope)?, shape))))
    }

    pub(crate) fn histories(&self, scope: &Scope) -> Result<Rc<Histories>> {
        let mut scope = Scope { snapshot: None, ..self.normal(scope)? };
        scope.filter.minimum = 0.0;
        self.document.cache.get("histories", &scope, || Histories::new(&self.document, &scope))
    }
}
