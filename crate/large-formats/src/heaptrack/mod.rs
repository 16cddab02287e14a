//! heaptrack's own files, after `heaptrack_interpret`: file versions 1 to 3.

mod grammar;
mod ledger;
mod reader;

use crate::common::parsing::*;
use crate::common::{Format, Layout, Match};

pub const FORMAT: Format =
    Format::new::<reader::Reader>("heaptrack", "heaptrack", detect).with(Layout::Verbatim);

/// The version, and then the program.
fn detect(head: &[u8]) -> Match {
    let version = (tag::<_, _, ()>("v "), hex_digit1, opt((char(' '), hex_digit1)), multispace1);
    Match::certain_if((multispace0, version, one_of("xXAIms"), one_of(" \r\n")).parse(head).is_ok())
}
