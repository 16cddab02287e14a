//! Decides what each line is, which depends on the lines before it.

use model::{Builder, Error, Loss, Result};

use super::detect::is_usual_event;
use super::frame::{FrameText, source_line};
use super::header::Header;
use super::sections::{HEADLESS, Sample, Sections};
use super::stack::Stack;
use super::{frame, words};
use crate::common::Parser;
use crate::common::text::{contains, split_once};
use crate::input::{Line, Lines};

const UNREADABLE: &str = "A line that is neither a sample nor a frame was skipped.";
const LOST: &str = "perf lost samples while it recorded, so costs are too low.";

/// The labels of `--header` that are worth showing.
const DETAILS: [(&str, &str); 5] = [
    ("captured on", "Recorded"),
    ("hostname", "Host"),
    ("os release", "Kernel"),
    ("perf version", "perf"),
    ("cpudesc", "Processor"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Between,
    /// After a line that is a header only if frames follow.
    Doubtful,
    /// After a header with a frame on its line. If more follow, that was the address of data.
    OneLine,
    Frames,
}

#[derive(Default)]
pub struct Reader {
    state: State,
    sample: Sample,
    stack: Stack,
    sections: Sections,
    file: File,
}

/// Which fields this file was seen to have.
#[derive(Default)]
struct File {
    has_times: bool,
    has_events: bool,
    has_modules: bool,
}

impl Parser for Reader {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        for line in lines {
            if self.state != State::Frames || !self.stack.push_known(line.text) {
                self.read_line(line, out)?;
            }
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        match unfinished {
            Some(line) if self.is_whole(line.text) => self.read_line(line, out)?,
            Some(line) => out.warn(
                Loss::End,
                Some(line.number),
                "The file ends inside a line, which was skipped. The last stack may lack its callers.",
            ),
            None => {}
        }
        self.file = File::default();
        self.end_sample(out)
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        if self.sections.is_empty() {
            return Err(Error::new(
                "This text of perf script holds no samples. Record for longer, or print it without -F.",
            ));
        }
        self.sections.finish(out);
        Ok(())
    }
}

impl Reader {
    fn read_line(&mut self, Line { text, number }: Line, out: &mut Builder) -> Result<()> {
        if text.is_empty() {
            return self.end_sample(out);
        } else if let Some(header) = Header::timed(text) {
            self.file.has_times = true;
            return self.start_sample(&header, number, out);
        } else if matches!(text, [b'#'] | [b'#', b' ', ..]) {
            read_comment(&text[1..], out);
            return Ok(());
        }
        let is_in_sample = self.state != State::Between;
        let untimed = if self.file.has_times || text[0] == b'\t' { None } else { self.untimed_header(text) };
        let frame = FrameText::of_line(text);
        let is_sure = |header: &Header| is_usual_event(header) && !header.tid.is_empty();
        let is_one_line =
            |header: &Header| self.state == State::OneLine && frame::in_header(header).is_some();
        // A thread named `cafe` looks like an address.
        let header = untimed
            .filter(|header| !is_in_sample || frame.is_none() || is_sure(header) || is_one_line(header));
        // A source line is indented by two spaces, and may start with anything.
        let is_source = frame.is_none() || matches!(text, [b' ', b' ', b'!'..=u8::MAX, ..]);
        let source = if is_source && !self.stack.is_empty() { source_line(text) } else { None };
        match (header, frame, source) {
            (.., Some((file, line))) => self.stack.locate(file, line, &mut out.symbols),
            (Some(header), ..) => self.start_sample(&header, number, out)?,
            (_, Some(frame), _) if is_in_sample || text[0] == b'\t' => {
                if self.state == State::Between {
                    self.sample.set(&Header::default(), number);
                }
                self.push_frame(text, frame, out);
                if std::mem::replace(&mut self.state, State::Frames) == State::OneLine {
                    self.stack.drop_leaf();
                }
            }
            (_, Some(_), _) => out.warn(Loss::Data, Some(number), HEADLESS),
            // Fields that perf prints after a call graph.
            _ if is_in_sample
                && [" ilen: ", " insn: ", " ABI:"].iter().any(|key| text.starts_with(key.as_bytes())) => {}
            _ if text.starts_with(b"PERF_RECORD_") || text[0] == b'#' => {}
            _ if contains(text, b" lost ") => out.warn(Loss::Data, Some(number), LOST),
            _ => out.warn(Loss::Data, Some(number), UNREADABLE),
        }
        Ok(())
    }

    fn untimed_header<'a>(&self, text: &'a [u8]) -> Option<Header<'a>> {
        let may_start = self.state != State::Frames || self.stack.is_empty();
        let header = Header::untimed(text).filter(|header| may_start || !header.tid.is_empty());
        header.or_else(|| Header::bare(text).filter(|_| may_start && !self.file.has_events))
    }

    fn start_sample(&mut self, header: &Header, line: u64, out: &mut Builder) -> Result<()> {
        self.end_sample(out)?;
        if header.is_record() {
            if header.rest.trim_ascii_start().starts_with(b"PERF_RECORD_LOST") {
                out.warn(Loss::Data, Some(line), LOST);
            }
            return Ok(());
        }
        self.sample.set(header, line);
        let is_sure = match header.time {
            // A header that lacks what the others have is damaged, or a line of a log.
            Some(_) => !header.event.is_empty() || !self.file.has_events,
            None => is_usual_event(header) || self.sections.has_event(&self.sample),
        };
        self.file.has_events |= is_sure && !header.event.is_empty();
        self.state = if is_sure { State::Frames } else { State::Doubtful };
        let Some(text) = frame::in_header(header) else { return Ok(()) };
        let Some(frame) = FrameText::parse(text) else { return Ok(()) };
        if is_sure || frame.has_path() || words::first(text).0.is_padded_address() {
            self.push_frame(text, frame, out);
            self.state = State::OneLine;
        }
        Ok(())
    }

    fn push_frame(&mut self, text: &[u8], frame: FrameText, out: &mut Builder) {
        self.file.has_modules |= frame.has_path();
        self.stack.push(text, frame, &mut out.symbols);
    }

    fn end_sample(&mut self, out: &mut Builder) -> Result<()> {
        match std::mem::take(&mut self.state) {
            State::Between => {}
            State::Doubtful => out.warn(Loss::Data, Some(self.sample.line), UNREADABLE),
            State::OneLine | State::Frames => {
                self.sections.add(&self.sample, &mut self.stack, &mut out.symbols)?
            }
        }
        Ok(())
    }

    /// Whether a last line without a newline has all that the lines before it have.
    fn is_whole(&self, text: &[u8]) -> bool {
        let is_whole_frame = |text| {
            FrameText::parse(text)
                .is_some_and(|frame| !self.file.has_modules || frame.dso.is_some() && text.ends_with(b")"))
        };
        match Header::timed(text).or_else(|| Header::untimed(text).filter(is_usual_event)) {
            Some(header) if header.event.is_empty() && self.file.has_events => false,
            Some(header) if header.is_record() => true,
            Some(header) => frame::in_header(&header).map_or(!self.file.has_modules, is_whole_frame),
            None if self.state == State::Between => text[0] == b'#',
            None => is_whole_frame(text) || source_line(text).is_some(),
        }
    }
}

/// `# hostname : vm`
fn read_comment(text: &[u8], out: &mut Builder) {
    let Some((key, value)) = split_once(text, b':') else { return };
    let (key, value) = (key.trim_ascii(), value.trim_ascii());
    if key == b"cmdline" {
        out.command.get_or_insert_with(|| String::from_utf8_lossy(value).into_owned());
    } else if let Some((_, label)) = DETAILS.iter().find(|(known, _)| known.as_bytes() == key) {
        out.add_detail(label, value);
    }
}
