//! Query results put into words and tables, ready to show.

mod cost_table;
mod histogram_table;
mod label;
mod overview;
mod page;
mod table;
mod tree_table;

pub use cost_table::{cost_table, total_phrase};
pub use histogram_table::{PERCENTILES, histogram_table};
pub use label::{FunctionKey, Label};
pub use overview::{Fact, Overview, SectionOverview, View, overview, section_overview};
pub use page::{Arrangement, Page, arrange, page};
pub use table::{Amounts, Branch, Cells, Column, RowName, Table};
pub use tree_table::{Expansion, tree_table};
