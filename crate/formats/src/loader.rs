//! Drives chunks of one or more files through decoding, clean-up, detection and a parser.

use memchr::{memchr, memchr_iter, memrchr};
use model::{Builder, Document, Error, Loss, Result};

use crate::FORMATS;
use crate::common::closures::name_closures;
use crate::common::detector::Detector;
use crate::common::{Format, Match, Parser};
use crate::input::limits::LONGEST_LINE;
use crate::input::{Decompressor, LineSplitter, Sink, Transcoder, explain_binary, limits};
use crate::paste::Cleaner;
use crate::unsupported::{explain_other, explain_text};

/// How much text detection sees, in growing tries. The sizes are fixed so that chunking cannot matter.
const HEAD_SIZES: [usize; 3] = [64 << 10, 2 << 20, 40 << 20];

/// It may be opened together with a profile of another format.
fn is_addition(format: &Format) -> bool {
    format.name == crate::memcheck::FORMAT.name
}

/// Opens a profile that is already in memory.
pub fn load(bytes: &[u8]) -> Result<Document> {
    let mut loader = Loader::default();
    loader.push(bytes)?;
    loader.end_file()?;
    loader.finish()
}

/// Whether a file that starts with these bytes is in a known format, whole or damaged.
pub fn is_profile(head: &[u8]) -> bool {
    let mut loader = Loader::default();
    _ = loader.push(head).and_then(|()| loader.end_file());
    loader.reader.chosen.is_some()
}

/// Call `push` for each chunk, `end_file` after each file, then `finish`. After an error, drop it.
#[derive(Default)]
pub struct Loader {
    file: Option<Stages>,
    reader: TextReader,
}

impl Loader {
    /// Reads every file as the format of this name, whatever it looks like.
    pub fn with_format(name: &str) -> Result<Self> {
        let Some(format) = FORMATS.iter().find(|format| format.name == name) else {
            let names = FORMATS.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
            return Err(Error::new(format!("There is no format \"{name}\". Choose one of: {names}.")));
        };
        Ok(Self { file: None, reader: TextReader { forced: Some(format), ..TextReader::default() } })
    }

    /// Names the next file in messages, for when there are several.
    pub fn name_file(&mut self, name: &str) {
        self.reader.out.file_prefix = format!("{name}: ");
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { file, reader } = self;
        let file = file.get_or_insert_with(|| Stages::new(reader.detector()));
        let pushed =
            bytes.chunks(limits::STEP).try_for_each(|chunk| file.push(chunk, &mut |text| reader.push(text)));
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
        let Some(mut file) = self.file.take() else { return reader.end_file() };
        let damage = file.finish(&mut |text| reader.push(text))?;
        file.cleaner.report(&mut reader.out);
        let Some(damage) = damage else { return reader.end_file() };
        if !reader.has_text() {
            return Err(Error::new(format!(
                "{damage}, and nothing could be read from it. Copy the file again."
            )));
        }
        reader.out.warn(Loss::End, None, &format!("{damage}. What could be read is shown."));
        reader.end_file().map_err(|error| Error { message: format!("{damage}. {}", error.message), ..error })
    }

    fn naming_file(&self, result: Result<()>) -> Result<()> {
        let prefix = &self.reader.out.file_prefix;
        result.map_err(|error| Error { message: format!("{prefix}{}", error.message), ..error })
    }

    pub fn finish(self) -> Result<Document> {
        let TextReader { mut chosen, mut beside, mut out, empty_files, forced, .. } = self.reader;
        if beside.as_ref().is_some_and(|(format, _)| !is_addition(format)) {
            std::mem::swap(&mut chosen, &mut beside);
        }
        let Some((format, parser)) = chosen else {
            return Err(Error::new(
                "The file is empty. A profiler leaves an empty file when its program is killed or still runs: \
                 let the program exit, and record again. With --separate-threads, open the numbered files.",
            ));
        };
        limits::check_memory()?;
        parser.finish(&mut out)?;
        if out.sections.is_empty() {
            let how = if forced.is_some() { "was read as" } else { "looks like" };
            return Err(Error::new(format!("This {how} {} output, but it holds no data.", format.title)));
        }
        if let Some((_, addition)) = beside {
            addition.finish(&mut out)?;
        }
        if empty_files > 0 {
            out.add_detail("Empty files skipped", empty_files.to_string().as_bytes());
        }
        name_closures(&mut out);
        Ok(out.freeze(format.name, format.title))
    }
}

/// What turns the bytes of one file into clean text.
struct Stages {
    decompressor: Decompressor,
    transcoder: Transcoder,
    cleaner: Cleaner,
}

