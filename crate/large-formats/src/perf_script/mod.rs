//! The text of `perf script`, and of Android's simpleperf, with any choice of fields.

mod detect;
pub mod frame;
pub mod header;
mod reader;
mod sections;
mod stack;
mod words;

use crate::common::{Format, Layout};

pub const FORMAT: Format =
    Format::new::<reader::Reader>("perf-script", "perf script", detect::detect).with(Layout::Indented);
