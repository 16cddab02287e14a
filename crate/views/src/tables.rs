//! The rows of a panel's table, a page at a time or as an export.

use model::{Error, Result, Symbols};
use report::{Arrangement, Page, Table, TextFormat};
use serde::{Deserialize, Serialize};

use crate::drawing::document_of;
use crate::parts::{TablePanel, ViewState};
use crate::screen::find_panel;
use crate::session::Session;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct PageRequest {
    pub state: ViewState,
    /// The id of one of that state's panels.
    pub panel: String,
    pub arrangement: Arrangement,
    pub offset: Option<u32>,
    /// Every row, if absent.
    pub limit: Option<u32>,
    /// For an export.
    pub format: Option<TextFormat>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    pub page: Page,
    /// The `index` of each row to mark. Null leaves it to the selected function.
    pub chosen: Option<Vec<u32>>,
    /// The source file that it lists.
    pub source_file: Option<String>,
}

pub fn page(session: &Session, request: &PageRequest) -> Result<Rows> {
    let (offset, limit) = (request.offset.unwrap_or(0) as usize, request.limit.unwrap_or(u32::MAX) as usize);
    let (page, panel) = arranged(session, request, |table, symbols, shown| {
        report::page(table, symbols, shown, offset, limit)
    })?;
    let is_chosen = panel.chosen.map(|chosen| (chosen.answer)(session, ())).transpose()?;
    let chosen = is_chosen
        .map(|is_chosen| page.rows.iter().filter(|row| is_chosen(row)).map(|row| row.index).collect());
    let source_file = panel.source_file.map_or(Ok(None), |file| (file.answer)(session, ()))?;
    Ok(Rows { page, chosen, source_file })
}

pub fn export(session: &Session, request: &PageRequest) -> Result<String> {
    let (limit, format) = (request.limit.unwrap_or(u32::MAX) as usize, request.format.unwrap_or_default());
    let write = |table: &_, symbols: &_, shown: &[u32]| {
        report::export(table, symbols, &shown[..shown.len().min(limit)], format)
    };
    Ok(arranged(session, request, write)?.0)
}

fn arranged<T>(
    session: &Session,
    request: &PageRequest,
    show: impl Fn(&Table, &Symbols, &[u32]) -> T,
) -> Result<(T, TablePanel)> {
    let (panel, _, pair) = find_panel(session, &request.state, &request.panel)?;
    let mut panel = panel.table.unwrap_or_default();
    let rows = panel.request.take().ok_or_else(|| Error::new("This panel is no table."))?;
    let (table, symbols) = (rows.table(session)?, &document_of(session, &pair).symbols);
    let shown = rows.arranged(session, symbols, &request.arrangement)?;
    Ok((show(&table, symbols, &shown), panel))
}
