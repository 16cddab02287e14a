//! From the command's options to a state. The viewer falls back on defaults; the command obeys an option or refuses it.

use model::{Code, Error, Result};
use serde::{Deserialize, Serialize};

use super::choices::{self, BARS, BY, FUNCTION, SNAPSHOT, SORT, VIEW};
use crate::filters::filters;
use crate::opened::Opened;
use crate::parts::{Context, Flag, Panel};
use crate::screen::{Screen, lay_out, offered};
use crate::session::Session;
use crate::state::{FIELDS, ViewState};
use crate::view::{VIEWS, top};

/// A name and a value.
pub type GivenFlag = (String, String);

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
pub struct FlagRequest {
    /// The sections, the metric and whether shares are compared.
    pub state: ViewState,
    pub flags: Vec<GivenFlag>,
    pub output: Output,
}

/// What the command writes of the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Table,
    Chart,
    /// The panel that a small element shows.
    First,
    /// The state itself, or all of its scope.
    #[default]
    State,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Applied {
    pub state: ViewState,
    /// The id of the table or the chart to write.
    pub panel: String,
    pub warnings: Vec<String>,
}

/// The options, each with its kind: "filter", or "timed" for one that applies to no comparison, or "view".
pub fn flags() -> impl Iterator<Item = (&'static Flag, &'static str)> {
    let kind = |has_needs| if has_needs { "timed" } else { "filter" };
    let of_filters =
        filters().flat_map(move |it| it.flags.iter().map(move |flag| (flag, kind(it.needs.is_some()))));
    let of_views = VIEWS.iter().flat_map(|view| view.flags.0);
    of_filters.chain(
        [&VIEW, &SNAPSHOT, &BY, &SORT, &FUNCTION].into_iter().chain(of_views).map(|flag| (flag, "view")),
    )
}

/// Reads flags into a state, and notes which fields each has set.
pub struct Reading<'a> {
    pub state: ViewState,
    given: &'a [GivenFlag],
    changes: Vec<(&'static str, Vec<usize>)>,
}

impl<'a> Reading<'a> {
    pub fn new(state: &ViewState, given: &'a [GivenFlag]) -> Self {
        Self { state: state.clone(), given, changes: Vec::new() }
    }

    /// `fault` says why the flags cannot be used, if they cannot.
    fn read(&mut self, context: &Context, flags: &[Flag], fault: Option<&str>) -> Result<()> {
        for flag in flags {
            for (_, value) in self.given.iter().filter(|(name, _)| name == flag.name) {
                fault.map_or(Ok(()), |fault| Err(Error::new(format!("--{} {fault}.", flag.name))))?;
                let before = self.state.clone();
                (flag.read)(context, &mut self.state, value)?;
                self.changes.push((flag.name, self.state.differences(&before)));
            }
        }
        Ok(())
    }

    pub fn read_filters(&mut self, context: &Context) -> Result<()> {
        for filter in filters() {
            let fault =
                filter.needs.filter(|_| !filter.applies(context)).map(|(what, _)| match context.opened {
                    Opened::Pair(_) => "cannot be used, since whole runs are compared".to_owned(),
                    Opened::One | Opened::Series => format!("needs a profile with {what}"),
                });
            self.read(context, filter.flags, fault.as_deref())
                .map_err(|error| error.coded(Code::BadOption))?;
        }
        Ok(())
    }
}

