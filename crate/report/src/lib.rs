//! Query results put into words and tables, ready to show.

pub mod api;
pub mod blocks;
mod calls_table;
pub mod compare;
pub mod contention;
mod cost_table;
mod duration_table;
mod export;
mod facts;
pub mod findings;
mod histogram_table;
mod label;
mod overview;
mod page;
mod selection;
mod site_table;
mod source_table;
mod table;
pub mod text;
mod tree_table;

pub use calls_table::{Side, calls_table};
pub use cost_table::{add_miss_rates, cost_table, total_phrase};
pub use duration_table::duration_table;
pub use export::{TextFormat, export, folded, markdown_text};
pub use facts::Fact;
pub use histogram_table::{PERCENTILES, histogram_table};
pub use label::{FunctionKey, Label};
pub use overview::{Choice, Overview, SectionOverview, View, metric_choice, overview, section_overview};
pub use page::{Arrangement, Page, arrange, page};
pub use selection::{Selection, selection};
pub use site_table::{change_table, site_table};
pub use source_table::{Location, address_table, hot_lines_table, hottest_line, source_table};
pub use table::{Amounts, Branch, Cells, Column, RowName, Table};
pub use tree_table::{ESTIMATE_NOTE, Expansion, tree_table};
