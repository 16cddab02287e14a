//! The tables and the chart of cache lines.

use proflens_chart::{Chart, EmptyChart};
use proflens_core::Result;
use proflens_core::report::Table;

use super::{ChartSpec, Session, TableSpec};

impl Session {
    pub(super) fn contention_table(&self, _: &TableSpec) -> Result<Table> {
        Ok(Table::default())
    }

    pub(super) fn line_map(&self, _: &ChartSpec) -> Result<Box<dyn Chart>> {
        Ok(Box::new(EmptyChart(String::new())))
    }
}
