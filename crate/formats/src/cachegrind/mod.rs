//! Cachegrind's files, and what cg_merge and cg_diff make of them. Callgrind's parser reads them.

mod detect;

use crate::common::Format;

pub const FORMAT: Format =
    Format::new("cachegrind", "Cachegrind", detect::detect, crate::callgrind::cachegrind_parser);
