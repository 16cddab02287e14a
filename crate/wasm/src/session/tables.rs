use std::cell::RefCell;
use std::rc::Rc;

use proflens_core::query::{CallerTree, Costs, Grouping, Scope};
use proflens_core::report::{self, Arrangement, Expansion, Page, Table};
use proflens_core::{Error, Result};
use serde::Deserialize;

use super::Session;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TableKind {
    #[default]
    Costs,
    Allocations,
    Histograms,
}

/// Names a table. Each kind reads the fields that it needs; a flat struct keeps serde's code small.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct TableSpec {
    pub kind: TableKind,
    pub scope: Scope,
    pub by: Option<Grouping>,
    pub expansion: Option<Expansion>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(default)]
pub struct PageRequest {
    pub table: TableSpec,
    pub arrangement: Arrangement,
    pub offset: u32,
    pub limit: u32,
}

impl Session {
    pub fn page(&self, request: &PageRequest) -> Result<Page> {
        let table = self.table(&request.table)?;
        let symbols = &self.document.symbols;
        let key = (request.table.clone(), request.arrangement.clone());
        let shown = self.orders.get(&key, || Ok(report::arrange(&table, symbols, &request.arrangement)))?;
        Ok(report::page(&table, symbols, &shown, request.offset as usize, request.limit as usize))
    }

    pub(super) fn table(&self, spec: &TableSpec) -> Result<Rc<Table>> {
        let (document, scope) = (&self.document, &spec.scope);
        self.tables.get(spec, || match spec.kind {
            TableKind::Costs => {
                let by = spec.by.unwrap_or_default();
                Ok(report::cost_table(document, &*self.analysis(scope)?, by, &self.rows(scope, by)?))
            }
            TableKind::Histograms => Ok(report::histogram_table(&scope.section(document)?.histograms)),
            TableKind::Allocations => {
                let analysis = self.analysis(scope)?;
                let Costs::Stacks(stacks) = &analysis.costs else {
                    return Err(Error::new("This profile records no stacks."));
                };
                let tree = self.trees.get(scope, || Ok(RefCell::new(CallerTree::new(stacks))))?;
                let expansion = spec.expansion.clone().unwrap_or_default();
                Ok(report::tree_table(document, &analysis, stacks, &mut tree.borrow_mut(), &expansion))
            }
        })
    }
}
