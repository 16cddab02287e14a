//! Memcheck's text, in which processes and the program's own output may take turns.

use model::{Builder, Loss};

use super::grammar::{frame, loss, prefixed, total};
use super::process::Processes;
use crate::common::label::Label;
use crate::common::names::is_unfinished;
use crate::common::other_text::OtherText;
use crate::common::text::contains;
use crate::input::Line;

#[derive(Default)]
pub struct Log {
    /// The last line with its process. A mail program may have moved its end to the next.
    held: Option<(u64, Vec<u8>, u64)>,
    has_prefixes: bool,
    /// The last line was the heading of something other than a leak.
    follows_heading: bool,
    other: OtherText,
}

impl Log {
    pub fn read(&mut self, Line { text, number }: Line, processes: &mut Processes, out: &mut Builder) {
        match (prefixed(text), &mut self.held) {
            (Some((process, rest)), _) => {
                self.has_prefixes = true;
                self.hold(Some((process, rest.to_vec(), number)), processes, out);
            }
            _ if !self.has_prefixes => self.hold(Some((0, text.to_vec(), number)), processes, out),
            (None, Some((_, held, _))) if is_wrapped(held.trim_ascii_start()) && !text.is_empty() => {
                held.push(b' ');
                held.extend_from_slice(text.trim_ascii_start());
            }
            _ if text.is_empty() => {}
            _ => self.other.add(number),
        }
    }

    fn hold(&mut self, next: Option<(u64, Vec<u8>, u64)>, processes: &mut Processes, out: &mut Builder) {
        let Some((id, whole, number)) = std::mem::replace(&mut self.held, next) else { return };
        let line = whole.trim_ascii_start();
        let follows_heading = std::mem::take(&mut self.follows_heading);
        // Prose around a paste is of no process.
        let is_known = frame(line).is_some() || loss(line).is_some() || total(line).is_some();
        if id == 0 && !is_known && !processes.has(0) {
            return;
        }
        let process = processes.of(id);
        if let Some(text) = frame(line) {
            process.other_errors += u64::from(follows_heading);
            return process.add_frame(&mut || Label::frame(text, &mut out.symbols));
        }
        process.end_record();
        if let Some(loss) = loss(line) {
            process.begin_record(loss);
        } else if let Some((kind, bytes)) = total(line) {
            process.set_total(kind, bytes);
        } else if let Some(command) = line.strip_prefix(b"Command: ") {
            process.begin(command);
        } else if line == b"HEAP SUMMARY:" {
            process.begin_search();
            process.expects_summary = true;
        } else if line.starts_with(b"All heap blocks were freed") {
            process.set_nothing_left();
        } else if line.starts_with(b"ERROR SUMMARY:") {
            process.is_ended = true;
        } else if contains(line, b"in loss record") {
            out.warn(Loss::Data, Some(number), "A loss record is damaged, and was skipped.");
        } else {
            self.follows_heading = whole.first().is_some_and(u8::is_ascii_alphanumeric);
        }
    }

    pub fn end(mut self, processes: &mut Processes, out: &mut Builder) {
        self.hold(None, processes, out);
        self.other.report(out);
    }
}

/// Whether it is the start of a loss record's heading, or of a frame.
fn is_wrapped(line: &[u8]) -> bool {
    match frame(line) {
        Some(text) => {
            is_unfinished(text)
                || !text.ends_with(b"???")
                    && matches!(Label::parse(text), Label::Frame { location: None, .. })
        }
        None => {
            line.first().is_some_and(u8::is_ascii_digit)
                && contains(line, b" bytes in")
                && loss(line).is_none()
        }
    }
}
