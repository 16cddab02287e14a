//! The JSON of Valgrind's DHAT, file versions 1 and 2, and of the Rust crates that write the same.

mod header;
mod reader;
mod records;
mod section;

use memchr::memmem;

use crate::common::{Format, Match};

pub const FORMAT: Format = Format::new::<reader::Reader>("dhat", "DHAT", detect);

fn detect(head: &[u8]) -> Match {
    let has_key = |key: &[u8]| {
        memmem::find_iter(head, key).any(|at| head[at + key.len()..].trim_ascii_start().starts_with(b":"))
    };
    // The second pair is for an excerpt, which the parser explains.
    Match::certain_if(has_key(b"\"dhatFileVersion\"") || (has_key(b"\"tbk\"") && has_key(b"\"fs\"")))
}
