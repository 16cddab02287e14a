//! Memcheck's XML, which has only bare elements and never breaks one's text. It is read by lines, so that a
//! cut file and a paste get the same care as the log.

use model::{Builder, Loss};

use super::grammar::{KINDS, POSSIBLE, REACHABLE, amount, loss};
use super::processes::Processes;
use crate::common::label::Location;
use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::input::Line;

const FRAME_FIELDS: [&str; 6] = ["ip", "fn", "obj", "dir", "file", "line"];
const ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
const DAMAGED: &str = "A loss record is damaged, so leaks may be missing.";
const MIXED: &str = "Several processes wrote to this file at once, so their leaks are mixed or missing. Record with \
                     %p in --xml-file.";
const OVERWRITTEN: &str = "Under --trace-children=yes every program overwrites this file, so leaks may be missing. \
                           Record with %p in --xml-file.";

/// Stands among the kinds for the summary's last total.
const SUPPRESSED: usize = KINDS.len();

#[derive(Default)]
pub struct Xml {
    process: u64,
    command: String,
    frame: [String; 6],
    /// Whether the open error is a leak by its kind, and the bytes of its sentence if that is a loss record's.
    error: (bool, Option<i64>),
    /// The program's own arguments follow Valgrind's.
    is_in_options: bool,
    options: Vec<String>,
    /// The kind whose total comes next.
    totalled: Option<usize>,
}

/// The next tag's name, and the text up to the one after it.
fn element(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    let text = || take_till(|byte| byte == b'<');
    (delimited((text(), char('<')), take_till(|byte| byte == b'>'), char('>')), text()).parse(input)
}

/// Changes the kinds that Memcheck lists as this option does.
fn apply_option(option: &str, listed: &mut [bool; 4]) {
    let Some((name, value)) = option.split_once('=') else { return };
    match (name.rsplit(':').next().unwrap_or(name).trim_start_matches('-'), value) {
        ("show-leak-kinds", "all") | ("show-reachable", "yes") => *listed = [true; 4],
        ("show-leak-kinds", _) => {
            *listed = ["definite", "indirect", "possible", "reachable"].map(|kind| value.contains(kind));
        }
        ("show-reachable", _) => listed[REACHABLE] = false,
        ("show-possibly-lost", _) => listed[POSSIBLE] = value == "yes",
        _ => {}
    }
}

impl Xml {
    /// Its last value.
    fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rev().find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn read(&mut self, line: Line, processes: &mut Processes, out: &mut Builder) {
        let mut rest = line.text;
        while let Ok((after, (name, text))) = element(rest) {
            rest = after;
            // Without its end tag, a text may have been cut.
            if text.is_empty() || !rest.is_empty() {
                let text = ENTITIES
                    .iter()
                    .fold(String::from_utf8_lossy(text).into_owned(), |text, it| text.replace(it.0, it.1));
                self.take((name, &text), line.number, processes, out);
            }
        }
    }

    fn take(&mut self, (name, text): (&[u8], &str), line: u64, processes: &mut Processes, out: &mut Builder) {
        if let Some(field) = FRAME_FIELDS.iter().position(|field| field.as_bytes() == name) {
            self.command.extend(text.strip_prefix("Command: "));
            return text.clone_into(&mut self.frame[field]);
        } else if name == b"pid" {
            self.process = text.parse().unwrap_or(0);
            let process = processes.replace(self.process);
            process.command = Some(std::mem::take(&mut self.command));
            process.listed_kinds = Some([true, false, true, false]);
        } else if !matches!(name, b"unique" | b"kind" | b"text") && !processes.has(self.process) {
            return;
        }
        let mut process = processes.of(self.process);
        // A forked child writes its errors, its exit and an end tag into the same file, without its id.
        let is_exit = name == b"state" && text == "FINISHED";
        if is_exit && process.has_exited || process.is_ended && matches!(name, b"status" | b"error") {
            if !process.is_ended {
                out.warn(Loss::Data, Some(line), MIXED);
            }
            let (command, listed_kinds) = (process.command.clone(), process.listed_kinds);
            process.id = 0;
            process = processes.replace(self.process);
            (process.id, process.command, process.listed_kinds) = (0, command, listed_kinds);
        }
        process.has_exited |= is_exit;
        let number = || amount(text.as_bytes()).ok().map(|(_, number)| number);
        match name {
            b"vargv" => self.is_in_options = true,
            b"arg" if self.is_in_options => {
                process.listed_kinds.iter_mut().for_each(|listed| apply_option(text, listed));
                self.options.push(text.to_owned());
            }
            b"/vargv" => {
                let is_shared = self.option("--xml-file").is_some_and(|name| !name.contains('%'));
                if is_shared && self.option("--trace-children") == Some("yes") {
                    out.warn(Loss::Data, Some(line), OVERWRITTEN);
                }
                self.is_in_options = false;
            }
            b"kind" => self.error = (text.starts_with("Leak_"), None),
            b"text" | b"what" if let Some(loss) = loss(text.as_bytes()) => {
                process.current_search().begin_record(loss);
                self.error.1 = Some(loss.bytes.saturating_add(loss.indirect));
            }
            b"leakedbytes" if number() != self.error.1 => {
                out.warn(Loss::Data, Some(line), DAMAGED);
                self.error = (true, Some(0));
            }
            b"/error" => match std::mem::take(&mut self.error) {
                (true, None) => out.warn(Loss::Data, Some(line), DAMAGED),
                (false, None) => process.other_errors += 1,
                _ => {}
            },
            b"frame" => self.frame = Default::default(),
            b"/frame" => {
                let [address, name, module, folder, file, line] = &self.frame;
                let path = if folder.is_empty() || file.is_empty() {
                    file.clone()
                } else {
                    format!("{folder}/{file}")
                };
                let location = Location {
                    module: module.as_bytes(),
                    file: path.as_bytes(),
                    line: line.parse().unwrap_or(0),
                };
                let name = if name.is_empty() { "???" } else { name };
                let address = hex(address.trim_start_matches("0x").as_bytes());
                process
                    .search
                    .add_frame(false, &mut || location.frame(name.as_bytes(), address, &mut out.symbols));
            }
            b"/stack" => process.search.is_in_record = false,
            b"allocs" => process.saw_no_allocation = text == "0",
            b"all_heap_blocks_freed" if text == "true" => process.set_nothing_left(),
            b"bytes" => match (self.totalled.take(), number()) {
                (Some(SUPPRESSED), Some(bytes)) => process.current_search().suppressed = bytes,
                (Some(kind), Some(bytes)) => process.current_search().set_total(kind, bytes),
                _ => {}
            },
            // Under --xml=yes every exit has a full search, though it may list nothing.
            b"/valgrindoutput" => {
                process.is_ended = true;
                let is_on = |name| self.option(name) == Some("yes");
                let has_stopped = process.current_search().has_records() && is_on("--exit-on-first-error");
                // With an xtree, the records go to that file instead.
                if has_stopped || is_on("--xtree-leak") {
                    process.listed_kinds = None;
                }
            }
            b"suppressed" => self.totalled = Some(SUPPRESSED),
            _ => self.totalled = KINDS.iter().position(|kind| kind.replace(' ', "_").as_bytes() == name),
        }
    }
}
