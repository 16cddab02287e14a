//! Massif's output, and what vgdb, `--xtree-memory` and heaptrack write in the same form.

pub mod grammar;
mod outline;
mod paths;
mod reader;
pub mod time;
pub mod timeline;
mod tree;
pub mod xtree;

use memchr::{memmem, memrchr};

use crate::common::{Format, Match};

pub const FORMAT: Format = Format::new::<reader::Reader>("massif", "Massif", detect);

fn detect(head: &[u8]) -> Match {
    let starts_a_line = |key: &[u8]| {
        memmem::find_iter(head, key).any(|at| {
            // Looking back only a little keeps a line full of keys linear.
            let before = &head[at.saturating_sub(80)..at];
            before[memrchr(b'\n', before).map_or(0, |end| end + 1)..].trim_ascii().is_empty()
        })
    };
    // heaptrack 1.4 writes the header last, so either mark has to do.
    if starts_a_line(b"mem_heap_B=") || (starts_a_line(b"time_unit: ") && starts_a_line(b"cmd: ")) {
        Match::Certain
    } else if head.starts_with(b"desc: --") || head.starts_with(b"desc: (none)") {
        Match::Possible
    } else {
        Match::No
    }
}
