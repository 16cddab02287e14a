//! The call tree, and what it shares with the flame graph and the heap's tree.

use model::{FunctionId, Result};
use query::{Occurrences, Scope, Search, Subject, TreeShape, occurrences};
use report::{Expansion, FunctionKey, Sought, Table};

use super::workspace::places;
use crate::parts::{Context, Control, Layout, Panel, PickedRow, Question, TablePanel, View, choice};
use crate::session::Session;
use crate::state::ViewState;

/// The panel of a tree that is open all the way, for a terminal.
pub const WHOLE: &str = "whole-tree";
const MOST_MATCHES: usize = 50;

pub const VIEW: View = View::new("tree", "Call tree", |_, section| query::has_calls(section), layout);

fn layout(context: &Context) -> Layout {
    let hot_path = context.button("Expand the hot path", |state| {
        let opened = state.expansion.take().unwrap_or_default().opened;
        state.expansion = Some(Expansion { opened, closed: Vec::new(), hot: vec![0] });
    });
    let (session, listed) = (context.session, Listed::of_calls(context));
    let tree = call_tree(context).with(controls(context)).with([Some(hot_path), Some(Control::Search)]);
    // The path to the last selection stays open, or the row that was picked would move.
    let pick = move |state: &mut ViewState, row: PickedRow| {
        let keys = listed.revealed_keys(session).unwrap_or_default();
        if !keys.is_empty() {
            state.expansion.get_or_insert_default().opened.extend(keys);
        }
        (state.selected, state.line) = (row.function.filter(|it| Some(it) != state.selected.as_ref()), None);
    };
    [tree.on_row(context, pick)].into()
}

pub fn scope_and_shape(context: &Context) -> (Scope, TreeShape) {
    let apart = context.state.apart == Some(true) && !context.overview.threads.is_empty();
    let shape = TreeShape { is_inverted: context.state.inverted == Some(true), is_by_line: false };
    (Scope { apart, ..context.scope.clone() }, shape)
}

pub fn call_tree(context: &Context) -> Panel {
    let listed = Listed::of_calls(context);
    let heading = if context.overview.has_stacks { "Call tree" } else { "Call tree (estimate)" };
    let name = if listed.shape.is_inverted { "bottomUp" } else { "topDown" };
    listed.panel(name, TablePanel::titled(heading))
}

pub fn panel(name: &'static str, context: &Context, shape: TreeShape, table: TablePanel) -> Panel {
    Listed { shape, search: String::new(), ..Listed::of_calls(context) }.panel(name, table)
}

pub fn whole(context: &Context, shape: TreeShape) -> Panel {
    let listed =
        Listed { shape, search: String::new(), selected: None, is_whole: true, ..Listed::of_calls(context) };
    Panel { id: WHOLE.into(), is_printed: true, ..listed.panel("wholeTree", TablePanel::default()).hidden() }
}

/// All that the rows of a tree depend on.
#[derive(Hash)]
struct Listed {
    scope: Scope,
    shape: TreeShape,
    expansion: Expansion,
    search: String,
    selected: Option<FunctionKey>,
    is_whole: bool,
}

impl Listed {
    fn of_calls(context: &Context) -> Self {
        let (state, (scope, shape)) = (context.state, scope_and_shape(context));
        let (expansion, search) =
            (state.expansion.clone().unwrap_or_default(), state.search.clone().unwrap_or_default());
        Self { scope, shape, expansion, search, selected: state.selected.clone(), is_whole: false }
    }

    fn panel(self, name: &'static str, table: TablePanel) -> Panel {
        // Opening a node must not scroll the table.
        let listing = model::key_of(&(&self.scope, self.shape, &self.search));
        let empty = if self.search.is_empty() { table.empty } else { Some("No path leads to a match.") };
        let request = Question::new(name, self, |session, listed| listed.table(session));
        Panel::table(request, TablePanel { listing, empty, ..table })
    }

    fn rows(&self, session: &Session, expansion: &Expansion, sought: &Sought) -> Result<Table> {
        let (analysis, tree) = (session.analysis(&self.scope)?, session.tree(&self.scope, self.shape)?);
        let places = if self.shape.is_by_line { Default::default() } else { places(session, &self.scope)? };
        Ok(report::tree_table(
            &session.document,
            (&analysis, &places),
            &mut tree.borrow_mut(),
            expansion,
            sought,
        ))
    }

