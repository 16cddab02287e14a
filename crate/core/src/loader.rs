//! Drives chunks of one or more files through decoding, detection and a parser.

use memchr::memrchr;

use crate::formats::{FORMATS, Format, Match, Parser, explain_binary, explain_text};
use crate::input::{Decompressor, LineSplitter, Transcoder};
use crate::model::{Builder, Document};
use crate::{Error, Result};

/// How much text detection sees, in growing tries. The sizes are fixed so that chunking cannot matter.
const HEAD_SIZES: [usize; 3] = [64 << 10, 2 << 20, 40 << 20];

/// Opens a profile that is already in memory.
pub fn load(bytes: &[u8]) -> Result<Document> {
    let mut loader = Loader::default();
    loader.push(bytes)?;
    loader.end_file()?;
    loader.finish()
}

/// Call `push` for each chunk, `end_file` after each file, then `finish`. After an error, drop it.
#[derive(Default)]
pub struct Loader {
    decompressor: Decompressor,
    transcoder: Transcoder,
    reader: TextReader,
}

impl Loader {
    /// Names the next file in messages, for when there are several.
    pub fn name_file(&mut self, name: &str) {
        self.reader.out.file_prefix = format!("{name}: ");
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { decompressor, transcoder, reader } = self;
        let pushed = bytes.chunks(1 << 20).try_for_each(|chunk| {
            decompressor.push(chunk, &mut |plain| transcoder.push(plain, &mut |text| reader.push(text)))
        });
        self.naming_file(pushed)
    }

    pub fn end_file(&mut self) -> Result<()> {
        let ended = self.flush();
        let ended = self.naming_file(ended);
        self.reader.out.file_prefix.clear();
        ended
    }

    fn flush(&mut self) -> Result<()> {
        let reader = &mut self.reader;
        let mut transcoder = std::mem::take(&mut self.transcoder);
        let damage = std::mem::take(&mut self.decompressor)
            .finish(&mut |plain| transcoder.push(plain, &mut |text| reader.push(text)))?;
        transcoder.finish(&mut |text| reader.push(text))?;
        let Some(damage) = damage else { return reader.end_file() };
        if !reader.has_text() {
            return Err(Error::new(format!(
                "{damage}, and nothing could be read from it. Copy the file again."
            )));
        }
        reader.out.warn_truncated(None, &format!("{damage}. What could be read is shown."));
        reader.end_file().map_err(|error| Error { message: format!("{damage}. {}", error.message), ..error })
    }

    fn naming_file(&self, result: Result<()>) -> Result<()> {
        let prefix = &self.reader.out.file_prefix;
        result.map_err(|error| Error { message: format!("{prefix}{}", error.message), ..error })
    }

    pub fn finish(self) -> Result<Document> {
        let TextReader { chosen, mut out, empty_files, .. } = self.reader;
        let Some((format, parser)) = chosen else {
            return Err(Error::new(
                "The file is empty. A profiler leaves an empty file when its program is killed or still runs: \
                 let the program exit, and record again. With --separate-threads, open the numbered files.",
            ));
        };
        parser.finish(&mut out)?;
        if out.sections.is_empty() {
            return Err(Error::new(format!(
                "This looks like {} output, but it holds no data.",
                format.title
            )));
        }
        if empty_files > 0 {
            out.add_detail("Empty files skipped", empty_files.to_string().as_bytes());
        }
        Ok(out.freeze(format.name))
    }
}

/// Takes decoded text: holds a file's head until its format is known, then feeds the parser.
#[derive(Default)]
struct TextReader {
    head: Vec<u8>,
    failed_tries: usize,
    is_detected: bool,
    splitter: LineSplitter,
    chosen: Option<(&'static Format, Box<dyn Parser>)>,
    empty_files: usize,
    out: Builder,
}

impl TextReader {
    fn push(&mut self, text: &[u8]) -> Result<()> {
        if let (true, Some((_, parser))) = (self.is_detected, &mut self.chosen) {
            if parser.reads_chunks() {
                return parser.read_chunk(text, &mut self.out);
            }
            return self.splitter.push(text, &mut |lines| parser.read(lines, &mut self.out));
        }
        self.head.extend_from_slice(text);
        while let Some(head) = self.head.get(..HEAD_SIZES[self.failed_tries]) {
            let lines = &head[..memrchr(b'\n', head).map_or(0, |end| end + 1)];
            let is_last_try = self.failed_tries + 1 == HEAD_SIZES.len();
            // A few lines before one huge line are too little to go by.
            let has_huge_line = lines.len() <= head.len() / 2;
            let mut format = if has_huge_line { detect(head, head, Match::Certain)? } else { None };
            if format.is_none() && (is_last_try || !has_huge_line) {
                format = detect(head, lines, Match::Possible)?;
            }
            match format {
                Some(format) => return self.start(format),
                None if is_last_try => return Err(explain_text(head)),
                None => self.failed_tries += 1,
            }
        }
        Ok(())
    }

    fn start(&mut self, format: &'static Format) -> Result<()> {
        let (first, _) = self.chosen.get_or_insert_with(|| (format, (format.parser)()));
        if first.name != format.name {
            let (this, that) = (format.title, first.title);
            return Err(Error::new(format!(
                "This is {this} output, but the file before it is {that} output. Open them one at a time."
            )));
        }
        self.is_detected = true;
        let head = std::mem::take(&mut self.head);
        self.push(&head)
    }

    fn has_text(&self) -> bool {
        self.is_detected || !self.head.trim_ascii().is_empty()
    }

    fn end_file(&mut self) -> Result<()> {
        if !self.has_text() {
            self.empty_files += 1;
        } else if !self.is_detected {
            let format = detect(&self.head, &self.head, Match::Possible)?;
            self.start(format.ok_or_else(|| explain_text(&self.head))?)?;
        }
        let splitter = std::mem::take(&mut self.splitter);
        self.head.clear();
        self.failed_tries = 0;
        match (std::mem::take(&mut self.is_detected), &mut self.chosen) {
            (true, Some((_, parser))) => parser.end_file(splitter.unfinished(), &mut self.out),
            _ => Ok(()),
        }
    }
}

fn detect(head: &[u8], lines: &[u8], enough: Match) -> Result<Option<&'static Format>> {
    if let Some(error) = explain_binary(head) {
        return Err(error);
    }
    let mut possible = None;
    for format in FORMATS {
        match (format.detect)(lines) {
            Match::Certain => return Ok(Some(format)),
            Match::Possible if enough == Match::Possible => possible = possible.or(Some(format)),
            _ => {}
        }
    }
    Ok(possible)
}