impl Stages {
    fn new(detector: Detector) -> Self {
        let (decompressor, transcoder) = Default::default();
        Self { decompressor, transcoder, cleaner: Cleaner::new(detector) }
    }

    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        let Self { decompressor, transcoder, cleaner } = self;
        decompressor.push(bytes, &mut |plain| transcoder.push(plain, &mut |text| cleaner.push(text, sink)))
    }

    /// Returns what is wrong with the compressed stream, if anything.
    fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>> {
        let Self { decompressor, transcoder, cleaner } = self;
        let damage =
            decompressor.finish(&mut |plain| transcoder.push(plain, &mut |text| cleaner.push(text, sink)))?;
        transcoder.flush(&mut |text| cleaner.push(text, sink))?;
        cleaner.finish(sink)?;
        Ok(damage)
    }
}

/// Takes clean text: buffers a file's head until its format is known, then feeds the parser.
#[derive(Default)]
struct TextReader {
    /// The format that the user named.
    forced: Option<&'static Format>,
    head: Vec<u8>,
    failed_tries: usize,
    is_detected: bool,
    splitter: LineSplitter,
    chosen: Option<(&'static Format, Box<dyn Parser>)>,
    /// Of a heap profile and Memcheck's output that were opened together, the one that is not being read.
    beside: Option<(&'static Format, Box<dyn Parser>)>,
    empty_files: usize,
    out: Builder,
}

impl TextReader {
    fn detector(&self) -> Detector {
        Detector(self.forced.map_or(FORMATS, std::slice::from_ref))
    }

    fn push(&mut self, text: &[u8]) -> Result<()> {
        if let (true, Some((_, parser))) = (self.is_detected, &mut self.chosen) {
            return text.chunks(limits::STEP).try_for_each(|step| {
                limits::check_memory()?;
                parser.read_chunk(step, &mut self.splitter, &mut self.out)
            });
        }
        self.head.extend_from_slice(text);
        while let Some(head) = self.head.get(..HEAD_SIZES[self.failed_tries]) {
            let lines = &head[..memrchr(b'\n', head).map_or(0, |end| end + 1)];
            let is_last_try = self.failed_tries + 1 == HEAD_SIZES.len();
            // A few lines before one huge line are too little to go by.
            let has_huge_line = lines.len() <= head.len() / 2;
            let mut format = if has_huge_line { self.detect(head, head, Match::Certain)? } else { None };
            if format.is_none() && (is_last_try || !has_huge_line) {
                format = self.detect(head, lines, Match::Possible)?;
            }
            match format {
                Some(format) => return self.start(format),
                None if self.failed_tries > 0 && memchr(0, &head[..HEAD_SIZES[0]]).is_some() => {
                    return Err(explain_text(head));
                }
                None if head.len() - lines.len() > LONGEST_LINE => {
                    return Err(limits::line_too_long(memchr_iter(b'\n', lines).count() as u64 + 1));
                }
                None if is_last_try => return Err(explain_text(head)),
                None => self.failed_tries += 1,
            }
        }
        Ok(())
    }

    fn detect(&self, head: &[u8], judged: &[u8], enough: Match) -> Result<Option<&'static Format>> {
        if let Some(error) = explain_binary(head) {
            return Err(error);
        }
        if self.forced.is_some() {
            return Ok(self.forced);
        }
        let verdict = self.detector().judge(judged);
        match (!verdict.has_mark()).then(|| explain_other(head)).flatten() {
            Some(error) => Err(error),
            None => Ok(verdict.format.filter(|_| verdict.certainty >= enough)),
        }
    }

    fn start(&mut self, format: &'static Format) -> Result<()> {
        let other = self.chosen.as_ref().map(|chosen| chosen.0).filter(|other| other.name != format.name);
        if other.is_some_and(|other| is_addition(other) || is_addition(format)) {
            std::mem::swap(&mut self.chosen, &mut self.beside);
        }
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
            let format = self.detect(&self.head, &self.head, Match::Possible)?;
            self.start(format.ok_or_else(|| explain_text(&self.head))?)?;
        }
        let splitter = std::mem::take(&mut self.splitter);
        self.head.clear();
        self.failed_tries = 0;
        match (std::mem::take(&mut self.is_detected), &mut self.chosen) {
            (true, Some((_, parser))) => {
                if let Some((width, line)) = splitter.bare_indentation() {
                    parser.end_in_indentation(width, line, &mut self.out);
                }
                parser.end_file(splitter.unfinished(), &mut self.out)
            }
            _ => Ok(()),
        }
    }
}
