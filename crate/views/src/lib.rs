//! Turns a viewer's state into a [`Screen`] of panels and controls, and answers for those panels.

mod drawing;
mod filters;
mod overview;
mod parts;
mod screen;
mod session;
mod tables;
mod view;

pub use drawing::{DrawRequest, Drawings, Picture, PreparedChart};
pub use filters::filters;
pub use overview::{Overview, comparison_overview, overview, section_overview};
pub use parts::{Chip, Control, FIELDS, Flag, Input, Quantity, SectionOverview, ViewState};
pub use query::{WantedFiles, source_refusal};
pub use screen::{Act, Acted, Screen, act, apply_flags, flags, screen, section};
pub use session::{
    CompareRequest, SelectionRequest, Session, TopRequest, TrendBuilder, TrendOptions, TrendRequest,
};
pub use tables::{PageRequest, Rows, export, page};
