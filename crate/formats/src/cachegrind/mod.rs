//! Cachegrind's files, and what cg_merge and cg_diff make of them. Callgrind's parser reads them.

mod detect;

use super::Format;

pub(super) const FORMAT: Format = Format {
    name: "cachegrind",
    title: "Cachegrind",
    detect: detect::detect,
    parser: super::callgrind::cachegrind_parser,
};
