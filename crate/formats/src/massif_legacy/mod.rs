//! `massif.PID.txt`, the report of Massif before Valgrind 3.3. It gives shares of spacetime, which is
//! bytes multiplied by how long they lived.

mod contexts;
mod grammar;
mod html;
mod reader;

use crate::common::text::contains;
use crate::common::{Format, Match};

pub const FORMAT: Format =
    Format::new("massif-legacy", "Massif before 3.3", detect, || Box::new(reader::Reader::default()));

fn detect(head: &[u8]) -> Match {
    if contains(head, b"spacetime")
        && contains(head, b"accounted")
        && (contains(head, b"% of") || contains(head, b"%</a> of"))
        && (contains(head, b"Called") || contains(head, b" 0x"))
    {
        Match::Certain
    } else {
        Match::No
    }
}
