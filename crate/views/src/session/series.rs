//! A series: of files that were read one by one, or within the document.

use std::rc::Rc;

use model::{Document, Error, Result};
use query::Scope;
use query::runs::{Series, SeriesBuilder, portions};
use query::scaling::Scaling;
use report::budget::{Budget, BudgetRequest, greatest_exponent, greatest_increase, last_increase};
use report::series::TrendResult;

use super::{Others, RowsRequest, Session};
use crate::state::ViewState;

pub struct FileRuns {
    pub series: Rc<Series>,
    /// Has the section, the metric and the filters that the runs were summed by.
    pub state: ViewState,
    /// The run before the last, if there is a limit on the increase.
    pub previous: Option<Document>,
}

impl Session {
    pub(crate) fn of_files(last: Document, runs: FileRuns) -> Self {
        Self { others: Others::Files(Box::new(runs)), ..Self::new(last) }
    }

    pub(crate) fn file_runs(&self) -> Option<&FileRuns> {
        if let Others::Files(runs) = &self.others { Some(runs) } else { None }
    }

    pub(crate) fn series(&self, scope: &Scope, order: &[u32]) -> Result<Rc<Series>> {
        // A series has each cost with and without that of its libraries.
        let mut scope = scope.clone();
        scope.filter.fold_libraries = false;
        let within = || {
            let mut builder = SeriesBuilder::default();
            for (name, portion) in portions(&self.document, scope.section) {
                builder.add(&name, &self.document, &portion.within(&scope));
            }
            builder.finish()
        };
        let series = match self.file_runs() {
            Some(runs) => runs.series.clone(),
            None => self.document.cache.get("series", &scope, within)?,
        };
        Ok(if order.is_empty() {
            series
        } else {
            self.document.cache.value("reordered", &(&scope, order), || series.reordered(order))
        })
    }

    pub(crate) fn scaling(&self, scope: &Scope, sizes: &str) -> Result<Rc<Scaling>> {
        self.document.cache.get("scaling", &(scope, sizes), || Scaling::new(self.series(scope, &[])?, sizes))
    }

    pub fn trend(&self, RowsRequest { scope, limit, sizes, .. }: &RowsRequest) -> Result<TrendResult> {
        let (series, scaling) =
            (self.series(scope, &[])?, sizes.as_ref().map(|it| self.scaling(scope, it)).transpose()?);
        Ok(report::series::result(&series, scaling.as_deref(), scope.filter.fold_libraries, *limit))
    }

    /// Holds all exponents to the limit if there are sizes, and else the last run to the one before it.
    pub fn trend_budget(&self, request: &BudgetRequest) -> Result<Budget> {
        let mut files = self.file_runs().into_iter().flat_map(|runs| &runs.series.runs);
        if let Some(run) = files.find(|run| run.total.is_err()) {
            return Err(Error::new(format!(
                "{} is left out, so the trend cannot be held to a limit.",
                run.name
            )));
        } else if let Some(sizes) = &request.sizes {
            let (section, filter) =
                (request.section.unwrap_or(0), request.filter.clone().unwrap_or_default());
            let scope = Scope { section, metric: request.metric.clone(), filter, ..Scope::default() };
            return greatest_exponent(&*self.scaling(&scope, sizes)?, request);
        }
        let Some(runs) = self.file_runs() else { return last_increase(&self.document, request) };
        let previous = runs.previous.as_ref().ok_or_else(|| Error::new("A limit needs two runs."))?;
        greatest_increase([previous, &self.document], request)
    }
}
