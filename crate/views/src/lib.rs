//! Turns a viewer's state into a [`Screen`] of panels and controls, and answers for those panels.

pub mod command;
mod drawing;
mod filters;
mod opened;
mod overview;
mod parts;
pub mod request;
mod screen;
mod session;
mod state;
mod tables;
mod view;

pub use drawing::{DrawRequest, Drawings, Picture, PreparedChart};
pub use filters::filters;
pub use opened::Opened;
pub use overview::{Overview, overview, pair_overview, section_overview};
pub use parts::{Chip, Control, Flag, Input, SectionOverview};
pub use query::scaling::parse_sizes;
pub use query::source_refusal;
pub use screen::{Act, Acted, Screen, act, screen, section};
pub use session::{RowsRequest, SelectionRequest, Session, SourceText};
pub use state::{Cause, FIELDS, Field, Quantity, ViewState};
pub use tables::{PageRequest, Rows, export, page};