    fn find(&self, session: &Session, marks: &[bool], limit: usize) -> Result<Occurrences> {
        let (analysis, tree) = (session.analysis(&self.scope)?, session.tree(&self.scope, self.shape)?);
        Ok(occurrences(&mut tree.borrow_mut(), &analysis, &session.document.symbols, marks, limit))
    }

    fn selected_row(&self, session: &Session, table: &Table) -> Option<usize> {
        let selected = Subject::Function(session.function(&self.selected)?);
        table.rows.iter().position(|row| row.subject() == Some(selected))
    }

    /// The costliest node of the selected function, unless the tree is open to one anyway.
    fn revealed(&self, session: &Session) -> Result<Option<usize>> {
        let Some(function) =
            session.function(&self.selected).filter(|_| self.search.is_empty() && !self.shape.is_by_line)
        else {
            return Ok(None);
        };
        // Closing a node above the selection must not open another path to it.
        let unclosed = Expansion { closed: Vec::new(), ..self.expansion.clone() };
        if self.selected_row(session, &self.rows(session, &unclosed, &self.along_routes(session)?)?).is_some()
        {
            return Ok(None);
        }
        Ok(self.find(session, &only(function, session), 1)?.nodes.pop())
    }

    /// The tree is open along the first finding's route. An inverted one is also open along the selected site's.
    fn along_routes(&self, session: &Session) -> Result<Sought> {
        let mut sought = Sought { is_whole: self.is_whole, ..Sought::default() };
        let route = session.route(&self.scope, &None)?;
        if self.shape.is_inverted {
            sought.routes = vec![route, session.route(&self.scope, &self.selected)?];
        } else if let Some(function) = route.first() {
            sought.nodes = self.find(session, &only(*function, session), 1)?.nodes;
        }
        Ok(sought)
    }

    fn revealed_keys(&self, session: &Session) -> Result<Vec<u32>> {
        let (node, tree) = (self.revealed(session)?, session.tree(&self.scope, self.shape)?);
        let path = node.map(|node| report::ancestors(&tree.borrow(), node)).unwrap_or_default();
        Ok(path
            .into_iter()
            .skip(1)
            .map(|(_, key)| key)
            .filter(|key| !self.expansion.opened.contains(key))
            .collect())
    }

    fn table(&self, session: &Session) -> Result<Table> {
        let Some(search) = Search::new(&self.search) else {
            let mut sought = self.along_routes(session)?;
            sought.nodes.extend(self.revealed(session)?);
            let table = self.rows(session, &self.expansion, &sought)?;
            return Ok(Table {
                focus: self.selected_row(session, &table).filter(|_| !self.shape.is_by_line),
                ..table
            });
        };
        let Occurrences { nodes, is_cut } =
            self.find(session, &search.marks(&session.document.symbols), MOST_MATCHES)?;
        let count = report::text::counted(nodes.len(), "path");
        let mut table =
            self.rows(session, &self.expansion, &Sought { nodes, is_search: true, ..Sought::default() })?;
        let rest = if is_cut { " Cheaper ones may be left out." } else { "" };
        table.caption = format!("{count} to a match.{rest} {}", table.caption);
        Ok(table)
    }
}

fn only(function: FunctionId, session: &Session) -> Vec<bool> {
    (0..session.document.symbols.functions().len()).map(|index| index == function.index()).collect()
}

pub fn controls(context: &Context) -> [Option<Control>; 3] {
    let apart = context.checkbox("Threads apart", context.state.apart == Some(true), |state, on| {
        (state.apart, state.span, state.expansion) = (on.then_some(true), None, None);
    });
    let directions = vec![choice("", "Top-down"), choice("inverted", "Bottom-up")];
    let chosen = (context.state.inverted == Some(true)).then_some("inverted");
    let direction = context.picker("Direction", directions, chosen, |state, value| {
        (state.inverted, state.span, state.expansion) = ((!value.is_empty()).then_some(true), None, None);
    });
    [context.snapshot_picker(), (context.overview.threads.len() > 1).then_some(apart), Some(direction)]
}
