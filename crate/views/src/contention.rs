//! The tables and the chart of cache lines.

use chart::line_map::LineMapChart;
use chart::{Chart, EmptyChart};
use model::Result;
use report::{Table, contention};

use super::{ChartSpec, Session, TableKind, TableSpec};

impl Session {
    pub(super) fn contention_table(&self, spec: &TableSpec) -> Result<Table> {
        let (document, analysis) = (&self.document, self.analysis(&spec.scope)?);
        match spec.kind {
            TableKind::CacheLine => contention::line_table(document, &analysis, spec.cacheline.as_deref()),
            _ => contention::table(document, &analysis, spec.group.as_deref().unwrap_or_default()),
        }
    }

    pub(super) fn line_map(&self, spec: &ChartSpec) -> Result<Box<dyn Chart>> {
        let analysis = self.analysis(&spec.scope)?;
        Ok(match contention::line_map(&self.document, &analysis, spec.cacheline.as_deref())? {
            Some(map) => Box::new(LineMapChart::new(map, spec.scroll.unwrap_or(0))),
            None => Box::new(EmptyChart("There is no access to draw.".to_owned())),
        })
    }
}
