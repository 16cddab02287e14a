//! Reads the bytes of a profile into the model. Each layer uses only those before it:
//!
//! 1. `input`: compression, encodings, lines and JSON.
//! 2. `common` and `call_log`: what a format is, and the parts that several formats share.
//! 3. `paste`, and one module for each format. Only a dialect uses another format: Cachegrind and the
//!    annotate reports use Callgrind, ms_print uses Massif, and perf mem uses perf script.
//! 4. The files beside this one, which put the layers together.
//!
//! `input`, `common` and the formats whose files grow large are in `hot/`, which is compiled for speed.
//! To add a format, write its module and list it in [`FORMATS`].

mod annotate;
mod bpftrace;
mod cachegrind;
mod call_log;
mod dhat;
mod loader;
mod lttng;
mod massif_legacy;
mod memcheck;
mod ms_print;
mod paste;
mod perf_c2c;
mod perf_mem;
mod pprof;
mod relation;
mod trace_event;
mod unsupported;

pub use common::{Format, Match};
pub use input::is_program;
pub use large_formats::input;
use large_formats::{callgrind, common, dtrace, folded, heaptrack, massif, perf_script};
pub use loader::{Loader, is_profile, load};
pub use relation::{Relation, is_surely_profile, relation};

/// Where two formats are equally sure of a file, the earlier one reads it.
pub const FORMATS: &[Format] = &[
    pprof::FORMAT,
    heaptrack::FORMAT,
    dhat::FORMAT,
    trace_event::FORMAT,
    massif::FORMAT,
    cachegrind::FORMAT,
    callgrind::FORMAT,
    ms_print::FORMAT,
    massif_legacy::FORMAT,
    memcheck::FORMAT,
    lttng::FORMAT,
    perf_c2c::FORMAT,
    perf_mem::FORMAT,
    perf_script::FORMAT,
    annotate::FORMAT,
    bpftrace::FORMAT,
    dtrace::FORMAT,
    folded::FORMAT,
];
