//! Follows the tokens of a file, and decides what a damaged one is still good for.

use model::{Builder, Error, FrameId, Loss, Result};

use super::header::Header;
use super::records::Records;
use super::section::section;
use crate::common::Parser;
use crate::common::label::Label;
use crate::input::json::{Ending, Nesting, Token, Tokenizer};
use crate::input::{Line, LineSplitter};

const NEWEST_VERSION: i64 = 2;

#[derive(Default)]
pub struct Reader {
    json: Tokenizer,
    profile: Profile,
    profiles_in_file: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Other,
    Records,
    Frames,
}

/// The JSON document being read.
#[derive(Default)]
struct Profile {
    header: Header,
    records: Records,
    /// The file's table, `[root]` included.
    frames: Vec<FrameId>,
    has_records: bool,
    has_all_records: bool,
    key: Vec<u8>,
    list: List,
}

impl Parser for Reader {
    fn read_chunk(&mut self, chunk: &[u8], _: &mut LineSplitter, out: &mut Builder) -> Result<()> {
        let Self { json, profile, profiles_in_file } = self;
        json.push(chunk, |token, place| match (place.depth, token) {
            (0, Token::EndObject | Token::EndArray) => {
                std::mem::take(profile).end(profiles_in_file, place.line, out)
            }
            _ => profile.read(token, place, out),
        })
    }

    fn end_file(&mut self, _: Option<Line>, out: &mut Builder) -> Result<()> {
        let Self { json, profile, mut profiles_in_file } = std::mem::take(self);
        if let Some(line) = json.first_skipped_line() {
            out.warn(Loss::None, Some(line), "Text around the JSON was skipped.");
        }
        let (place, fault, advice) = match json.finish() {
            Ending::Whole if profiles_in_file > 0 => return Ok(()),
            Ending::Whole => return Err(Error::new(format!("This is {EXCERPT}"))),
            Ending::CutOff(place) => (place, "is cut off".to_owned(), IF_CUT),
            Ending::Damaged(place, cause) => (place, format!("is damaged ({cause})"), IF_DAMAGED),
        };
        if profile.header.version.is_some() && profile.has_records && profile.has_every_name() {
            let lost = if profile.has_all_records { "" } else { " Only the records before that are shown." };
            out.warn(Loss::End, Some(place.line), &format!("The file {fault}.{lost}"));
            profile.end(&mut profiles_in_file, place.line, out)
        } else if profiles_in_file > 0 {
            let message = format!("The JSON after the profile {fault}, and was skipped.");
            out.warn(Loss::End, Some(place.line), &message);
            Ok(())
        } else if profile.header.version.is_none() {
            Err(Error::at(place.line, format!("the JSON {fault}, or is {EXCERPT}")))
        } else {
            Err(Error::at(place.line, format!("this DHAT file {fault}. {advice}")))
        }
    }
}

const IF_CUT: &str =
    "DHAT writes the names of the functions last: let the program exit, and copy the whole file.";
const IF_DAMAGED: &str = "Pasting can break a line inside a number: open the file itself.";
const EXCERPT: &str =
    "only a piece of a DHAT file. Open the whole file, from {\"dhatFileVersion\" to its last brace.";

impl Profile {
    #[inline]
    fn read(&mut self, token: Token, Nesting { line, depth }: Nesting, out: &mut Builder) -> Result<()> {
        match (depth, token, self.list) {
            (2.., _, List::Records) => return self.records.read(token, depth - 2, line, out),
            (2, Token::Text(text), List::Frames) => self.read_frame(text, line, out),
            (2, _, List::Frames) => return Err(Error::at(line, "the table of frames holds more than text.")),
            (1, Token::Key(key), _) => key.clone_into(&mut self.key),
            (1, Token::BeginArray, _) => {
                self.list = match &self.key[..] {
                    b"pps" | b"aps" => List::Records,
                    b"ftbl" => List::Frames,
                    _ => List::Other,
                };
                self.has_records |= self.list == List::Records;
            }
            (1, Token::EndArray, _) => {
                self.has_all_records |= std::mem::take(&mut self.list) == List::Records
            }
            (1, ..) => {
                self.header.read(&self.key, token);
                if let Some(version) = self.header.version
                    && !(1..=NEWEST_VERSION).contains(&version)
                {
                    let cause =
                        format!("this DHAT file has version {version}; proflens reads versions 1 and 2.");
                    return Err(Error::at(line, cause));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_frame(&mut self, text: &[u8], line: u64, out: &mut Builder) {
        let joined;
        let mut text = text;
        if text.contains(&b'\n') {
            out.warn(Loss::None, Some(line), "Wrapped lines were joined. A name may have gained a space.");
            joined =
                text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect::<Vec<_>>().join(&b' ');
            text = &joined;
        }
        let is_root = self.frames.is_empty();
        let frame = if is_root { FrameId::default() } else { Label::frame(text, &mut out.symbols) };
        self.frames.push(frame);
    }

    fn has_every_name(&self) -> bool {
        let is_named = |(_, _, index): (_, _, FrameId)| index.index() < self.frames.len();
        !self.frames.is_empty() && self.records.stacks.iter().all(is_named)
    }

    fn end(self, profiles_in_file: &mut usize, line: u64, out: &mut Builder) -> Result<()> {
        if self.header.version.is_none() {
            out.warn(Loss::None, Some(line), "JSON that is no DHAT profile was skipped.");
            return Ok(());
        }
        if !self.has_records || self.frames.is_empty() {
            let part = if self.has_records { "table of frames (\"ftbl\")" } else { "records (\"pps\")" };
            let cause = format!("this DHAT file ends without its {part}. Copy the whole file.");
            return Err(Error::at(line, cause));
        }
        if !self.has_every_name() {
            let message = "Some stacks name frames that the file's table lacks. They are shown as ???.";
            out.warn(Loss::Data, None, message);
        }
        *profiles_in_file += 1;
        let section = section(self.header, self.records, &self.frames, *profiles_in_file, out);
        out.sections.push(section);
        Ok(())
    }
}
