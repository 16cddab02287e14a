//! What the Source and Assembly views share: the line in view, and the panels around a listing.

use std::rc::Rc;

use model::{FunctionId, Result};
use query::compare::Against;
use query::ownership::Owners;
use query::{Grouping, PlaceCost, Scope, formulas};
use report::findings::Link;
use report::{FunctionKey, Location, PageRow, Side, Table};

use super::callers;
use super::top::Costs;
use crate::parts::{Context, Control, Layout, Panel, PickedRow, Question, TablePanel};
use crate::session::Session;
use crate::state::ViewState;

/// What decides on the line in view.
#[derive(Clone, Hash)]
pub struct Focus {
    pub scope: Scope,
    pub against: Option<Against>,
    selected: Option<FunctionKey>,
    line: Option<(String, u32)>,
    starts_at_function: bool,
}

impl Focus {
    pub fn new(context: &Context) -> Self {
        let (scope, selected) = context.selection();
        Self {
            scope,
            against: context.against(),
            selected,
            line: context.state.line.clone(),
            starts_at_function: false,
        }
    }

    /// With nothing selected, it is on the costliest function, which may have no lines.
    pub fn on_function(context: &Context) -> Self {
        let (mut focus, session) = (Self::new(context), context.session);
        focus.starts_at_function = focus.line.is_none() && session.function(&focus.selected).is_none();
        focus
    }

    fn selected(&self, session: &Session) -> Option<FunctionId> {
        if self.starts_at_function { self.costliest(session) } else { session.function(&self.selected) }
    }

    fn costliest(&self, session: &Session) -> Option<FunctionId> {
        let node = session.centre(&self.scope, &None).ok()?;
        Some(session.analysis(&self.scope).ok()?.graph(&session.document.symbols).nodes[node].function)
    }

    /// A function that has no cost in this metric, or under this filter, is still found by another.
    pub fn location(&self, session: &Session) -> Result<Option<Location>> {
        if let Some((file, line)) = self.line.clone() {
            return Ok(Some(Location { file, line }));
        }
        if let Some(against) = self.against {
            let (pair, places) =
                (session.pair(&self.scope, against, Grouping::Line)?, self.runs(session, against)?);
            let causes = session.causes(&self.scope, against)?;
            let is_sought = |link: &&Link| self.selected.is_none() || link.selected == self.selected;
            let links = causes.iter().flat_map(|cause| &cause.route).map(|frame| &frame.link);
            if let Some((file, line)) = links.filter(is_sought).find_map(|link| link.line.clone()) {
                return Ok(Some(Location { file, line }));
            }
            let (comparison, rows) = session.changes(&self.scope, against, Grouping::Function)?;
            let first = rows.iter().find_map(|row| row.subject.function(comparison.symbols()));
            let key = self.selected.clone().or(first.map(|it| FunctionKey::of(it, comparison.symbols())));
            let hottest = |run| {
                report::hottest_line(run, key.as_ref().and_then(|key| pair.find(key)), &pair.document.symbols)
            };
            return Ok(hottest(&places[1]).or_else(|| hottest(&places[0])));
        }
        let (function, whole) =
            (self.selected(session), Scope { filter: Default::default(), ..self.scope.clone() });
        let metrics =
            formulas(self.scope.section(&session.document)?).into_iter().filter(|_| function.is_some());
        let others =
            metrics.take(3).map(|formula| Scope { metric: Some(formula.metric.name), ..whole.clone() });
        // Few have a library's source, so its cost counts for the line that called it.
        let owners = Owners::new(&session.document, &self.scope.filter);
        let filter = owners.folding(self.scope.section(&session.document)?, &self.scope.filter);
        let own = function.is_none().then(|| Scope { filter, ..self.scope.clone() });
        for scope in own.into_iter().chain([self.scope.clone()]).chain(others) {
            let found = report::hottest_line(&places(session, &scope)?, function, &session.document.symbols);
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The selected function, or else that of the line in view.
    pub fn function(&self, session: &Session) -> Result<Option<FunctionId>> {
        let (at, symbols) = (self.location(session)?, &session.document.symbols);
        let is_there = |found: &&PlaceCost| {
            let frame = found.place.frame;
            at.as_ref().is_some_and(|at| at.line == frame.line && at.file == symbols.text(frame.file))
        };
        let places = places(session, &self.scope)?;
        let of_line =
            || Some(places.iter().filter(is_there).max_by_key(|found| found.cost)?.place.frame.function);
        Ok(self.selected(session).or_else(of_line).or_else(|| self.costliest(session)))
    }

    /// The places of the run before and of the run after.
    pub fn runs(&self, session: &Session, against: Against) -> Result<Rc<[Vec<PlaceCost>; 2]>> {
        session.pair_cache.get("places", &(&self.scope, against), || {
            let comparison = session.comparison_by(&self.scope, against, Grouping::Line)?;
            Ok(comparison.sides.each_ref().map(|side| query::places(&comparison.pair.document, side, None)))
        })
    }

    /// Marks the rows of the line in view.
    pub fn chosen(&self, panel: TablePanel) -> TablePanel {
        panel.marking(Question::new("line", self.clone(), |session, focus| {
            let line = focus.location(session)?.map(|at| (at.file, at.line));
            Ok(Box::new(move |row: &PageRow| line.is_some() && row.label.line == line) as _)
        }))
    }

    /// A listing, which shows the user's source files.
    pub fn listing(&self, panel: TablePanel) -> TablePanel {
        let file = Question::new("file", self.clone(), |session, focus| {
            Ok(focus.location(session)?.map(|at| at.file))
        });
        TablePanel { source_file: Some(file), listing: "code".into(), is_brief: true, ..panel }
    }
}

pub fn places(session: &Session, scope: &Scope) -> Result<Rc<Vec<PlaceCost>>> {
    let compute = || Ok(query::places(&session.document, &*session.analysis(scope)?, None));
    session.document.cache.get("places", scope, compute)
}

fn pick(state: &mut ViewState, row: PickedRow) {
    if row.function.is_some() || row.line.is_some() {
        (state.selected, state.line) = (row.function.or(state.selected.take()), row.line);
    }
}

/// The command prints the first panel.
pub fn workspace(context: &Context, focus: &Focus, panels: [Panel; 2]) -> Layout {
    let calls = [Side::Callers, Side::Callees].map(|side| {
        let request =
            if context.against().is_some() { callers::calls(context, side) } else { calls(focus, side) };
        Panel::table(request, TablePanel { is_brief: true, ..callers::panel(side) })
    });
    let panels = panels.into_iter().chain(calls).map(|panel| panel.on_row(context, pick));
    Layout { panels: panels.collect(), ..Layout::default() }
}

fn calls(focus: &Focus, side: Side) -> Question<Table> {
    Question::new(callers::name(side), (focus.clone(), side), |session, (focus, side)| {
        let (analysis, symbols) = (session.analysis(&focus.scope)?, &session.document.symbols);
        let node = focus.function(session)?.and_then(|function| analysis.graph(symbols).node_of(function));
        let places = places(session, &focus.scope)?;
        Ok(node.map(|node| report::calls_table(&analysis, symbols, node, *side, &places)).unwrap_or_default())
    })
}

pub fn functions(context: &Context) -> Panel {
    Costs::new(context, Grouping::Function).panel("Functions").with([Some(Control::Search)]).brief()
}
