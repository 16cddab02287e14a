//! Finds the events among the tokens of a file.

use model::{Builder, Error, Loss, Result};

use super::event::{Event, Time};
use super::recording::Recording;
use crate::common::Parser;
use crate::input::json::{Ending, Nesting, Token, Tokenizer};
use crate::input::{Line, LineSplitter};

#[derive(Default)]
pub struct Reader {
    json: Tokenizer,
    file: File,
    recording: Recording,
}

#[derive(Default)]
struct File {
    /// The depth of the events' braces: 1 in a bare array, 2 in `traceEvents`. Anywhere else it is 0, since
    /// the document itself may be an event, as in a file with one on each line.
    event_depth: usize,
    event: Event,
    event_line: u64,
    /// The last key of the document, or of an object in it.
    key: Vec<u8>,
    has_list: bool,
    has_events: bool,
}

impl Parser for Reader {
    fn read_chunk(&mut self, chunk: &[u8], _: &mut LineSplitter, out: &mut Builder) -> Result<()> {
        let Self { json, file, recording } = self;
        json.push(chunk, |token, place| {
            if file.event_depth > 0 && place.depth > file.event_depth {
                file.event.read(token, place.depth - file.event_depth);
            } else {
                file.read_structure(token, place, recording, out);
            }
            Ok(())
        })
    }

    fn end_file(&mut self, _: Option<Line>, out: &mut Builder) -> Result<()> {
        let (json, file) = (std::mem::take(&mut self.json), std::mem::take(&mut self.file));
        self.recording.end_file();
        if let Some(line) = json.first_skipped_line() {
            out.warn(Loss::None, Some(line), "Text around the JSON was skipped.");
        }
        let (line, fault) = match json.finish() {
            Ending::Whole if file.has_events || file.has_list => return Ok(()),
            Ending::Whole => return Err(Error::new(NO_TRACE)),
            // A tracer need not close a bare array.
            Ending::CutOff(Nesting { depth: 1, .. }) if file.event_depth == 1 => return Ok(()),
            Ending::CutOff(place) => (place.line, "is cut off".to_owned()),
            Ending::Damaged(place, cause) => (place.line, format!("is damaged ({cause})")),
        };
        if !file.has_events {
            return Err(Error::at(line, format!("the JSON {fault} before its first whole event.")));
        }
        out.warn(Loss::End, Some(line), &format!("The file {fault}. The events before that are shown."));
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        self.recording.finish(out)
    }
}

const NO_TRACE: &str = "This is no trace: it has neither a list of events nor the key \"traceEvents\".";

impl File {
    fn read_structure(&mut self, token: Token, place: Nesting, recording: &mut Recording, out: &mut Builder) {
        let Nesting { line, depth } = place;
        match (token, depth) {
            (Token::BeginObject, _) if depth == self.event_depth => {
                self.event.clear();
                self.event_line = line;
            }
            (Token::EndObject, _) if depth == self.event_depth => {
                if self.event.phase != 0 {
                    self.has_events = true;
                    recording.add(&self.event, self.event_line, out);
                } else if self.event.start != Time::Missing {
                    let message = "An event without a readable kind (\"ph\") was skipped.";
                    out.warn(Loss::Data, Some(self.event_line), message);
                }
            }
            (Token::BeginArray, 0) => self.event_depth = 1,
            (Token::BeginArray, 1) if self.event_depth == 0 && self.key == b"traceEvents" => {
                (self.event_depth, self.has_list) = (2, true);
            }
            (Token::EndArray, _) if depth + 1 == self.event_depth => {
                self.event_depth = 0;
                self.event.clear();
            }
            _ if self.event_depth > 0 => {}
            _ => {
                self.event.read(token, depth);
                match (token, &self.key[..]) {
                    (Token::Key(key), _) => key.clone_into(&mut self.key),
                    (Token::Text(text), b"command_line") if self.has_list => {
                        out.command.get_or_insert_with(|| String::from_utf8_lossy(text).into_owned());
                    }
                    (Token::Text(text), b"recorded_time") => out.add_detail("Recorded", text),
                    (Token::Text(text), b"version") if depth == 2 => out.add_detail("Version", text),
                    _ => {}
                }
            }
        }
    }
}
