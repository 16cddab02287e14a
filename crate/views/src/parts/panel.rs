//! Charts and tables, as a view describes them. None is computed until the page asks for it.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use chart::Chart;
use model::{Error, Result, Symbols, key_of};
use query::Grouping;
use report::{Arranged, Arrangement, PageRow, Table};
use serde::Serialize;

use super::{Context, Control, Input, PickedHit, PickedRow};
use crate::session::Session;
use crate::state::ViewState;

type Answer<T, Extra> = Box<dyn Fn(&Session, Extra) -> Result<T>>;

/// A question with typed arguments. Its function can capture nothing, so equal keys have equal answers.
pub struct Question<T, Extra = ()> {
    pub name: &'static str,
    pub key: String,
    pub answer: Answer<T, Extra>,
}

/// A stretch of an axis, or all of it, as the argument of a request.
pub struct Zoom(pub Option<(f64, f64)>);

impl Hash for Zoom {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.map(|(from, to)| (from.to_bits(), to.to_bits())).hash(hasher);
    }
}

/// The part of a chart that is in view.
#[derive(Clone)]
pub struct Viewport {
    pub width: u32,
    pub scroll: u32,
    /// For the bars of a table: the first of its rows, and how many.
    pub rows: (u32, u32),
}

impl<T: 'static> Question<T> {
    pub fn new<A: Hash + 'static>(
        name: &'static str,
        arguments: A,
        answer: fn(&Session, &A) -> Result<T>,
    ) -> Self {
        let key = key_of(&(name, &arguments));
        Self { name, key, answer: Box::new(move |session, ()| answer(session, &arguments)) }
    }
}

impl Question<Table> {
    /// Its rows as they are sorted and searched. The `natural` column stands in for one that the table lacks.
    pub fn arranged(
        &self,
        session: &Session,
        symbols: &Symbols,
        asked: &Arrangement,
        natural: &str,
    ) -> Result<Rc<Arranged>> {
        let (table, mut arrangement) = (self.table(session)?, asked.clone());
        if asked.sort != "name" && table.column(&asked.sort).is_none() {
            (arrangement.sort, arrangement.ascending) = (natural.to_owned(), false);
        }
        let arrange = || Arranged {
            rows: report::arrange(&table, symbols, &arrangement),
            arrangement: arrangement.clone(),
        };
        Ok(session.pair_cache.value("order", &(&self.key, &arrangement), arrange))
    }

    pub fn table(&self, session: &Session) -> Result<Rc<Table>> {
        session.pair_cache.get("table", &self.key, || (self.answer)(session, ()))
    }
}

type IsChosen = Box<dyn Fn(&PageRow) -> bool>;

#[derive(Default, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct TablePanel {
    pub heading: &'static str,
    /// Shown in place of no rows.
    pub empty: Option<&'static str>,
    /// The column that the rows are sorted by until the user picks another.
    #[serde(skip)]
    pub natural: String,
    /// What the state asks for.
    pub arrangement: Arrangement,
    /// The id of the panel that draws its bars, and of the one that draws it for an export.
    pub charts: Option<[&'static str; 2]>,
    /// The scroll position lasts as long as this does.
    pub listing: String,
    /// It has little room, so its figures are rounded and its last columns may be left out.
    pub is_brief: bool,
    #[serde(skip)]
    pub request: Option<Question<Table>>,
    /// Without it, the rows of the selected function are marked.
    #[serde(skip)]
    pub chosen: Option<Question<IsChosen>>,
    /// The source file that it lists.
    #[serde(skip)]
    pub source_file: Option<Question<Option<String>>>,
}

/// The field of the state that a chart's zoom is in.
#[derive(Clone, Copy, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum ZoomField {
    Zoom,
    Span,
    Range,
}

#[derive(Default, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct ChartPanel {
    pub zoom: Option<ZoomField>,
    /// A drag picks a range, even if the chart scrolls.
    pub selects: bool,
    /// Room is kept for one from the start, so that the first drawing has its final size.
    pub has_legend: bool,
    /// The chart scrolls to its focus again when this changes.
    pub anchor: Option<u32>,
    /// Code is coloured by whose it is.
    #[serde(skip)]
    pub shows_owners: bool,
    #[serde(skip)]
    pub request: Option<Question<Box<dyn Chart>, Viewport>>,
}

