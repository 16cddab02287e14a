//! What views and filters are made of.

mod context;
mod control;
mod flag;
mod panel;
mod state;

pub use context::{Context, Input, PickedRow, SectionOverview};
pub use control::{Chip, Choice, Control, List, choice};
pub use flag::{Flag, parse_time};
pub use panel::{ChartPanel, Layout, Panel, Request, Stack, TablePanel, Viewport, ZoomField};
pub use state::{FIELDS, Quantity, ViewState};
