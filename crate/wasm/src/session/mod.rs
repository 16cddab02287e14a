//! One open profile: turns requests into queries, tables and charts, and remembers recent results.

mod cache;
mod charts;
mod tables;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cache::Cache;
pub use charts::{ChartKind, ChartSpec, DrawRequest, Picture, PreparedChart};
use proflens_chart::Palette;
use proflens_core::model::Document;
use proflens_core::query::{self, Analysis, CallerTree, Grouping, Row, Scope, Site};
use proflens_core::report::{Arrangement, Table};
use proflens_core::{Result, api};
use serde::Deserialize;
pub use tables::{PageRequest, TableKind, TableSpec};

pub struct Session {
    document: Document,
    analyses: Cache<Scope, Analysis>,
    rows: Cache<(Scope, Grouping), Vec<Row>>,
    sites: Cache<Scope, Vec<Site>>,
    trees: Cache<Scope, RefCell<CallerTree>>,
    tables: Cache<TableSpec, Table>,
    orders: Cache<(TableSpec, Arrangement), Vec<u32>>,
    palette: OnceCell<Palette>,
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
            tables: Cache::default(),
            orders: Cache::default(),
            palette: OnceCell::new(),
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
        self.rows
            .get(&(self.normal(scope)?, by), || Ok(query::rows(&self.document, &*self.analysis(scope)?, by)))
    }

    fn sites(&self, scope: &Scope) -> Result<Rc<Vec<Site>>> {
        let scope = Scope { snapshot: None, ..self.normal(scope)? };
        self.sites.get(&scope, || query::sites(&self.document, &scope))
    }
}
