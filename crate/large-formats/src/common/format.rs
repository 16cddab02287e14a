//! What a format provides: a name, a detector and a parser.

use model::{Builder, Result};

use crate::input::{Line, LineSplitter, Lines};

pub struct Format {
    /// The public name.
    pub name: &'static str,
    /// The name in messages.
    pub title: &'static str,
    /// Judges the start of a file: whole lines, or all of a short file. Where one line fills most of the
    /// head it is given cut off, and only `Certain` counts.
    pub detect: fn(head: &[u8]) -> Match,
    pub parser: fn() -> Box<dyn Parser>,
    pub layout: Layout,
}

impl Format {
    pub const fn new<P>(name: &'static str, title: &'static str, detect: fn(&[u8]) -> Match) -> Self
    where
        P: Parser + Default + 'static,
    {
        Self { name, title, detect, parser: || Box::<P>::default(), layout: Layout::Plain }
    }

    pub const fn with(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }
}

/// What cleaning up a paste has to know about a format's text.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Plain,
    /// It has no keyword or header, and is recognised by the shape of its lines alone.
    Unmarked,
    /// The profiler indents its lines itself.
    Indented,
    /// A script may print anything, indented or not. The parser reads shell prompts itself.
    FreeForm,
    /// Only the shell command above the text tells which options it was made with.
    BelowCommand,
    /// Only programs handle it, and nothing in it is wrapping.
    Verbatim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// The lines fit, but might fit something else.
    Possible,
    /// The text contains a mark that only this format has.
    Certain,
}

impl Match {
    pub fn certain_if(has_mark: bool) -> Self {
        if has_mark { Self::Certain } else { Self::No }
    }
}

/// Reads all the files that are opened together, one after the other.
///
/// A format takes its text in one of three sizes, and implements that method only: chunks if lines mean
/// nothing to it, batches of lines if its loop is tuned for speed, and otherwise single lines. Where one chunk
/// or batch ends and the next begins must not matter.
pub trait Parser {
    fn read_chunk(&mut self, chunk: &[u8], splitter: &mut LineSplitter, out: &mut Builder) -> Result<()> {
        splitter.push(chunk, &mut |lines| self.read(lines, out))
    }

    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        lines.try_for_each(|line| self.read_line(line, out))
    }

    fn read_line(&mut self, _line: Line, _out: &mut Builder) -> Result<()> {
        Ok(())
    }

    /// Comes before `end_file` if the last line is `width` spaces without a newline.
    fn end_in_indentation(&mut self, _width: usize, _line: u64, _out: &mut Builder) {}

    /// `unfinished` is the last line if no newline ends it, and was not passed to `read`.
    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()>;

    /// Adds the sections that span files. With no section at all, it says why in an error.
    fn finish(self: Box<Self>, _out: &mut Builder) -> Result<()> {
        Ok(())
    }
}
