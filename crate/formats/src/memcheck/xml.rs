//! Memcheck's XML, which has only bare elements and never breaks one's text. It is read by lines, so that a
//! cut file and a paste get the same care as the log.

use model::{Builder, Loss};

use super::grammar::{KINDS, amount, loss};
use super::process::Processes;
use crate::common::label::Location;
use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::input::Line;

const FRAME_FIELDS: [&str; 6] = ["ip", "fn", "obj", "dir", "file", "line"];
const ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];

#[derive(Default)]
pub struct Xml {
    process: u64,
    command: String,
    frame: [String; 6],
    is_leak: bool,
    /// The kind whose total comes next.
    totalled: Option<usize>,
}

/// The next tag's name, and the text up to the one after it.
fn element(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    let text = || take_till(|byte| byte == b'<');
    (delimited((text(), char('<')), take_till(|byte| byte == b'>'), char('>')), text()).parse(input)
}

impl Xml {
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
            processes.of(self.process).begin(self.command.as_bytes());
        } else if self.process == 0 && name != b"error" && !processes.has(0) {
            return;
        }
        let process = processes.of(self.process);
        match name {
            b"arg" => process.note_option(text),
            b"kind" => {
                self.is_leak = text.starts_with("Leak_");
                process.other_errors += u64::from(!self.is_leak);
            }
            b"text" | b"what" if std::mem::take(&mut self.is_leak) => match loss(text.as_bytes()) {
                Some(loss) => process.begin_record(loss),
                None => out.warn(Loss::Data, Some(line), "A loss record is damaged, and was skipped."),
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
                process.add_frame(&mut || location.frame(name.as_bytes(), address, &mut out.symbols));
            }
            b"/stack" => process.end_record(),
            b"heap_summary" => process.begin_search(),
            b"all_heap_blocks_freed" if text == "true" => process.set_nothing_left(),
            b"bytes" => {
                if let (Some(kind), Ok((_, bytes))) = (self.totalled.take(), amount(text.as_bytes())) {
                    process.set_total(kind, bytes);
                }
            }
            b"/valgrindoutput" => process.end_xml(),
            _ => self.totalled = KINDS.iter().position(|kind| kind.replace(' ', "_").as_bytes() == name),
        }
    }
}
