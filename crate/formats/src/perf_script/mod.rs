//! The text of `perf script`, and of Android's simpleperf, with any choice of fields.

mod detect;
pub(crate) mod frame;
pub(crate) mod header;
mod reader;
mod sections;
mod stack;
mod words;

use super::Format;

pub const FORMAT: Format = Format {
    name: "perf-script",
    title: "perf script",
    detect: detect::detect,
    parser: || Box::new(reader::Reader::default()),
};
