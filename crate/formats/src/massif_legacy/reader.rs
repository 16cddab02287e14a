//! Reads a report from phrase to phrase. Reports are small, so each is held whole.

use model::{Builder, Error, Loss, Measure, Metric, Result, Section, Shape, StackId, Unit};

use super::contexts::Contexts;
use super::grammar::{Phrase, phrase};
use super::html::without_tags;
use crate::common::Parser;
use crate::common::label::Label;
use crate::common::sections::run_title;
use crate::input::Line;

/// Massif allowed 50. Each caller of a context repeats its path, so a limit keeps memory linear.
const LONGEST_PATH: usize = 200;

#[derive(Default)]
pub struct Reader {
    text: Vec<u8>,
    last_line: u64,
}

impl Parser for Reader {
    fn read_line(&mut self, line: Line, _: &mut Builder) -> Result<()> {
        self.text.extend((line.number > 1).then_some(b'\n'));
        self.text.extend_from_slice(line.text);
        self.last_line = line.number;
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            self.read_line(line, out)?;
        }
        let Self { text, last_line } = std::mem::take(self);
        let sections = out.sections.len();
        let mut report = Report { line: 1, ..Report::default() };
        report.read(&without_tags(text), unfinished.is_some(), out)?;
        report.end(out);
        if out.sections.len() == sections {
            let cause = "this text speaks of Massif's spacetime, but holds no block of its report. Copy the \
                         report from its line \"Heap allocation functions accounted for\".";
            return Err(Error::at(last_line, cause));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    BetweenContexts,
    /// In a context's own path, with the share that its heading gave.
    Path(i64),
    Callers,
}

#[derive(Default)]
struct Report {
    contexts: Contexts,
    place: Stage,
    path: StackId,
    path_length: usize,
    /// The share of the caller whose address comes next.
    caller_share: Option<i64>,
    has_end: bool,
    skipped_at: Option<u64>,
    line: u64,
}

impl Report {
    fn read(&mut self, mut text: &[u8], lacks_line_end: bool, out: &mut Builder) -> Result<()> {
        let mut latest = (Phrase::Rule, &b""[..]);
        loop {
            let (between, next) = split_at_phrase(text);
            let is_cut = next.is_none() && lacks_line_end;
            let skipped = self.read_phrase(latest.0, latest.1, between, is_cut, out)?;
            let blank = skipped.len() - skipped.trim_ascii_start().len();
            if blank < skipped.len() {
                let line = self.line + newlines(&between[..between.len() - skipped.len() + blank]);
                self.skipped_at.get_or_insert(line);
            }
            let Some((rest, phrase)) = next else { return Ok(()) };
            let (read, _) = text.split_at(text.len() - rest.len());
            self.line += newlines(read);
            (latest, text) = ((phrase, &read[between.len()..]), rest);
        }
    }

