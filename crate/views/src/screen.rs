//! From a state to all that is on screen for it, and from what the user does there to the next state.

use std::rc::Rc;

use model::{Error, Result, key_of};
use query::Scope;
use query::compare::{Against, Pair};
use serde::{Deserialize, Serialize};

use crate::filters::{filters, time_strip};
use crate::overview::{comparison_overview, section_overview, trend_overview};
use crate::parts::{
    Chip, Context, Control, FIELDS, Flag, Input, List, Panel, SectionOverview, Stack, ViewState, all,
};
use crate::session::Session;
use crate::view::{VIEWS, View, trend};

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Screen {
    /// Changes whenever the section's overview does.
    pub section_key: String,
    /// The state's scope, with what this section lacks replaced by its default.
    pub scope: Scope,
    /// What the state asks to compare with.
    pub against: Option<Against>,
    /// Why that pair cannot be compared. The section is then shown alone.
    pub refusal: Option<String>,
    pub view: &'static str,
    pub panels: Vec<Panel>,
    pub stack: Option<Stack>,
    pub time_strip: Option<Panel>,
    pub toolbar: Vec<Control>,
    pub filter_menu: Vec<Control>,
    /// The filters in force.
    pub chips: Vec<Chip>,
    /// Stands in place of the chips in a view that no filter applies to.
    pub filter_notice: Option<&'static str>,
    /// What can be done with the selected function.
    pub selection_bar: Vec<Control>,
}

pub fn screen(session: &Session, state: &ViewState) -> Result<Screen> {
    Ok(lay_out(session, state)?.0)
}

pub fn section(session: &Session, state: &ViewState) -> Result<Rc<SectionOverview>> {
    Ok(lay_out(session, state)?.1.overview)
}

/// With the scope, and the pair whose symbols it speaks in if it is a comparison.
pub fn find_panel(
    session: &Session,
    state: &ViewState,
    id: &str,
) -> Result<(Panel, Scope, Option<Rc<Pair>>)> {
    let (screen, Context { scope, against, .. }) = lay_out(session, state)?;
    let found = screen.panels.into_iter().chain(screen.time_strip).find(|panel| panel.id == id);
    let panel = found.ok_or_else(|| Error::new(format!("This view has no panel \"{id}\".")))?;
    let pair = against.map(|against| session.pair(&scope, against, panel.by)).transpose()?;
    Ok((panel, scope, pair))
}

fn lay_out<'a>(session: &'a Session, state: &'a ViewState) -> Result<(Screen, Context<'a>)> {
    let before = session.step(state).map(|[before, _]| before);
    let against = before
        .map(|it| it.section)
        .or_else(|| session.counterpart(state.section.unwrap_or(0), state.against));
    let (part, swapped, shares) = (before.and_then(|it| it.part), state.swapped, state.shares);
    let against =
        against.filter(|_| session.runs.is_none()).map(|section| Against { section, part, swapped, shares });
    let ((context, section_key), refusal) = match context(session, state, against) {
        Err(error) if against.is_some() => (context(session, state, None)?, Some(error.message)),
        found => (found?, None),
    };
    let overview = &context.overview;
    let offered =
        || overview.views.iter().filter_map(|offered| VIEWS.iter().find(|view| view.id == offered.value));
    let view = offered().find(|view| Some(view.id) == state.view.as_deref()).or(offered().next());
    let view = view.ok_or_else(|| Error::new("No view can show this section."))?;
    let mut layout = (view.layout)(&context);
    for panel in layout.panels.iter_mut().filter(|_| context.against.is_some()) {
        panel.key += &session.revision.to_string();
    }

    let applying = || filters().filter(|filter| filter.applies(&context));
    let chips: Vec<_> = applying().flat_map(|filter| (filter.chips)(&context)).collect();
    let filter_notice = view.unfiltered.filter(|_| !chips.is_empty());
    let controls = |is_in_toolbar| {
        applying()
            .filter(move |filter| filter.is_in_toolbar == is_in_toolbar)
            .filter_map(|filter| (filter.control)(&context))
    };
    let part =
        context.picker("Part", all(), context.scope.part, |state, part| state.part = part.parse().ok());
    let metric = context.picker("Metric", overview.metrics.clone(), Some(&overview.metric), |state, name| {
        state.metric = Some(name.into())
    });
    let pickers = [
        (!overview.parts.is_empty()).then(|| part.followed_by(List::Parts)),
        (overview.metrics.len() > 1).then_some(metric),
        layout.toolbar,
    ];
    let screen = Screen {
        section_key,
        scope: context.scope.clone(),
        against,
        refusal,
        view: view.id,
        panels: layout.panels,
        stack: layout.stack,
        time_strip: time_strip(&context),
        toolbar: pickers
            .into_iter()
            .flatten()
            .chain(controls(true).filter(|_| view.unfiltered.is_none()))
            .collect(),
        filter_menu: controls(false).collect(),
        chips: if filter_notice.is_some() { Vec::new() } else { chips },
        filter_notice,
        selection_bar: offered()
            .filter_map(|other| (other.for_selection)(&context, other.id == view.id))
            .collect(),
    };
    Ok((screen, context))
}

