//! A series: of files that were read one by one, or within the document.

use std::rc::Rc;

use model::{Document, Error, Result};
use query::Scope;
use query::runs::{Series, SeriesBuilder, portions};
use report::budget::{Budget, BudgetRequest, greatest_increase, last_increase};
use report::series::TrendResult;

use super::{Others, Session};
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

    pub fn trend(&self, scope: &Scope, limit: Option<u32>) -> Result<TrendResult> {
        Ok(report::series::result(&*self.series(scope, &[])?, scope.filter.fold_libraries, limit))
    }

    /// Holds the last run to the one before it.
    pub fn last_increase(&self, request: &BudgetRequest) -> Result<Budget> {
        let Some(runs) = self.file_runs() else { return last_increase(&self.document, request) };
        if let Some(run) = runs.series.runs.iter().find(|run| run.total.is_err()) {
            return Err(Error::new(format!(
                "{} is left out, so the trend cannot be held to a limit.",
                run.name
            )));
        }
        let previous = runs.previous.as_ref().ok_or_else(|| Error::new("A limit needs two runs."))?;
        greatest_increase([previous, &self.document], request)
    }
}
