//! DTrace's output: tables, histograms, stacks, per-probe records and flowindent.
//!
//! The output names neither its aggregations nor where one ends, and often arrives pasted into prose.
//! So each line gets a kind by its layout ([`grammar`]), waits in a [`window`] until its neighbours settle
//! its [`role`], and then goes to the [`reader`], which fills the sections.

mod detect;
mod grammar;
mod header;
mod histogram;
mod names;
mod notice;
mod reader;
mod records;
mod role;
mod stacks;
mod table;
mod window;

use grammar::Kind;
use model::{Builder, Error, Loss, Result};
use notice::{Foreign, Notice};
use reader::Reader;
use window::Window;

use crate::common::{Format, Layout, Parser, terminal};
use crate::input::{Line, Lines};

pub const FORMAT: Format = Format::new::<Dtrace>("dtrace", "DTrace", detect::detect).with(Layout::FreeForm);

/// A histogram's `count` is printed as `%-9s`.
const PADDING_OF_HEADER: usize = 4;
const CUT: &str = "The file ends in the middle of a line, which was left out. Totals may be too low.";

#[derive(Default)]
struct Dtrace {
    window: Window,
    reader: Reader,
    /// Why `dtrace` gave up, if it said so.
    failure: Option<String>,
    /// The first line of another tool's output.
    foreign: Option<(Foreign, u64)>,
    /// The line of the shell's `Killed`, if no data came after it.
    killed_at: Option<u64>,
    /// How many spaces a paste added to the end of every line. Messages and values show this, since DTrace
    /// prints no spaces after them.
    gained_spaces: Option<usize>,
}

impl Dtrace {
    /// `raw` starts where the line does, and goes on past its end.
    fn take(&mut self, line: Line, raw: &[u8], out: &mut Builder) {
        let padding = raw[line.text.len()..].iter().take_while(|&&byte| byte == b' ').count();
        let own_padding = padding.saturating_sub(self.gained_spaces.unwrap_or(0));
        let (whole, padded) = (line.text, &raw[..line.text.len() + own_padding]);
        let line = Line { text: terminal::without_interrupt(line.text), ..line };
        if line.text.is_empty() {
            return self.window.skip_blank();
        }
        let (indent, text) = window::indentation(line.text);
        let line = Line { text, ..line };
        let kind = if self.reader.entry.is_cached_frame(whole) {
            Kind::Frame
        } else if memchr::memchr(0, text).is_some() {
            return out.warn(Loss::Data, Some(line.number), terminal::ZEROS);
        } else {
            grammar::classify(indent, text, &padded[whole.len() - text.len()..])
        };
        let is_split = || notice::inside_line(text).filter(|_| indent > 0 && self.window.is_below_data(1));
        if let Some(notice) =
            kind.may_be_notice().then(|| notice::recognise(text).or_else(is_split)).flatten()
        {
            self.note_gained_spaces(padding);
            return self.note(notice, line, out);
        }
        match kind {
            // This may be a string key such as `404`, whose trailing spaces are DTrace's own.
            Kind::Integer(_) if indent + text.len() < grammar::VALUE_WIDTH => {}
            Kind::Integer(_) | Kind::Row(_) => self.note_gained_spaces(padding),
            Kind::HistogramHeader => self.note_gained_spaces(padding.saturating_sub(PADDING_OF_HEADER)),
            _ => {}
        }
        self.killed_at = self.killed_at.filter(|_| kind.may_be_notice());
        match kind {
            // Without -q, the first line of a `printa` follows the name of the probe that ran it.
            Kind::Record { probe_start, probe_end, .. }
                if probe_end < text.len() && records::is_reporting(&text[probe_start..probe_end]) =>
            {
                self.window.push(Line { text: &text[..probe_end], ..line }, indent, kind, false);
                let (indent, text) = window::indentation(&text[probe_end + 1..]);
                self.window.push(Line { text, ..line }, indent, grammar::classify(indent, text, text), true);
            }
            _ => self.window.push(line, indent, kind, false),
        }
        self.drain(out);
    }