/// With the key of its overview.
fn context<'a>(
    session: &'a Session,
    state: &'a ViewState,
    against: Option<Against>,
) -> Result<(Context<'a>, String)> {
    let after = session.step(state).map(|[_, after]| after);
    let section = after.map_or(state.section.unwrap_or(0), |it| it.section);
    let mut scope = Scope {
        section,
        part: after.and_then(|it| it.part),
        metric: state.metric.clone(),
        ..Scope::default()
    };
    let whole = Scope { part: state.part, ..scope.clone() };
    let section = scope.section(&session.document)?;
    let (overview, effects) = Default::default();
    let mut context = Context { session, state, section, overview, scope: scope.clone(), against, effects };
    for filter in filters().filter(|filter| filter.applies(&context)) {
        (filter.apply)(&context, &mut scope);
    }
    scope.line_size = state.line_size.filter(|size| query::line_sizes(section).contains(size));
    let key;
    if let Some(against) = against {
        key = key_of(&(&scope, against, session.revision));
        context.overview =
            session.pair_cache.get("overview", &key, || comparison_overview(session, &scope, against))?;
    } else if session.runs.is_some()
        || state.view.as_deref() == Some(trend::VIEW.id)
            && (trend::VIEW.is_offered)(&session.document, section)
    {
        key = key_of(&("trend", &scope, &state.order));
        context.overview =
            session.document.cache.get("overview", &key, || trend_overview(session, &scope, state))?;
    } else {
        key = key_of(&("section", &whole));
        context.overview =
            session.document.cache.get("overview", &key, || section_overview(&session.document, &whole))?;
    }
    scope.metric = Some(context.overview.metric.clone());
    scope.part = scope.part.or(state.part.filter(|&part| (part as usize) < context.overview.parts.len()));
    context.scope = scope;
    let centres = VIEWS.iter().any(|view| view.centres && Some(view.id) == state.view.as_deref());
    context.scope.snapshot = context.snapshot(centres);
    Ok((context, key))
}

/// What the user did on the screen of a state.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Act {
    pub state: ViewState,
    pub effect: u32,
    pub input: Input,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Acted {
    pub state: ViewState,
    /// The fields that changed, by their place in the state. The page may have changed others meanwhile.
    pub changed: Vec<usize>,
}

pub fn act(session: &Session, Act { state: before, effect, input }: Act) -> Result<Acted> {
    let (mut state, (_, context)) = (before.clone(), lay_out(session, &before)?);
    if let Some(effect) = context.effects.borrow().get(effect as usize) {
        effect(&mut state, input)?;
    }
    // A flame graph's zoom would land on other functions.
    let is_filter = |&field: &usize| filters().any(|filter| filter.field == FIELDS[field].0);
    if state.differences(&before).iter().any(is_filter) {
        state.span = None;
    }
    Ok(Acted { changed: state.differences(&before), state })
}

/// The command's options that filters and views define: each with whether it applies to a comparison, and
/// whether it is a view's.
pub fn flags() -> impl Iterator<Item = (&'static Flag, bool, bool)> {
    let of_filters =
        filters().flat_map(|filter| filter.flags.iter().map(|flag| (flag, filter.needs.is_none(), false)));
    of_filters
        .chain(VIEWS.iter().flat_map(|view| view.flags.0.iter().map(|flag| (flag, view.compares, true))))
}

/// The viewer falls back on defaults; a command refuses what the profile lacks.
pub fn apply_flags(session: &Session, before: &ViewState, given: &[(String, String)]) -> Result<ViewState> {
    let (mut state, (_, context)) = (before.clone(), lay_out(session, before)?);
    let mut read = |flags: &[Flag], fault: &dyn Fn(&str) -> Option<String>| {
        for flag in flags {
            for (_, value) in given.iter().filter(|(name, _)| name == flag.name) {
                fault(flag.name).map_or(Ok(()), |fault| Err(Error::new(fault)))?;
                (flag.read)(&context, &mut state, value)?;
            }
        }
        Result::Ok(())
    };
    for filter in filters() {
        read(filter.flags, &|name| match filter.needs.filter(|_| !filter.applies(&context))? {
            _ if context.against.is_some() => {
                Some(format!("Whole runs are compared, so --{name} cannot be used."))
            }
            (what, _) => Some(format!("--{name} needs a profile with {what}.")),
        })?;
    }
    for View { id, flags: (flags, what), .. } in VIEWS {
        let is_offered = context.overview.views.iter().any(|offered| offered.value == *id);
        read(flags, &|name| (!is_offered).then(|| format!("--{name} needs a profile {what}.")))?;
    }
    Ok(state)
}
