//! From a state to all that is on screen for it, and from what the user does there to the next state.

use std::rc::Rc;

use model::{Error, Result, key_of};
use query::Scope;
use query::runs::Portion;
use serde::{Deserialize, Serialize};

use crate::filters::{filters, time_strip};
use crate::opened::Opened;
use crate::overview::{pair_overview, section_overview, series_overview};
use crate::parts::{Chip, Context, Control, Input, List, Panel, SectionOverview, Stack, View, all};
use crate::session::Session;
use crate::state::ViewState;
use crate::view::VIEWS;

#[derive(Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct Screen {
    /// Changes whenever the section's overview does.
    pub section_key: String,
    /// The state's scope, with what this section lacks replaced by its default.
    pub scope: Scope,
    /// What the state asks for.
    pub opened: Opened,
    /// Why that is a pair that cannot be compared. The section is then shown alone.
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

impl Screen {
    pub(crate) fn panel(&self, id: &str) -> Result<&Panel> {
        let found = self.panels.iter().chain(&self.time_strip).find(|panel| panel.id == id);
        found.ok_or_else(|| Error::new(format!("This view has no panel \"{id}\".")))
    }
}

/// The views that the context offers, the default first.
pub fn offered<'a>(context: &'a Context) -> impl Iterator<Item = &'static View> + 'a {
    context.overview.views.iter().filter_map(|offered| VIEWS.iter().find(|view| view.id == offered.value))
}

pub fn lay_out<'a>(session: &'a Session, state: &'a ViewState) -> Result<(Screen, Context<'a>)> {
    let (opened, shown) = Opened::resolve(session, state);
    let ((context, section_key), refusal) = match (context(session, state, opened, shown), opened) {
        (Err(error), Opened::Pair(_)) => (context(session, state, Opened::One, shown)?, Some(error.message)),
        (found, _) => (found?, None),
    };
    let overview = &context.overview;
    let view =
        offered(&context).find(|view| Some(view.id) == state.view.as_deref()).or(offered(&context).next());
    let view = view.ok_or_else(|| Error::new("No view can show this section."))?;
    let mut layout = (view.layout)(&context);
    for panel in &mut layout.panels {
        panel.key.extend(context.against().map(|_| session.revision.to_string()));
        // A search holds only where its box shows it.
        let is_searched = panel.controls.iter().any(|control| matches!(control, Control::Search));
        panel.table.iter_mut().for_each(|table| table.arrangement = context.arrangement(is_searched));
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
        opened,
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
        selection_bar: offered(&context)
            .filter_map(|other| (other.for_selection)(&context, other.id == view.id))
            .collect(),
    };
    Ok((screen, context))
}

/// With the key of its overview.
pub fn context<'a>(
    session: &'a Session,
    state: &'a ViewState,
    opened: Opened,
    shown: Portion,
) -> Result<(Context<'a>, String)> {
    let mut scope = shown.within(&Scope { metric: state.metric.clone(), ..Scope::default() });
    let whole = Scope { part: state.part, ..scope.clone() };
    let section = scope.section(&session.document)?;
    let (overview, effects) = Default::default();
    let mut context = Context { session, state, section, overview, scope: scope.clone(), opened, effects };
    for filter in filters().filter(|filter| filter.applies(&context)) {
        (filter.apply)(&context, &mut scope);
    }
    scope.line_size = state.line_size.filter(|size| query::line_sizes(section).contains(size));

    // The overview of one profile does not depend on the filters.
    let asked = if opened == Opened::One { &whole } else { &scope };
    let key = key_of(&(opened, asked, &state.order, &state.sizes, session.revision));
    context.overview = session.pair_cache.get("overview", &key, || match opened {
        Opened::One => section_overview(&session.document, asked),
        Opened::Pair(against) => pair_overview(session, asked, against),
        Opened::Series => series_overview(session, asked, state),
    })?;
    scope.metric = Some(context.overview.metric.clone());
    scope.part = scope.part.or(state.part.filter(|&part| (part as usize) < context.overview.parts.len()));
    context.scope = scope;
    let centres = VIEWS.iter().any(|view| view.centres && Some(view.id) == state.view.as_deref());
    context.scope.snapshot = context.snapshot(centres);
    Ok((context, key))
}

/// What the user did on the screen of a state.
#[derive(Debug, Deserialize, ts_rs::TS)]
pub struct Act {
    pub state: ViewState,
    pub effect: u32,
    pub input: Input,
}

#[derive(Debug, Serialize, ts_rs::TS)]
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
    Ok(Acted { changed: state.differences(&before), state })
}
