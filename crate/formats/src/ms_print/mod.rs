//! The report that `ms_print` makes of a Massif file, whole or as people paste it.

mod depths;
mod grammar;
mod preamble;
mod reader;
mod report;
mod tree_text;

use memchr::memmem;

use crate::common::text::contains;
use crate::common::{Format, Match};

pub const FORMAT: Format = Format::new::<reader::Reader>("ms_print", "ms_print", detect);

/// How far to look for a row that was pasted without its heading.
const SHORT_PASTE: usize = 16 << 10;

fn detect(head: &[u8]) -> Match {
    let is_lone_row = |line: &[u8]| line.contains(&b',') && grammar::row(line).is_some();
    let has_node = || memmem::find_iter(head, b"% (").any(|at| is_node(&head[..at], &head[at + 3..]));
    if contains(head, b"useful-heap(B)")
        || contains(head, b"ms_print arguments:")
        || contains(head, b"Detailed snapshots: [")
        || has_node()
    {
        Match::Certain
    } else if head.len() < SHORT_PASTE && head.split(|&byte| byte == b'\n').any(is_lone_row) {
        Match::Possible
    } else {
        Match::No
    }
}

/// The two sides of `% (` in `->08.03% (20,000B) 0x1091F2: f`.
fn is_node(before: &[u8], after: &[u8]) -> bool {
    let digits = after.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',')).count();
    let has_arrow = before[before.len().saturating_sub(8)..].contains(&b'>');
    matches!(before, [.., b'.', b'0'..=b'9', b'0'..=b'9'])
        && digits > 0
        && after[digits..].strip_prefix(b"B)").is_some_and(|label| has_arrow || label.starts_with(b" (heap"))
}
