//! One module a format. To add one, write its module and list it in [`FORMATS`].

mod annotate;
mod bpftrace;
mod cachegrind;
mod call_log;
mod callgrind;
mod detector;
mod dhat;
mod dtrace;
mod folded;
mod lttng;
mod massif;
mod massif_legacy;
mod ms_print;
mod perf_c2c;
mod perf_mem;
mod perf_script;
mod trace_event;
mod unsupported;

pub(crate) use detector::{Detector, Verdict};
pub(crate) use unsupported::{explain_binary, explain_text};

use crate::input::{Line, Lines};
use crate::model::Builder;
use crate::{Error, Result};

/// Where two formats are equally sure of a file, the earlier one reads it.
pub const FORMATS: &[Format] = &[
    rare(dhat::FORMAT),
    rare(trace_event::FORMAT),
    massif::FORMAT,
    rare(cachegrind::FORMAT),
    callgrind::FORMAT,
    rare(ms_print::FORMAT),
    rare(massif_legacy::FORMAT),
    rare(lttng::FORMAT),
    rare(perf_c2c::FORMAT),
    rare(perf_mem::FORMAT),
    rare(perf_script::FORMAT),
    rare(annotate::FORMAT),
    rare(bpftrace::FORMAT),
    dtrace::FORMAT,
    rare(folded::FORMAT),
];

/// The lean engine recognises such a format, and leaves reading it to the full one.
const fn rare(format: Format) -> Format {
    if cfg!(feature = "full") { format } else { Format { parser: || Box::new(LeftOut), ..format } }
}

struct LeftOut;

impl Parser for LeftOut {
    fn read(&mut self, _: &mut Lines, _: &mut Builder) -> Result<()> {
        Err(Error::needs_full())
    }

    fn end_file(&mut self, _: Option<Line>, _: &mut Builder) -> Result<()> {
        Err(Error::needs_full())
    }

    fn finish(self: Box<Self>, _: &mut Builder) -> Result<()> {
        Err(Error::needs_full())
    }
}

pub struct Format {
    /// The public name.
    pub name: &'static str,
    /// The name in messages.
    pub title: &'static str,
    /// Judges the start of a file: whole lines, or all of a short file. Where one line fills most of the
    /// head it is given cut off, and only `Certain` counts.
    pub detect: fn(head: &[u8]) -> Match,
    pub parser: fn() -> Box<dyn Parser>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// The lines fit, but might fit something else.
    Possible,
    /// The text holds a mark that only this format has.
    Certain,
}

/// Reads all the files that are opened together, one after the other.
pub trait Parser {
    /// Reads the next lines. Where one batch ends and the next begins must not matter.
    fn read(&mut self, _lines: &mut Lines, _out: &mut Builder) -> Result<()> {
        Ok(())
    }

    /// Whether the text goes to `read_chunk` in place of `read`, for formats in which lines mean nothing.
    fn reads_chunks(&self) -> bool {
        false
    }

    /// Reads the next bytes of text. Where one chunk ends and the next begins must not matter.
    fn read_chunk(&mut self, _chunk: &[u8], _out: &mut Builder) -> Result<()> {
        Ok(())
    }

    /// Comes before `end_file` if the last line is `width` spaces without a newline.
    fn end_in_indentation(&mut self, _width: usize, _line: u64, _out: &mut Builder) {}

    /// `unfinished` is the last line if no newline ends it, and was not passed to `read`.
    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()>;

    /// Adds the sections that span files. With no section at all, it says why in an error.
    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()>;
}
