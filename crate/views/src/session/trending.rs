//! A trend: of files that were read one by one, or within the document.

use std::rc::Rc;

use model::{Document, Error, Result};
use query::Scope;
use query::runs::{Place, Runs, Trend, series};
use report::budget::{Budget, BudgetRequest, greatest_increase, last_increase};
use report::trend::TrendResult;
use serde::Deserialize;

use super::Session;
use crate::filters::function_rule;
use crate::parts::ViewState;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct TrendRequest {
    pub scope: Scope,
    pub limit: Option<u32>,
}

type GivenFlag = (String, String);

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct TrendOptions {
    /// With the command's flags, it gives the section, the metric and the filters.
    pub state: ViewState,
    pub flags: Option<Vec<GivenFlag>>,
    /// The last run will be held to the one before it, which is therefore kept whole.
    pub has_limit: Option<bool>,
    /// Runs that have lost data are used. Otherwise they are left out, since they would pass for a fall.
    pub allow_incomplete: Option<bool>,
}

/// Takes runs one at a time. Of all but the last it keeps only a summary.
pub struct TrendBuilder {
    state: ViewState,
    /// Each with why no run so far could take it.
    flags: Vec<(GivenFlag, Option<Result<()>>)>,
    runs: Runs,
    last: Option<(Document, ViewState)>,
    previous: Option<Document>,
    has_limit: bool,
    allows_incomplete: bool,
}

impl TrendBuilder {
    pub fn new(TrendOptions { state, flags, has_limit, allow_incomplete }: TrendOptions) -> Self {
        Self {
            state: ViewState { view: None, step: None, against: None, part: None, range: None, ..state },
            flags: flags.into_iter().flatten().map(|flag| (flag, None)).collect(),
            runs: Runs::default(),
            last: None,
            previous: None,
            has_limit: has_limit == Some(true),
            allows_incomplete: allow_incomplete == Some(true),
        }
    }

    pub fn skip(&mut self, name: &str, problem: &str) {
        self.runs.skip(name, problem);
    }

    pub fn add(&mut self, name: &str, session: Session) {
        if let Some(loss) =
            session.document.warnings.iter().find(|it| it.lost_data && !self.allows_incomplete)
        {
            return self.skip(name, &loss.message);
        }
        let mut state = self.state.clone();
        for (flag, outcome) in &mut self.flags {
            match crate::apply_flags(&session, &state, std::slice::from_ref(flag)) {
                Ok(applied) => (state, *outcome) = (applied, Some(Ok(()))),
                // A function may come or go between runs. Focusing on it where it is absent leaves nothing.
                Err(error) => {
                    outcome.get_or_insert(Err(error));
                    state.rules.get_or_insert_default().extend(function_rule(&flag.0, &flag.1));
                }
            }
        }
        match crate::screen(&session, &state) {
            Ok(screen) => {
                let scope = Scope { metric: state.metric.clone(), ..screen.scope };
                if self.runs.add(name, &session.document, &scope, None) {
                    let previous = self.last.replace((session.document, state));
                    self.previous = previous.filter(|_| self.has_limit).map(|(document, _)| document);
                }
            }
            Err(error) => self.skip(name, &error.message),
        }
    }

    /// The last run gives the header and the metrics to choose from.
    pub fn finish(self) -> Result<Session> {
        let trend = self.runs.trend(&[])?;
        self.flags.into_iter().filter_map(|(_, outcome)| outcome).collect::<Result<()>>()?;
        let (mut document, state) = self.last.ok_or_else(|| Error::new("There is no run."))?;
        let gap = |run: &query::runs::Run| {
            let message = format!("{} is left out. {}", run.name, run.total.as_ref().err()?);
            Some(model::Warning { message, line: None, lost_data: true })
        };
        (document.warnings, document.details) = (trend.runs.iter().filter_map(gap).collect(), Vec::new());
        Ok(Session {
            runs: Some((Rc::new(self.runs), state)),
            previous: self.previous,
            ..Session::new(document)
        })
    }
}

impl Session {
    pub(crate) fn trend(&self, scope: &Scope, order: &[u32]) -> Result<Rc<Trend>> {
        let mut scope = Scope { snapshot: None, part: None, ..scope.clone() };
        scope.filter.fold_libraries = false;
        let within = || {
            let mut runs = Runs::default();
            for (name, place) in series(&self.document, scope.section) {
                runs.add(&name, &self.document, &place.within(&scope), Some(place));
            }
            Ok(runs)
        };
        let runs = match &self.runs {
            Some((runs, _)) => runs.clone(),
            None => self.document.cache.get("runs", &scope, within)?,
        };
        self.document.cache.get("trend", &(&scope, order), || runs.trend(order))
    }

    pub fn trend_result(&self, TrendRequest { scope, limit }: &TrendRequest) -> Result<TrendResult> {
        Ok(report::trend::result(&*self.trend(scope, &[])?, scope.filter.fold_libraries, *limit))
    }

    pub fn trend_state(&self) -> Option<&ViewState> {
        self.runs.as_ref().map(|(_, state)| state)
    }

    /// Holds the last run to the one before it.
    pub fn trend_budget(&self, request: &BudgetRequest) -> Result<Budget> {
        let Some((runs, _)) = &self.runs else { return last_increase(&self.document, request) };
        if let Some(run) = runs.trend(&[])?.runs.iter().find(|run| run.total.is_err()) {
            return Err(Error::new(format!(
                "{} is left out, so the trend cannot be held to a limit.",
                run.name
            )));
        }
        let previous = self.previous.as_ref().ok_or_else(|| Error::new("A limit needs two runs."))?;
        greatest_increase([previous, &self.document], request)
    }

    /// The two runs of a step within the document. Those of two files come as the document and its baseline.
    pub(crate) fn step(&self, state: &ViewState) -> Option<[Place; 2]> {
        let (before, after) = state.step.filter(|_| self.runs.is_none() && self.baseline.is_none())?;
        let runs = series(&self.document, state.section.unwrap_or(0));
        Some([runs.get(before as usize)?.1, runs.get(after as usize)?.1])
    }
}