    /// `after` is the text up to the next phrase. Returns the part of it that was not used.
    fn read_phrase<'a>(
        &mut self,
        phrase: Phrase,
        written: &[u8],
        after: &'a [u8],
        is_cut: bool,
        out: &mut Builder,
    ) -> Result<&'a [u8]> {
        match phrase {
            Phrase::Command => {
                let (command, rest) = after.split_at(memchr::memchr(b'\n', after).unwrap_or(after.len()));
                out.command.get_or_insert_with(|| String::from_utf8_lossy(command.trim_ascii()).into_owned());
                return Ok(rest);
            }
            Phrase::Address => {
                let (label, rest, is_whole) = label(written, after);
                if is_whole || !is_cut {
                    self.read_frame(&label, out)?;
                }
                return Ok(rest);
            }
            Phrase::Heap(share) => {
                if self.contexts.has_total() {
                    self.end(out);
                }
                (self.path, self.place) = (StackId::EMPTY, Stage::Callers);
                self.contexts.set_share(StackId::EMPTY, share);
            }
            Phrase::Context(share) => {
                self.end_path(out);
                (self.path, self.path_length, self.place) = (StackId::EMPTY, 0, Stage::Path(share));
            }
            Phrase::CalledFrom => self.end_path(out),
            Phrase::Caller(share) => {
                self.end_path(out);
                self.caller_share = Some(share);
            }
            Phrase::Insignificant if matches!(self.place, Stage::Callers) => {
                self.contexts.mark_insignificant_callers(self.path);
            }
            Phrase::Insignificant => {}
            Phrase::Rule | Phrase::End => {
                self.end_path(out);
                self.place = Stage::BetweenContexts;
                self.has_end |= phrase == Phrase::End;
            }
        }
        Ok(after)
    }

    fn read_frame(&mut self, label: &[u8], out: &mut Builder) -> Result<()> {
        match (self.place, self.caller_share.take()) {
            (Stage::Path(_), _) if self.path_length == LONGEST_PATH => {
                let cause =
                    format!("this context has more than {LONGEST_PATH} frames, which Massif never wrote.");
                return Err(Error::at(self.line, cause));
            }
            (Stage::Path(_), _) => {
                self.path = self.contexts.child(self.path, label, out);
                self.path_length += 1;
            }
            (Stage::Callers, Some(share)) => {
                let path = self.contexts.child(self.path, label, out);
                self.set_share(path, share, out);
            }
            _ => _ = self.skipped_at.get_or_insert(self.line),
        }
        Ok(())
    }

    fn end_path(&mut self, out: &mut Builder) {
        match self.place {
            Stage::Path(_) if self.path == StackId::EMPTY => self.place = Stage::BetweenContexts,
            Stage::Path(share) => {
                self.set_share(self.path, share, out);
                self.place = Stage::Callers;
            }
            _ => {}
        }
    }

    fn set_share(&mut self, path: StackId, share: i64, out: &mut Builder) {
        if !self.contexts.set_share(path, share) {
            let message = "The report gives a context two different shares. The first is shown.";
            out.warn(Loss::None, Some(self.line), message);
        }
    }

    fn end(&mut self, out: &mut Builder) {
        self.end_path(out);
        let next = Self { line: self.line, ..Self::default() };
        let Self { contexts, has_end, skipped_at, .. } = std::mem::replace(self, next);
        if contexts.is_empty() {
            return;
        }
        if skipped_at.is_some() {
            out.warn(Loss::None, skipped_at, "Text that is no part of the report was skipped.");
        }
        if !contexts.has_total() {
            let message = "The report's first block is missing, so the total is only that of these contexts.";
            out.warn(Loss::End, None, message);
        } else if !has_end {
            out.warn(Loss::End, None, "The report's end is missing, so some callers may be too.");
        }
        let samples = contexts.into_samples(out);
        let measure = Measure { unit: Unit::Percent, decimals: 1 };
        let total = out.total(&samples.values[0]);
        let metric = Metric::new("spacetime", "Spacetime (bytes × time)", measure, total);
        let title = run_title("Spacetime", out);
        out.sections.push(Section::of_allocations(title, vec![metric], Shape::Samples(samples)));
    }
}

/// The text before the next phrase; then the text after it, and the phrase.
fn split_at_phrase(text: &[u8]) -> (&[u8], Option<(&[u8], Phrase)>) {
    let starts_word =
        |&at: &usize| !text[at].is_ascii_whitespace() && (at == 0 || text[at - 1].is_ascii_whitespace());
    let found = (0..text.len()).filter(starts_word).find_map(|at| Some((at, phrase(&text[at..])?)));
    found.map_or((text, None), |(at, next)| (&text[..at], Some(next)))
}

/// Joins a label's lines up to its location or a blank line. Also gives the rest, and whether it is whole.
fn label<'a>(address: &[u8], mut text: &'a [u8]) -> (Vec<u8>, &'a [u8], bool) {
    const MOST_LINES: usize = 32;
    let mut label = address.to_vec();
    for index in 0..MOST_LINES {
        let (line, rest) = text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1));
        if line.trim_ascii().is_empty() && index > 0 {
            break;
        }
        label.truncate(label.trim_ascii_end().len());
        label.push(b' ');
        label.extend_from_slice(line.trim_ascii());
        text = rest;
        // Old versions write `(within /lib/libc.so)` where they know no name.
        if let Some(module) =
            label[address.len()..].strip_prefix(b" (within ").filter(|_| label.ends_with(b")"))
        {
            label = [address, b" ??? (in ", module].concat();
        }
        if label.ends_with(b"???") || Label::parse(&label).location.is_some() {
            return (label, text, true);
        }
    }
    (label, text, false)
}

fn newlines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
