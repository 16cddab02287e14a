//! Memcheck's text, in which processes and the program's own output may take turns.

use model::{Builder, Loss};

use super::grammar::{contexts, frame, has_change, loss, prefixed, suppressed, total, without_cut_prefix};
use super::processes::Processes;
use crate::common::label::Label;
use crate::common::names::is_unfinished;
use crate::common::other_text::OtherText;
use crate::common::text::contains;
use crate::input::Line;

/// These headings have a stack below them, but are no errors.
const NOTICES: [&str; 3] = ["Process terminating ", "Warning: ", "Open "];

#[derive(Default)]
pub struct Log {
    /// The last line with its process. A mail program may have moved its end to the next.
    held: Option<(u64, Vec<u8>, u64)>,
    /// A record's heading without a prefix among lines that have one, and its number.
    bare_heading: Option<(Vec<u8>, u64)>,
    has_prefixes: bool,
    /// The last line was the heading of an error other than a leak.
    follows_heading: bool,
    other: OtherText,
}

impl Log {
    pub fn read(&mut self, Line { text, number }: Line, processes: &mut Processes, out: &mut Builder) {
        let bare_heading = self.bare_heading.take();
        match (prefixed(text), &mut self.held) {
            (Some((process, rest)), held) => {
                // A selection often begins after the prefix of its first line.
                let starts_stack = rest.trim_ascii_start().starts_with(b"at 0x");
                if let Some((id @ 0, line, _)) = held
                    && (starts_stack || total(line.trim_ascii_start()).is_some())
                {
                    *id = process;
                } else if let Some((heading, number)) = bare_heading.filter(|_| starts_stack) {
                    self.hold(Some((process, heading, number)), processes, out);
                }
                self.has_prefixes = true;
                self.hold(Some((process, rest.to_vec(), number)), processes, out);
            }
            _ if !self.has_prefixes => {
                self.hold(Some((0, without_cut_prefix(text).to_vec(), number)), processes, out);
            }
            _ if loss(without_cut_prefix(text).trim_ascii_start()).is_some() => {
                self.bare_heading = Some((without_cut_prefix(text).to_vec(), number));
            }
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
        let is_heading = whole.first().is_some_and(u8::is_ascii_alphanumeric)
            && !NOTICES.iter().any(|notice| line.starts_with(notice.as_bytes()));
        if id == 0 && !is_known && !processes.has(0) {
            self.follows_heading = is_heading;
            return;
        }
        let mut process = processes.of(id);
        if let Some(text) = frame(line) {
            let is_innermost = line.starts_with(b"at ");
            // With -s, every error is listed again after the end.
            process.other_errors += u64::from(follows_heading && is_innermost && !process.is_ended);
            return process.search.add_frame(is_innermost, &mut || Label::frame(text, &mut out.symbols));
        }
        process.search.is_in_record = false;
        if let Some(loss) = loss(line) {
            process.current_search().begin_record(loss);
            process.has_listed_leaks = true;
        } else if let Some((kind, bytes)) = total(line) {
            process.current_search().set_total(kind, bytes);
            process.current_search().has_changes |= has_change(line);
        } else if let Some(bytes) = suppressed(line) {
            process.search.suppressed = bytes;
        } else if let Some(command) = line.strip_prefix(b"Command: ") {
            // Otherwise it is an `exec`, after which the same process runs another program.
            if process.has_exited || process.is_ended || process.has_search() {
                process = processes.replace(id);
            }
            process.command = Some(String::from_utf8_lossy(command).into_owned());
        } else if line == b"HEAP SUMMARY:" || line.starts_with(b"malloc/free: in use at exit") {
            // A forked child has no banner.
            if process.has_exited {
                process = processes.replace(id);
            }
            process.has_exited = true;
        } else if line.starts_with(b"total heap usage: 0 allocs") {
            process.saw_no_allocation = true;
        } else if line.starts_with(b"All heap blocks were freed") {
            process.set_nothing_left();
        } else if let Some(count) = contexts(line) {
            process.end_with_errors(count);
        } else if contains(line, b"in loss record") || contains(line, b"in new loss record") {
            out.warn(Loss::Data, Some(number), "A loss record is damaged, and was skipped.");
        } else {
            self.follows_heading = is_heading;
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
        Some(text) => is_unfinished(text) || !text.ends_with(b"???") && Label::parse(text).location.is_none(),
        None => {
            line.first().is_some_and(u8::is_ascii_digit)
                && contains(line, b" bytes in")
                && loss(line).is_none()
        }
    }
}
