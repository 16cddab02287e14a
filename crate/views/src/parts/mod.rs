//! What views and filters are made of.

mod context;
mod control;
mod filter;
mod flag;
mod panel;
mod view;

pub use context::{Context, Input, PickedHit, PickedRow, SectionOverview};
pub use control::{Chip, Choice, Control, List, all, choice};
pub use filter::FilterField;
pub use flag::{Flag, parse_time, set};
pub use panel::{ChartPanel, Layout, Panel, Question, Stack, TablePanel, Viewport, Zoom, ZoomField};
pub use view::View;
