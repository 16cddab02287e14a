//! The report that `ms_print` makes of a Massif file, whole or as people paste it.

mod depths;
mod detect;
mod grammar;
mod preamble;
mod reader;
mod report;
mod tree_text;

use super::Format;

pub const FORMAT: Format = Format {
    name: "ms_print",
    title: "ms_print",
    detect: detect::detect,
    parser: || Box::new(reader::Reader::default()),
};
