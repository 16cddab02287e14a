//! Query results put into words and tables, ready to show.

pub mod api;
pub mod block_detail;
pub mod budget;
mod facts;
pub mod findings;
mod line_map;
mod selection;
pub mod series;
pub mod tables;
pub mod text;
pub mod writer;

pub use facts::{Fact, compared_facts, heap_facts, total_facts};
pub use line_map::{LineMap, line_map};
pub use query::{FunctionKey, Side};
pub use selection::{Selection, compared_selection, selection};
pub use tables::{
    Amounts, Arranged, Arrangement, Branch, Cells, Column, ESTIMATE_NOTE, Expansion, Location, PERCENTILES,
    Page, PageRow, RowName, Sought, Table, Versions, add_miss_rates, ancestors, arrange, assembly_table,
    calls_table, change_table, compared_source_table, cost_table, duration_table, histogram_table,
    hot_lines_table, hottest_line, page, process_table, short_command, site_table, source_table,
    total_phrase, tree_table,
};
pub use text::Label;
