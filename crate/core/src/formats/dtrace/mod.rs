//! DTrace's output: tables, histograms, stacks, per-probe records and flowindent.
//!
//! The output names neither its aggregations nor where one ends, and often arrives pasted into prose.
//! So each line gets a kind by its looks ([`line`]), waits in a [`window`] until its neighbours settle
//! its [`role`], and then goes to the [`reader`], which fills the sections.

mod detect;
pub(super) mod frame_cache;
mod header;
mod histogram;
pub(super) mod line;
pub(super) mod names;
pub(super) mod notice;
mod reader;
mod records;
mod role;
pub(super) mod sections;
mod stacks;
mod table;
mod window;

use super::{Format, Parser};
use crate::input::{Line, Lines};
use crate::model::{Builder, Loss};
use crate::{Error, Result};
use line::Kind;
use notice::Notice;
use reader::Reader;
use window::Window;

pub const FORMAT: Format =
    Format { name: "dtrace", title: "DTrace", detect: detect::detect, parser: || Box::<Dtrace>::default() };

#[derive(Default)]
struct Dtrace {
    window: Window,
    reader: Reader,
    /// Why `dtrace` gave up, if it said so.
    failure: Option<String>,
}

impl Dtrace {
    fn take(&mut self, line: Line, out: &mut Builder) {
        let line = Line { text: notice::without_interrupt(line.text), ..line };
        if line.text.is_empty() {
            return self.window.skip_blank();
        }
        let (indent, text) = window::indentation(line.text);
        let kind = if self.reader.entry.knows(line.text) {
            Kind::Frame
        } else if let Some(notice) = notice::recognise(text) {
            return self.note(notice, line, out);
        } else {
            line::classify(text)
        };
        self.window.push(Line { text, ..line }, indent, kind);
        self.drain(out);
    }

    fn drain(&mut self, out: &mut Builder) {
        while let Some(line) = self.window.get(0).filter(|line| line.kind != Kind::End) {
            if !matches!(line.kind, Kind::Bucket(..)) {
                self.reader.end_histogram(out);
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
                if notice::runs_dtrace(command) {
                    out.command.get_or_insert_with(|| lossy(command));
                }
                self.window.skip_prompt();
            }
            Notice::Interrupt => self.window.skip_prompt(),
            Notice::Status | Notice::Other => {}
        }
    }
}

impl Parser for Dtrace {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        for line in lines {
            // Nearly every line of a large file is a frame seen before, directly below another.
            if !(self.window.is_idle() && self.reader.push_known_frame(line.text)) {
                self.take(line, out);
            }
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        match unfinished {
            Some(line) if self.window.is_cut_short(line.text) => out.warn(
                Loss::End,
                Some(line.number),
                "The file ends in the middle of a line, which was left out. Totals may be too low.",
            ),
            Some(line) => self.take(line, out),
            None => {}
        }
        self.window.push_end();
        self.drain(out);
        self.window = Window::default();
        self.reader.end_file(out);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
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
                "Check that the probes fire and the predicate matches, and record again.".to_owned()
            }
        };
        Err(Error::new(format!("This is DTrace output, but no samples were recorded. {cause}")))
    }
}
