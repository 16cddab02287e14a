use std::rc::Rc;

use model::Result;
use query::{Analysis, Grouping, Scope, TreeShape};
use report::compare::{Against, Pair};
use report::{Arrangement, Expansion, FunctionKey, Page, Side, Table, TextFormat};
use serde::Deserialize;

use super::Session;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TableKind {
    #[default]
    Costs,
    /// Self and inclusive alone, for a narrow panel.
    BriefCosts,
    Allocations,
    Histograms,
    Sites,
    Changes,
    Blocks,
    TopDown,
    BottomUp,
    Callers,
    Callees,
    HotLines,
    Source,
    Addresses,
    Durations,
    /// Memory accesses, grouped by the keys in `group`.
    Contention,
    /// The accesses to the one line in `cacheline`.
    CacheLine,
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
    pub selected: Option<FunctionKey>,
    /// A file and a line in it.
    pub line: Option<(String, u32)>,
    /// The snapshot that the scope's is compared with.
    pub since: Option<u32>,
    /// The id of one of DHAT's rankings.
    pub ranking: Option<String>,
    /// Changes when a source file is added, so that the table is built again.
    pub revision: Option<u32>,
    /// Gives the kind's counterpart for two runs.
    pub against: Option<Against>,
    /// What a comparison of costs is about: "self" (the default), "inclusive" or "calls".
    pub column: Option<String>,
    pub group: Option<Vec<String>>,
    pub cacheline: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct PageRequest {
    pub table: TableSpec,
    pub arrangement: Arrangement,
    pub offset: Option<u32>,
    /// Every row, if absent.
    pub limit: Option<u32>,
    /// For an export.
    pub format: Option<TextFormat>,
}

impl Session {
    pub fn page(&self, request: &PageRequest) -> Result<Page> {
        let (table, shown) = self.arranged(request)?;
        let (offset, limit) = (request.offset.unwrap_or(0), request.limit.unwrap_or(u32::MAX));
        let pair = self.pair_of_table(&request.table)?;
        Ok(report::page(&table, &self.document_of(&pair).symbols, &shown, offset as usize, limit as usize))
    }

    pub fn export(&self, request: &PageRequest) -> Result<String> {
        let (table, shown) = self.arranged(request)?;
        let shown = &shown[..shown.len().min(request.limit.unwrap_or(u32::MAX) as usize)];
        let pair = self.pair_of_table(&request.table)?;
        Ok(report::export(
            &table,
            &self.document_of(&pair).symbols,
            shown,
            request.format.unwrap_or_default(),
        ))
    }

    fn arranged(&self, request: &PageRequest) -> Result<(Rc<Table>, Rc<Vec<u32>>)> {
        let table = self.table(&request.table)?;
        let key = (request.table.clone(), request.arrangement.clone());
        let pair = self.pair_of_table(&request.table)?;
        let shown = self.orders.get(&key, || {
            Ok(report::arrange(&table, &self.document_of(&pair).symbols, &request.arrangement))
        })?;
        Ok((table, shown))
    }

    fn pair_of_table(&self, spec: &TableSpec) -> Result<Option<Rc<Pair>>> {
        self.pair_for(&spec.scope, spec.against, spec.grouping())
    }

    pub(super) fn table(&self, spec: &TableSpec) -> Result<Rc<Table>> {
        self.tables.get(spec, || self.build_table(spec))
    }

    fn build_table(&self, spec: &TableSpec) -> Result<Table> {
        if let Some(against) = spec.against {
            return self.compared_table(spec, against);
        }
        let (document, scope, symbols) = (&self.document, &spec.scope, &self.document.symbols);
        let analysis = &*self.analysis(scope)?;
        let centre = || self.centre(scope, spec.selected.as_ref()).ok();
        let calls = |side| {
            centre().map(|node| report::calls_table(analysis, symbols, node, side)).unwrap_or_default()
        };
        let tree = |is_inverted, is_by_line| {
            let tree = self.tree(scope, TreeShape { is_inverted, is_by_line })?;
            Ok(report::tree_table(
                document,
                analysis,
                &mut tree.borrow_mut(),
                &spec.expansion.clone().unwrap_or_default(),
            ))
        };
        Ok(match spec.kind {
            TableKind::Costs => self.cost_table(analysis, spec.by.unwrap_or_default())?,
            TableKind::BriefCosts => {
                let mut table = self.cost_table(analysis, Grouping::Function)?;
                table.columns.truncate(2);
                table
            }
            TableKind::Histograms => report::histogram_table(&scope.section(document)?.histograms),
            TableKind::Allocations => return tree(true, true),
            TableKind::TopDown => return tree(false, false),
            TableKind::BottomUp => return tree(true, false),
            TableKind::Sites => report::site_table(scope.heap(document)?, &self.sites(scope)?),
            TableKind::Changes => {
                let since = self.analysis(&Scope { snapshot: spec.since, ..scope.clone() })?;
                let [a, b] = [&*since, analysis].map(|analysis| analysis.snapshot.unwrap_or(0));
                report::change_table(scope.heap(document)?, &self.sites(scope)?, a.min(b), a.max(b))
            }
            TableKind::Blocks => {
                report::blocks::table(document, scope, spec.ranking.as_deref().unwrap_or_default())?
            }
            TableKind::Contention | TableKind::CacheLine => self.contention_table(spec)?,
            TableKind::Durations => self.duration_table(scope)?,
            TableKind::Callers => calls(Side::Callers),
            TableKind::Callees => calls(Side::Callees),
            TableKind::HotLines => report::hot_lines_table(document, analysis, &self.places(scope)?),
            TableKind::Source => {
                let Some(at) = self.location(spec)? else { return Ok(Table::default()) };
                let source =
                    self.sources.iter().find(|(file, _)| *file == at.file).map(|(_, text)| text.as_str());
                report::source_table(document, analysis, &self.places(scope)?, &at, source)
            }
            TableKind::Addresses => {
                let Some(node) = centre() else { return Ok(Table::default()) };
                let function = analysis.graph(symbols).nodes[node].function;
                report::address_table(document, analysis, &query::places(document, analysis, Some(function)))
            }
        })
    }

    fn cost_table(&self, analysis: &Analysis, by: Grouping) -> Result<Table> {
        let (document, rows) = (&self.document, self.rows(&analysis.scope, by)?);
        let mut table = report::cost_table(document, analysis, by, &rows);
        if let Some(formula) = query::attempts(analysis.section(document), &analysis.formula.metric.name) {
            let mut scope = analysis.scope.clone();
            scope.filter.minimum = 0.0;
            let attempts = Analysis::of_formula(document, &scope, formula)?;
            report::add_miss_rates(
                &mut table,
                &rows,
                &query::rows(document, &attempts, by),
                &attempts.formula.metric.title,
            );
        }
        Ok(table)
    }
}
