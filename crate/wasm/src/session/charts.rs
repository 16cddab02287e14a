use proflens_chart::{
    Chart, Context, Drawn, HeapChart, HistogramChart, Hit, Painter, Palette, Point, Surface, Theme, TopChart,
};
use proflens_core::query::{Grouping, Scope, Subject};
use proflens_core::report::FunctionKey;
use proflens_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Session, TableKind, TableSpec};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    #[default]
    Top,
    Heap,
    Histogram,
}

/// Names a chart. Each kind reads the fields that it needs.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct ChartSpec {
    pub kind: ChartKind,
    pub scope: Scope,
    pub by: Option<Grouping>,
    /// The id of the column to rank by.
    pub column: Option<String>,
    /// How many to rank; as many as fit if absent.
    pub count: Option<u32>,
    pub selected: Option<FunctionKey>,
    pub zoom: Option<(f64, f64)>,
    /// An index into the section's histograms.
    pub histogram: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct DrawRequest {
    /// Keeps the drawing for hit testing, in place of the slot's last one.
    pub slot: Option<u32>,
    pub chart: ChartSpec,
    pub width: u32,
    /// What is free. The chart may take more.
    pub height: u32,
    pub theme: Theme,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub drawn: Drawn,
}

pub struct PreparedChart {
    slot: Option<u32>,
    chart: Box<dyn Chart>,
    size: (u32, u32),
    theme: Theme,
    palette: Palette,
}

impl PreparedChart {
    pub fn size(&self) -> (u32, u32) {
        self.size
    }
}

/// Keeps a canvas within what browsers allow.
const LONGEST_SIDE: u32 = 8000;

impl Session {
    /// The first of two steps, since a surface needs the chart's size.
    pub fn prepare(&self, request: &DrawRequest) -> Result<PreparedChart> {
        let chart = self.chart(&request.chart)?;
        let size =
            (request.width.clamp(1, LONGEST_SIDE), chart.height(request.height).clamp(1, LONGEST_SIDE));
        let palette = self.palette_for(&request.chart.scope)?;
        Ok(PreparedChart { slot: request.slot, chart, size, theme: request.theme.clone(), palette })
    }

    pub fn draw(&mut self, mut prepared: PreparedChart, surface: &mut dyn Surface) -> Picture {
        let (width, height) = prepared.size;
        let painter = Painter::new(surface, width, height);
        painter.fill(painter.bounds(), prepared.theme.background);
        let context =
            Context { document: &self.document, theme: &prepared.theme, palette: &prepared.palette };
        let drawn = prepared.chart.draw(&painter, &context);
        if let Some(slot) = prepared.slot {
            self.release(slot);
            self.charts.push(prepared);
        }
        Picture { width, height, drawn }
    }

    pub fn hit(&self, slot: u32, point: Point) -> Option<Hit> {
        let PreparedChart { chart, theme, palette, .. } =
            self.charts.iter().find(|kept| kept.slot == Some(slot))?;
        chart.hit(point, &Context { document: &self.document, theme, palette })
    }

    pub fn release(&mut self, slot: u32) {
        self.charts.retain(|kept| kept.slot != Some(slot));
    }

    fn chart(&self, spec: &ChartSpec) -> Result<Box<dyn Chart>> {
        let scope = &spec.scope;
        let selected = spec.selected.as_ref().and_then(|key| key.find(&self.document.symbols));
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
                let snapshot = scope.snapshot.map(|index| index as usize);
                Box::new(HeapChart::new(scope.section as usize, self.sites(scope)?, snapshot, spec.zoom))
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

    /// Colours are ranked once, by the first view, so that they stay with their functions whatever is
    /// picked later. Only bands, which must differ from each other, can take a new one.
    fn palette_for(&self, scope: &Scope) -> Result<Palette> {
        let first_view = || {
            let mut palette = Palette::default();
            let scope = Scope::default();
            if let Ok(sites) = self.sites(&scope) {
                palette.reserve(sites.iter().map(|site| site.function));
            } else if let Ok(rows) = self.rows(&scope, Grouping::Function) {
                palette.reserve(rows.iter().filter_map(|row| row.subject.function(&self.document.symbols)));
            }
            palette
        };
        let mut palette = self.palette.get_or_init(first_view).clone();
        if scope.heap(&self.document).is_ok() {
            palette.reserve(self.sites(scope)?.iter().map(|site| site.function));
        }
        Ok(palette)
    }
}
