//! The report that `ms_print` makes of a Massif file, whole or as people paste it.

mod depths;
mod detect;
mod grammar;
mod preamble;
mod reader;
mod report;
mod tree_text;

use crate::common::Format;

pub const FORMAT: Format =
    Format::new("ms_print", "ms_print", detect::detect, || Box::new(reader::Reader::default()));