#[derive(Default, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct Panel {
    /// What it shows, for style sheets and the names of exports.
    pub name: &'static str,
    /// Differs from that of every other panel on the screen.
    pub id: String,
    /// Changes whenever what it shows does.
    pub key: String,
    pub controls: Vec<Control>,
    /// The effect of a pick. Without one, a pick selects the function or clears the selection.
    pub pick: Option<u32>,
    /// Only the command shows it.
    pub is_hidden: bool,
    /// The command prints it, though it is not the view's first table.
    #[serde(skip)]
    pub is_printed: bool,
    /// It has one of these two.
    pub table: Option<TablePanel>,
    pub chart: Option<ChartPanel>,
    /// What a comparison's rows are matched by.
    #[serde(skip)]
    pub by: Grouping,
}

impl Panel {
    pub fn table(request: Question<Table>, table: TablePanel) -> Self {
        let (name, listing) = (request.name, request.key.clone());
        let key = [listing.as_str(), table.chosen.as_ref().map_or("", |chosen| &chosen.key)].concat();
        let listing = if table.listing.is_empty() { listing } else { table.listing };
        let table = Some(TablePanel { request: Some(request), listing, ..table });
        Self { name, id: format!("{name}-table"), key, table, ..Self::default() }
    }

    pub fn chart<A: Hash + 'static>(
        name: &'static str,
        arguments: A,
        make: fn(&Session, &A, Viewport) -> Result<Box<dyn Chart>>,
    ) -> Self {
        let key = key_of(&(name, &arguments));
        let answer = Box::new(move |session: &Session, viewport| make(session, &arguments, viewport));
        let request = Some(Question { name, key: key.clone(), answer });
        let chart = Some(ChartPanel { request, ..ChartPanel::default() });
        Self { name, id: name.to_owned(), key, chart, ..Self::default() }
    }

    /// For a chart that does more than show itself.
    pub fn with_options(self, options: ChartPanel) -> Self {
        Self { chart: self.chart.map(|chart| ChartPanel { request: chart.request, ..options }), ..self }
    }

    pub fn with(mut self, controls: impl IntoIterator<Item = Option<Control>>) -> Self {
        self.controls.extend(controls.into_iter().flatten());
        self
    }

    pub fn brief(self) -> Self {
        Self { table: self.table.map(|table| TablePanel { is_brief: true, ..table }), ..self }
    }

    pub fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    pub fn on_row<'a>(self, context: &Context<'a>, pick: impl Fn(&mut ViewState, PickedRow) + 'a) -> Self {
        let pick = context.add_effect(Box::new(move |state, input| {
            if let Input::Row(row) = input {
                pick(state, row);
            }
            Ok(())
        }));
        Self { pick: Some(pick), ..self }
    }

    pub fn on_hit<'a>(self, context: &Context<'a>, pick: impl Fn(&mut ViewState, PickedHit) + 'a) -> Self {
        let pick = context.add_effect(Box::new(move |state, input| {
            if let Input::Hit(hit) = input {
                pick(state, hit);
            }
            Ok(())
        }));
        Self { pick: Some(pick), ..self }
    }
}

impl ChartPanel {
    pub fn zooming(field: ZoomField) -> Self {
        Self { zoom: Some(field), ..Self::default() }
    }
}

impl TablePanel {
    pub fn rows(&self) -> Result<&Question<Table>> {
        self.request.as_ref().ok_or_else(|| Error::new("This panel is no table."))
    }

    pub fn titled(heading: &'static str) -> Self {
        Self { heading, ..Self::default() }
    }

    pub fn sorted_by(self, column: &str) -> Self {
        Self { natural: column.to_owned(), ..self }
    }

    pub fn or_else(self, empty: &'static str) -> Self {
        Self { empty: Some(empty), ..self }
    }

    pub fn marking(self, chosen: Question<IsChosen>) -> Self {
        Self { chosen: Some(chosen), ..self }
    }

    pub fn marking_row(self, row: Option<u32>) -> Self {
        let is_chosen = |_: &Session, &row: &Option<u32>| {
            Ok(Box::new(move |it: &PageRow| Some(it.index) == row) as IsChosen)
        };
        self.marking(Question::new("row", row, is_chosen))
    }
}

/// The first panels of a view, which scroll together.
#[derive(Serialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct Stack {
    pub count: u32,
    pub note: Option<String>,
}

/// A view's panels. The command prints the first table and draws the first chart.
#[derive(Default)]
pub struct Layout {
    pub panels: Vec<Panel>,
    pub stack: Option<Stack>,
    /// Beside the pickers of part and metric.
    pub toolbar: Option<Control>,
}

impl<const N: usize> From<[Panel; N]> for Layout {
    fn from(panels: [Panel; N]) -> Self {
        Self { panels: panels.into(), ..Self::default() }
    }
}
