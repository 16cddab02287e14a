use std::cell::RefCell;
use std::rc::Rc;

use model::{Result, Section};
use query::compare::{Against, Pair};
use query::{Grouping, Scope};
use report::findings::Finding;
use report::{Arrangement, Fact, FunctionKey};
use serde::{Deserialize, Serialize};

use super::Choice;
use crate::opened::Opened;
use crate::session::Session;
use crate::state::{Quantity, ViewState};

/// What the header and the pickers show. In a comparison it offers only what the pair supports.
#[derive(Debug, Default, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct SectionOverview {
    /// The command line of its process.
    pub command: Option<String>,
    /// The labels of the part before and the part after, if two are compared.
    pub part_labels: Option<[String; 2]>,
    /// The views that its data supports; the first is the default.
    pub views: Vec<Choice>,
    pub groupings: Vec<Grouping>,
    /// The metric in use, which is the default if the state names none that exists.
    pub metric: String,
    pub metrics: Vec<Choice>,
    pub facts: Vec<Fact>,
    /// The detailed snapshots, each with its index as the value.
    pub snapshots: Vec<Choice>,
    /// The snapshot that it opens on.
    pub peak: Option<u32>,
    /// A call graph's parts or threads, if it has several.
    pub parts: Vec<Choice>,
    /// The labels beside its stacks, largest first.
    pub keys: Vec<Choice>,
    /// The name of each thread.
    pub threads: Vec<String>,
    pub has_calls: bool,
    pub has_stacks: bool,
    /// A binary can name its addresses.
    pub takes_binaries: bool,
    /// What a comparison can rank by.
    pub quantities: Vec<Quantity>,
    /// Those of a comparison or a trend.
    pub findings: Option<Vec<Finding>>,
}

/// What the user gave to a control, or picked in a panel.
#[derive(Debug, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Value(String),
    Row(PickedRow),
    Hit(PickedHit),
}

#[derive(Debug, Deserialize, ts_rs::TS)]
pub struct PickedRow {
    pub index: u32,
    pub key: Option<String>,
    pub function: Option<FunctionKey>,
    pub line: Option<(String, u32)>,
}

#[derive(Debug, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct PickedHit {
    pub function: Option<FunctionKey>,
    pub snapshot: Option<u32>,
    pub thread: Option<u32>,
    pub span: Option<(f64, f64)>,
    /// Shift was held.
    pub is_extending: bool,
}

pub type Effect<'a> = Box<dyn Fn(&mut ViewState, Input) -> Result<()> + 'a>;

/// What a view is laid out from.
pub struct Context<'a> {
    pub session: &'a Session,
    pub state: &'a ViewState,
    pub section: &'a Section,
    pub overview: Rc<SectionOverview>,
    /// The state's scope, with what this section lacks replaced by its default.
    pub scope: Scope,
    pub opened: Opened,
    /// One state always lays out the same, so the page names an effect by its place here.
    pub effects: RefCell<Vec<Effect<'a>>>,
}

impl<'a> Context<'a> {
    pub fn against(&self) -> Option<Against> {
        self.opened.against()
    }

    /// In a comparison, the pair whose symbols rows of this grouping speak in.
    pub fn pair(&self, by: Grouping) -> Result<Option<Rc<Pair>>> {
        self.against().map(|against| self.session.pair(&self.scope, against, by)).transpose()
    }

    /// The state's order of rows, with its search if that applies.
    pub fn arrangement(&self, is_searched: bool) -> Arrangement {
        let ViewState { sort, ascending, search, .. } = self.state;
        let search = search.clone().filter(|_| is_searched).unwrap_or_default();
        Arrangement { sort: sort.clone().unwrap_or_default(), ascending: *ascending == Some(true), search }
    }

    pub fn add_effect(&self, effect: Effect<'a>) -> u32 {
        let mut effects = self.effects.borrow_mut();
        effects.push(effect);
        effects.len() as u32 - 1
    }

    /// The index, if it is that of a detailed snapshot.
    pub fn detailed_snapshot(&self, index: Option<u32>) -> Option<u32> {
        let heap = self.scope.heap(&self.session.document).ok().filter(|_| self.opened == Opened::One)?;
        index.filter(|&index| heap.snapshots.get(index as usize).is_some_and(|it| it.is_detailed()))
    }

    /// The chosen snapshot, or the fullest. A view that `centres` on the selected site takes one that has it.
    pub fn snapshot(&self, centres: bool) -> Option<u32> {
        let heap = self.scope.heap(&self.session.document).ok().filter(|_| self.opened == Opened::One)?;
        let chosen = self.detailed_snapshot(self.state.snapshot);
        let index = chosen.map_or(heap.fullest(), |index| index as usize);
        if !centres || self.session.has_function(&self.scope, &self.state.selected, index) {
            return chosen;
        }
        let histories = self.session.histories(&self.scope).ok()?;
        let site = self.session.function(&self.state.selected).and_then(|function| histories.find(function));
        let points = site.map_or(&[][..], |site| &histories.sites[site].points);
        points.iter().max_by_key(|point| point.1).map(|point| point.0).or(chosen)
    }

    /// The scope, and the function that is selected in it.
    pub fn selection(&self) -> (Scope, Option<FunctionKey>) {
        (self.scope.clone(), self.state.selected.clone())
    }
}