pub fn apply_flags(session: &Session, FlagRequest { state, flags, output }: &FlagRequest) -> Result<Applied> {
    // The filters of several files were read with each of them.
    let first = session.file_runs().map_or(state, |runs| &runs.state);
    let (mut reading, (screen, context)) = (Reading::new(first, flags), lay_out(session, first)?);
    screen.refusal.map_or(Ok(()), |refusal| Err(Error::new(refusal)))?;
    if session.file_runs().is_none() {
        reading.read_filters(&context)?;
    }
    let filtering = reading.changes.len();
    let mut apply = || {
        check_state(&context)?;
        reading.read(&context, &[VIEW, SNAPSHOT], None)?;
        for view in VIEWS {
            let fault = (!offered(&context).any(|it| it.id == view.id))
                .then(|| format!("needs a profile {}", view.flags.1));
            reading.read(&context, view.flags.0, fault.as_deref())?;
        }
        reading.read(&context, &[BY, SORT, BARS], None)?;
        reading.state.view =
            reading.state.view.take().or((*output == Output::Table).then(|| top::VIEW.id.to_owned()));
        let mut warnings = Vec::new();
        if let Some((_, name)) = flags.iter().find(|flag| flag.0 == FUNCTION.name) {
            let unselected = reading.state.clone();
            let (_, context) = lay_out(session, &unselected)?;
            reading.read(&context, &[FUNCTION], None)?;
            if let found @ [(_, place), _, ..] = &choices::named(&context, name)?[..] {
                warnings.push(format!(
                    "{} functions have this name. The costliest is selected ({place}).",
                    found.len()
                ));
            }
        }
        let panel = obeying_panel(session, &reading, filtering, *output)?;
        Ok(Applied { state: reading.state.clone(), panel, warnings })
    };
    apply().map_err(|error: Error| error.coded(Code::BadOption))
}

/// Refuses what the screen has replaced by its default.
fn check_state(context: &Context) -> Result<()> {
    let (state, against) = (context.state, context.against());
    if let Some(section) = state.against.filter(|&wanted| against.is_none_or(|it| it.section != wanted)) {
        return Err(Error::new(format!("There is no section {section} to compare with.")));
    } else if state.shares.is_some() && against.is_none() {
        return Err(Error::new("--shares needs --baseline."));
    }
    state.metric.iter().try_for_each(|name| Flag::pick("metric", name, &context.overview.metrics).map(drop))
}

fn written(screen: &Screen, output: Output) -> Option<&Panel> {
    if output == Output::First {
        return screen.panels.iter().find(|panel| !panel.is_hidden);
    }
    let fitting = || screen.panels.iter().filter(|it| it.chart.is_some() == (output == Output::Chart));
    fitting().find(|panel| panel.is_printed).or(fitting().next())
}

/// A panel's key holds all that its content depends on. A flag that leaves the key as it is would be ignored.
/// The first `filtering` changes are those of filters.
fn obeying_panel(
    session: &Session,
    Reading { state, changes, .. }: &Reading,
    filtering: usize,
    output: Output,
) -> Result<String> {
    if output == Output::State {
        return Ok(String::new());
    }
    let (screen, context) = lay_out(session, state)?;
    let missing = || Error::new("This view has no chart. `proflens top` prints its table.");
    let panel = written(&screen, output).ok_or_else(missing)?;
    let content = |panel: &Panel| match &panel.table {
        Some(table) => model::key_of(&(table.request.as_ref().map(|rows| &rows.key), &table.arrangement)),
        None => panel.key.clone(),
    };
    let is_unfiltered = offered(&context).any(|view| view.id == screen.view && view.unfiltered.is_some());
    for (index, (name, fields)) in
        changes.iter().enumerate().filter(|it| !it.1.1.is_empty() && it.1.0 != VIEW.name)
    {
        let is_ignored = match index < filtering && !fields.iter().any(|&field| FIELDS[field].name == "apart")
        {
            true => is_unfiltered,
            false => {
                written(&crate::screen(session, &state.without(fields))?, output).map(content)
                    == Some(content(panel))
            }
        };
        if is_ignored {
            let (name, what) = (
                if *name == BARS.name { "limit" } else { name },
                if panel.chart.is_some() { "chart" } else { "table" },
            );
            return Err(Error::new(format!(
                "--{name} does not apply to the {what} of the view \"{}\".",
                screen.view
            )));
        }
    }
    // Top's chart is sorted as its table is.
    if let (Some(sort), Some(table)) =
        (&state.sort, written(&screen, Output::Table).and_then(|it| it.table.as_ref()))
    {
        let rows = table.rows()?.table(session)?;
        let columns: Vec<_> = rows.columns.iter().map(|column| column.id).chain(["name"]).collect();
        if rows.is_fixed {
            return Err(Error::new("This view cannot be sorted."));
        }
        Flag::choose("sort", sort, &columns, |id| (*id).to_owned())?;
    }
    Ok(panel.id.clone())
}
