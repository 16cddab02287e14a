//! Chrome's Trace Event JSON, as uftrace, clang, viztracer and Chromium write it.

mod event;
mod reader;
mod recording;

use memchr::memmem;

use crate::common::{Format, Match};

pub const FORMAT: Format = Format::new::<reader::Reader>("trace-event", "Trace Event JSON", detect);

fn detect(head: &[u8]) -> Match {
    let has_key = |key: &[u8], value_start: &[u8]| {
        memmem::find_iter(head, key).any(|at| {
            let value = head[at + key.len()..].trim_ascii_start().strip_prefix(b":");
            matches!(head[..at].trim_ascii_end().last(), Some(b'{' | b','))
                && value.is_some_and(|value| value.trim_ascii_start().starts_with(value_start))
        })
    };
    let has_event = || has_key(b"\"ph\"", b"\"") && (has_key(b"\"ts\"", b"") || has_key(b"\"pid\"", b""));
    Match::certain_if(has_key(b"\"traceEvents\"", b"[") || has_event())
}
