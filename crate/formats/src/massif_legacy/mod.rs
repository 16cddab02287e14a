//! `massif.PID.txt`, the report of Massif before Valgrind 3.3. It gives shares of spacetime, which is
//! bytes multiplied by how long they lived.

mod contexts;
mod grammar;
mod html;
mod reader;

use crate::common::text::contains;
use crate::common::{Format, Match};

pub const FORMAT: Format = Format::new::<reader::Reader>("massif-legacy", "Massif before 3.3", detect);

fn detect(head: &[u8]) -> Match {
    let has = |text: &[u8]| contains(head, text);
    let has_share = || has(b"accounted") && (has(b"% of") || has(b"%</a> of"));
    Match::certain_if(has(b"spacetime") && has_share() && (has(b"Called") || has(b" 0x")))
}
