use chart::accesses::AccessChart;
use chart::{Chart, EmptyChart, FlameChart, GraphChart, HeapChart, HistogramChart, Matches, TopChart};
use model::{Error, Result};
use query::{Grouping, Scope, Search, Subject, TreeShape};
use report::FunctionKey;
use report::compare::Against;
use serde::Deserialize;

use super::{Session, TableKind, TableSpec};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    #[default]
    Top,
    Heap,
    Histogram,
    Flame,
    Graph,
    Accesses,
    LineMap,
    Timeline,
    Activity,
    Durations,
}

/// Names a chart. Each kind reads the fields that it needs.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct ChartSpec {
    pub kind: ChartKind,
    pub scope: Scope,
    pub by: Option<Grouping>,
    /// The id of the column to rank by; in a comparison, the quantity whose change ranks.
    pub column: Option<String>,
    /// How many to rank; as many as fit if absent.
    pub count: Option<u32>,
    pub selected: Option<FunctionKey>,
    pub zoom: Option<(f64, f64)>,
    /// An index into the section's histograms.
    pub histogram: Option<u32>,
    /// The snapshot that the scope's is compared with.
    pub since: Option<u32>,
    /// A row of the table of blocks, whose ranking is in `column`; or the timeline's thread to show.
    pub row: Option<u32>,
    /// The timeline's rows are thin.
    pub dense: Option<bool>,
    pub inverted: Option<bool>,
    pub search: Option<String>,
    /// How far a chart with a content height is scrolled.
    pub scroll: Option<u32>,
    /// Gives the kind's counterpart for two runs.
    pub against: Option<Against>,
    pub cacheline: Option<String>,
}

impl Session {
    pub(super) fn chart(&self, spec: &ChartSpec, width: u32) -> Result<Box<dyn Chart>> {
        if let Some(against) = spec.against {
            return self.compared_chart(spec, against);
        }
        let scope = &spec.scope;
        let selected = self.function(spec.selected.as_ref());
        Ok(match spec.kind {
            ChartKind::Top => {
                let table = TableSpec {
                    kind: TableKind::Costs,
                    scope: scope.clone(),
                    by: spec.by,
                    ..TableSpec::default()
                };
                let (column, count) =
                    (spec.column.as_deref().unwrap_or(""), spec.count.map(|count| count as usize));
                Box::new(TopChart::new(self.table(&table)?, column, count, selected.map(Subject::Function)))
            }
            ChartKind::Heap => {
                let snapshot = [scope.snapshot, spec.since].map(|index| index.map(|index| index as usize));
                Box::new(HeapChart::new(scope.section as usize, self.sites(scope)?, snapshot, spec.zoom))
            }
            ChartKind::Flame => {
                let (analysis, symbols) = (self.analysis(scope)?, &self.document.symbols);
                let shape = TreeShape { is_inverted: spec.inverted == Some(true), is_by_line: false };
                let mut chart = FlameChart::new(analysis.clone(), self.tree(scope, shape)?, spec.zoom);
                (chart.scroll, chart.selected) = (spec.scroll.unwrap_or(0), selected);
                let text = spec.search.clone().unwrap_or_default();
                if let Some(search) = Search::new(&text) {
                    chart.matches = Some(self.matches.get(&(scope.clone(), text), || {
                        let is_match = search.marks(symbols);
                        Ok(Matches {
                            cost: query::marked_cost(&analysis, symbols, &is_match),
                            cost_before: 0,
                            is_match,
                        })
                    })?);
                }
                Box::new(chart)
            }
            ChartKind::Accesses => {
                let (ranking, row) =
                    (spec.column.as_deref().unwrap_or_default(), spec.row.unwrap_or(0) as usize);
                match AccessChart::new(&self.document, scope, ranking, row) {
                    Ok(chart) => Box::new(chart),
                    Err(error) => Box::new(EmptyChart(error.message)),
                }
            }
            ChartKind::LineMap | ChartKind::Timeline | ChartKind::Activity | ChartKind::Durations => {
                match spec.kind {
                    ChartKind::Timeline => self.timeline_chart(spec)?,
                    ChartKind::Activity => self.activity_strip(scope)?,
                    ChartKind::Durations => self.duration_chart(spec)?,
                    _ => self.line_map(spec)?,
                }
            }
            ChartKind::Graph => {
                let analysis = self.analysis(scope)?;
                match self.centre(scope, spec.selected.as_ref()) {
                    Ok(centre) => Box::new(GraphChart::new(analysis, &self.document.symbols, centre, width)),
                    Err(error) => Box::new(EmptyChart(error.message)),
                }
            }
            ChartKind::Histogram => {
                let index = spec.histogram.unwrap_or(0) as usize;
                let found = scope.section(&self.document)?.histograms.get(index);
                Box::new(HistogramChart::new(
                    found.ok_or_else(|| Error::new("There is no such histogram."))?.clone(),
                ))
            }
        })
    }
}
