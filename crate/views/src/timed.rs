//! The tables and charts of threads and time.

use std::rc::Rc;

use chart::{ActivityStrip, Chart, EmptyChart, HistogramChart, TimelineChart, TimelineOptions};
use model::{FunctionId, Result};
use query::timed::{CallPlace, Durations, Estimate};
use query::{Grouping, Rewriter, Scope, Search, Window, timed};
use report::{FunctionKey, Table};

use super::{Cache, ChartSpec, Session};

#[derive(Default)]
pub(super) struct Timed {
    /// By section and threads.
    activities: Cache<(u32, Vec<u32>), Vec<u32>>,
    estimates: Cache<u32, Estimate>,
    durations: Cache<Scope, Vec<Durations>>,
}

impl Session {
    pub(super) fn activity_strip(&self, scope: &Scope) -> Result<Box<dyn Chart>> {
        let section = scope.section(&self.document)?;
        let (window, (_, threads)) = (Window::new(scope, section)?, timed::parts(section)?);
        let count = || Ok(timed::activity(threads, &window, ActivityStrip::SLOTS));
        let counts = self.timed.activities.get(&(scope.section, scope.threads.clone()), count)?;
        Ok(Box::new(ActivityStrip::new(counts, threads, &window)))
    }

    pub(super) fn timeline_chart(&self, spec: &ChartSpec) -> Result<Box<dyn Chart>> {
        let (scope, symbols) = (&spec.scope, &self.document.symbols);
        let section = scope.section(&self.document)?;
        let (samples, threads) = timed::parts(section)?;
        let estimate = match threads.trace() {
            Some(_) => None,
            None => Some(
                self.timed.estimates.get(&scope.section, || Ok(Estimate::new(samples, threads, symbols)))?,
            ),
        };
        let stacks = estimate.as_ref().map_or(&samples.stacks, |estimate| &estimate.stacks);
        let matches = spec.search.as_deref().and_then(Search::new).map(|search| search.marks(symbols));
        let mut is_lit = Vec::new();
        if matches.is_some() || !scope.filter.rules.is_empty() {
            is_lit.extend(Rewriter::new(&self.document, scope)?.kept(stacks).into_iter().map(|kept| kept.1));
            for (stack, _, frame) in stacks.iter() {
                let function = symbols.frame(frame).function;
                is_lit[stack.index()] &= matches.as_ref().is_none_or(|matches| matches[function.index()]);
            }
        }
        let options = TimelineOptions {
            is_dense: spec.dense == Some(true),
            thread: spec.row,
            scroll: spec.scroll.unwrap_or(0),
            selected: self.function(spec.selected.as_ref()),
            is_lit,
        };
        Ok(Box::new(TimelineChart::new(
            scope.section as usize,
            Window::new(scope, section)?,
            estimate,
            options,
        )))
    }

    pub(super) fn duration_table(&self, scope: &Scope) -> Result<Table> {
        let (analysis, rows) = (self.analysis(scope)?, self.rows(scope, Grouping::Function)?);
        Ok(report::duration_table(&self.document, &analysis, &rows, &self.durations(scope)?))
    }

    pub(super) fn duration_chart(&self, spec: &ChartSpec) -> Result<Box<dyn Chart>> {
        let Some((function, durations)) = self.timed_function(&spec.scope, spec.selected.as_ref())? else {
            return Ok(Box::new(EmptyChart("There is no such call here.".to_owned())));
        };
        let distribution = timed::distribution(&self.document, &spec.scope, function, &durations)?;
        Ok(Box::new(HistogramChart::of_durations(function, distribution)))
    }

    pub(super) fn slowest_call(
        &self,
        scope: &Scope,
        key: Option<&FunctionKey>,
    ) -> Result<Option<(FunctionId, CallPlace)>> {
        Ok(self.timed_function(scope, key)?.map(|(function, durations)| (function, durations.slowest)))
    }

    /// The selected function; without one, that of the largest self time.
    fn timed_function(
        &self,
        scope: &Scope,
        key: Option<&FunctionKey>,
    ) -> Result<Option<(FunctionId, Durations)>> {
        let (durations, rows) = (self.durations(scope)?, self.rows(scope, Grouping::Function)?);
        let mut named = rows.iter().filter(|row| !row.subject.is_other());
        let function = self.function(key).or_else(|| named.next()?.subject.function(&self.document.symbols));
        Ok(function
            .map(|it| (it, durations[it.index()].clone()))
            .filter(|(_, durations)| durations.count > 0))
    }

    fn durations(&self, scope: &Scope) -> Result<Rc<Vec<Durations>>> {
        self.timed.durations.get(&self.normal(scope)?, || timed::durations(&self.document, scope))
    }
}
