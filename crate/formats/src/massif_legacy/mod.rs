//! `massif.PID.txt`, the report of Massif before Valgrind 3.3. It gives shares of spacetime, which is
//! bytes multiplied by how long they lived.

mod contexts;
mod grammar;
mod html;
mod reader;

use memchr::memmem;

use super::{Format, Match};

pub const FORMAT: Format = Format {
    name: "massif-legacy",
    title: "Massif before 3.3",
    detect,
    parser: || Box::new(reader::Reader::default()),
};

fn detect(head: &[u8]) -> Match {
    let holds = |mark: &[u8]| memmem::find(head, mark).is_some();
    if holds(b"spacetime")
        && holds(b"accounted")
        && (holds(b"% of") || holds(b"%</a> of"))
        && (holds(b"Called") || holds(b" 0x"))
    {
        Match::Certain
    } else {
        Match::No
    }
}