    /// If lines gained different numbers of spaces, as when a terminal fills them to its width, all trailing
    /// spaces are ignored.
    fn note_gained_spaces(&mut self, count: usize) {
        let is_uneven = count > 0 && self.gained_spaces.is_some_and(|known| known != count);
        if self.gained_spaces != Some(0) {
            self.gained_spaces = Some(if is_uneven { usize::MAX } else { count });
        }
    }

    fn drain(&mut self, out: &mut Builder) {
        while let Some(line) = self.window.get(0).filter(|line| !matches!(line.kind, Kind::End)) {
            if !matches!(line.kind, Kind::Bucket(..)) {
                self.reader.end_histogram(Loss::Data, out);
            }
            let Some(role) = role::of_first(&self.window, &self.reader) else { break };
            self.reader.read(role, line, out);
            self.window.pop();
        }
    }

    fn note(&mut self, notice: Notice, line: Line, out: &mut Builder) {
        let lossy = |text: &[u8]| String::from_utf8_lossy(text).into_owned();
        match notice {
            Notice::Warning(message) => out.warn(Loss::Data, Some(line.number), message),
            Notice::Failure => self.failure = Some(lossy(line.text.trim_ascii_start())),
            Notice::Prompt(command) => {
                if terminal::runs_dtrace(command) {
                    out.command.get_or_insert_with(|| lossy(command));
                }
                self.window.skip_prompt();
            }
            Notice::Interrupt => self.window.skip_prompt(),
            Notice::Start if self.window.is_idle() => self.reader.drop_stack(out),
            Notice::Killed => {
                self.killed_at = Some(line.number);
                self.window.skip_prompt();
            }
            Notice::Elision if self.window.is_below_data(u32::from(line.text[0] == b'[')) => {
                out.warn(Loss::Data, Some(line.number), terminal::ELIDED);
            }
            Notice::Foreign(foreign) => {
                self.foreign.get_or_insert((foreign, line.number));
                self.window.skip_prompt();
            }
            Notice::Start | Notice::Elision | Notice::Status | Notice::Other => {}
        }
    }
}

impl Parser for Dtrace {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        loop {
            let raw = lines.rest();
            let Some(line) = lines.next() else { return Ok(()) };
            // Nearly every line of a large file is a frame seen before, directly below another.
            if !(self.window.is_idle() && self.reader.push_cached_frame(line.text)) {
                self.take(line, raw, out);
            }
        }
    }

    fn end_in_indentation(&mut self, width: usize, line: u64, out: &mut Builder) {
        if self.window.is_cut_in_indentation(width) {
            out.warn(Loss::End, Some(line), CUT);
        }
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        match unfinished {
            Some(line) if self.window.is_cut_short(line.text) => out.warn(Loss::End, Some(line.number), CUT),
            Some(line) => self.take(line, line.text, out),
            None => {}
        }
        if let Some(line) = self.killed_at.take() {
            out.warn(Loss::End, Some(line), terminal::KILLED);
        }
        self.window.push_end();
        self.drain(out);
        self.window = Window::default();
        self.reader.end_file(out);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        if let Some((foreign, line)) = self.foreign {
            // A table without a header may come from that tool too, or from the traced program.
            out.sections.retain(|section| section.metrics[0].name != "value");
            let (what, way) = foreign.explain();
            if out.sections.is_empty() {
                return Err(Error::new(format!("This is {what}, which proflens does not read. {way}")));
            }
            let message =
                format!("Part of the text is {what}, and was skipped with any table that has no header.");
            out.warn(Loss::None, Some(line), &message);
        }
        if !out.sections.is_empty() {
            return Ok(());
        }
        let cause = match (self.failure, self.reader.first_broken_line) {
            (Some(failure), _) => format!("It reports \"{failure}\"."),
            (None, Some(line)) => {
                let cause = "this DTrace entry has no value, and no other is whole. Copy the whole output.";
                return Err(Error::at(line, cause));
            }
            (None, None) => {
                "Check that the probes fire and the predicate matches, and record again. If the script \
                 prints its own rows, put two spaces before each value."
                    .to_owned()
            }
        };
        Err(Error::new(format!("This is DTrace output, but no samples were recorded. {cause}")))
    }
}
