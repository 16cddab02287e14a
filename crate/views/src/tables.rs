//! The rows of a panel's table, a page at a time or as an export.

use std::rc::Rc;

use model::{Error, Result};
use query::compare::Pair;
use query::ownership::Owners;
use report::writer::{Listed, Report, TextFormat};
use report::{Arranged, Arrangement, Page, Table};
use serde::{Deserialize, Serialize};

use crate::screen::{Screen, lay_out};
use crate::session::Session;
use crate::state::ViewState;

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct PageRequest {
    pub state: ViewState,
    /// The id of one of that state's panels.
    pub panel: String,
    pub offset: Option<u32>,
    /// Every row, if absent.
    pub limit: Option<u32>,
    /// For an export.
    pub format: Option<TextFormat>,
}

#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    pub page: Page,
    /// The order that they are in, which is the table's own if it lacks the state's column.
    pub arrangement: Arrangement,
    /// The `index` of each row to mark. Null leaves it to the selected function.
    pub chosen: Option<Vec<u32>>,
    /// The source file that it lists.
    pub source_file: Option<String>,
}

/// A panel's table, sorted and searched as its state says.
pub struct PanelRows {
    pub rows: Rc<Table>,
    shown: Rc<Arranged>,
    /// Whose symbols a comparison speaks in.
    pair: Option<Rc<Pair>>,
    screen: Screen,
}

impl PanelRows {
    pub fn new(session: &Session, state: &ViewState, id: &str) -> Result<Self> {
        let (screen, context) = lay_out(session, state)?;
        let panel = screen.panel(id)?;
        let (table, pair) = (
            panel.table.as_ref().ok_or_else(|| Error::new("This panel is no table."))?,
            context.pair(panel.by)?,
        );
        let shown = table.rows()?.arranged(
            session,
            &session.document_of(&pair).symbols,
            &table.arrangement,
            &table.natural,
        )?;
        Ok(Self { rows: table.rows()?.table(session)?, shown, pair, screen })
    }

    pub fn listed<'a>(&'a self, session: &'a Session, limit: usize) -> Listed<'a> {
        Listed {
            table: &self.rows,
            symbols: &session.document_of(&self.pair).symbols,
            shown: &self.shown.rows,
            limit,
        }
    }
}

pub fn page(session: &Session, request: &PageRequest) -> Result<Rows> {
    let arranged = PanelRows::new(session, &request.state, &request.panel)?;
    let Listed { table, symbols, shown, limit } =
        arranged.listed(session, request.limit.unwrap_or(u32::MAX) as usize);
    let mut page = report::page(table, symbols, shown, request.offset.unwrap_or(0) as usize, limit);
    for row in &mut page.rows {
        if let Some(function) = table.rows[row.index as usize].subject().and_then(|it| it.function(symbols)) {
            let owners = Owners::new(session.document_of(&arranged.pair), &arranged.screen.scope.filter);
            row.label.reason = owners.reason(function, arranged.screen.scope.filter.fold_libraries).cloned();
        }
    }
    let panel = arranged.screen.panel(&request.panel)?.table.as_ref();
    let is_chosen =
        panel.and_then(|it| it.chosen.as_ref()).map(|chosen| (chosen.answer)(session, ())).transpose()?;
    let chosen = is_chosen
        .map(|is_chosen| page.rows.iter().filter(|row| is_chosen(row)).map(|row| row.index).collect());
    let source_file =
        panel.and_then(|it| it.source_file.as_ref()).map_or(Ok(None), |file| (file.answer)(session, ()))?;
    Ok(Rows { page, arrangement: arranged.shown.arrangement.clone(), chosen, source_file })
}

pub fn export(session: &Session, request: &PageRequest) -> Result<String> {
    let arranged = PanelRows::new(session, &request.state, &request.panel)?;
    let tables = vec![arranged.listed(session, request.limit.unwrap_or(u32::MAX) as usize)];
    Ok(Report { tables, ..Report::default() }.write(request.format.unwrap_or(TextFormat::Csv)))
}
