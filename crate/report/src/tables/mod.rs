//! Every table, and how one is sorted and paged.

mod block_callers;
pub mod blocks;
mod calls;
pub mod compare;
pub mod contention;
mod costs;
mod durations;
mod histograms;
mod hot_lines;
mod listing;
mod page;
mod processes;
mod sites;
mod table;
mod tree;

pub use calls::calls_table;
pub use costs::{add_miss_rates, cost_table, total_phrase};
pub use durations::duration_table;
pub use histograms::{PERCENTILES, histogram_table};
pub use hot_lines::{Location, hot_lines_table, hottest_line};
pub use listing::{CodeLine, Versions, assembly_table, compared_source_table, source_table};
pub(crate) use page::cell;
pub use page::{Arranged, Arrangement, Page, PageRow, arrange, page};
pub use processes::{process_table, short_command};
pub use sites::{change_table, site_table};
pub use table::{Amounts, Branch, Cells, Column, RowName, Table};
pub use tree::{ESTIMATE_NOTE, Expansion, Sought, ancestors, tree_table};
