//! What views and filters are made of.

mod context;
mod control;
mod flag;
mod panel;
mod state;

pub use context::{Context, Input, PickedHit, PickedRow, SectionOverview};
pub use control::{Chip, Choice, Control, List, all, choice};
pub use flag::{Flag, parse_time, set};
pub use panel::{ChartPanel, Layout, Panel, Request, Stack, TablePanel, Viewport, Zoom, ZoomField};
pub use state::{FIELDS, Quantity, ViewState};
