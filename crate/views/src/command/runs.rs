//! Reads the files of a series one at a time.

use std::rc::Rc;

use model::{Document, Error, Result};
use query::Scope;
use query::runs::{Portion, SeriesBuilder};
use serde::Deserialize;

use super::flags::{GivenFlag, Reading};
use crate::filters::function_rule;
use crate::opened::Opened;
use crate::screen::context;
use crate::session::{FileRuns, Session};
use crate::state::ViewState;

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default, rename_all = "camelCase")]
pub struct RunsRequest {
    /// With the command's flags, it gives the section, the metric and the filters.
    pub state: ViewState,
    pub flags: Option<Vec<GivenFlag>>,
    /// The last run will be held to the one before it, which is therefore kept whole.
    pub has_limit: Option<bool>,
    /// Runs that have lost data are used. Otherwise they are left out, since they would pass for a fall.
    pub allow_incomplete: Option<bool>,
}

/// Of all runs but the last it keeps only a summary.
#[derive(Default)]
pub struct RunReader {
    request: RunsRequest,
    /// For each flag so far: nothing if some run took it, or else why the first did not.
    faults: Vec<Option<Error>>,
    series: SeriesBuilder,
    last: Option<(Document, ViewState)>,
    previous: Option<Document>,
}

impl RunReader {
    pub fn new(request: RunsRequest) -> Self {
        Self { request, ..Self::default() }
    }

    pub fn skip(&mut self, name: &str, problem: &str) {
        self.series.skip(name, problem);
    }

    pub fn add(&mut self, name: &str, session: Session) {
        match self.scope_of(&session) {
            Ok((scope, state)) if self.series.add(name, &session.document, &scope) => {
                let previous = self.last.replace((session.document, state));
                self.previous = previous.filter(|_| self.request.has_limit == Some(true)).map(|it| it.0);
            }
            Ok(_) => {}
            Err(error) => self.skip(name, &error.message),
        }
    }

    /// With the state that the flags give for this run.
    fn scope_of(&mut self, session: &Session) -> Result<(Scope, ViewState)> {
        let RunsRequest { state: asked, flags, allow_incomplete, .. } = &self.request;
        if let Some(loss) =
            session.document.warnings.iter().find(|it| it.lost_data && *allow_incomplete != Some(true))
        {
            return Err(Error::new(&loss.message));
        }
        let (mut state, shown) = (asked.clone(), Portion::of(asked.section.unwrap_or(0)));
        let (unflagged, _) = context(session, asked, Opened::One, shown)?;
        for (index, flag) in flags.iter().flatten().enumerate() {
            let mut reading = Reading::new(&state, std::slice::from_ref(flag));
            let fault = reading.read_filters(&unflagged).err();
            state = reading.state;
            // A function may come or go between runs. Focusing on it where it is absent leaves nothing.
            state
                .rules
                .get_or_insert_default()
                .extend(fault.as_ref().and_then(|_| function_rule(&flag.0, &flag.1)));
            match self.faults.get_mut(index) {
                Some(known) => *known = fault.and(known.take()),
                None => self.faults.push(fault),
            }
        }
        let scope = context(session, &state, Opened::One, shown)?.0.scope;
        // Each run counts whole, and one that lacks the metric is left out.
        Ok((Scope { metric: state.metric.clone(), from: None, to: None, ..shown.within(&scope) }, state))
    }

    pub fn finish(self) -> Result<Session> {
        let series = Rc::new(self.series.finish()?);
        self.faults.into_iter().flatten().try_for_each(Err)?;
        let (last, state) = self.last.ok_or_else(|| Error::new("There is no run."))?;
        Ok(Session::of_files(last, FileRuns { series, state, previous: self.previous }))
    }
}
