//! perf prints no mark of its own, and a header alone could be a line of a log. A header with a frame could not.

use super::frame::FrameText;
use super::header::Header;
use super::{frame, words};
use crate::common::Match;
use crate::input::Lines;

/// After this many lines of other text, only those with a header's look are parsed. Files of most other
/// formats pass through here.
const PATIENCE: usize = 30;

pub fn detect(head: &[u8]) -> Match {
    let (mut frames, mut others) = (0, 0);
    let mut above: Option<Header> = None;
    for line in Lines::new(head).map(|line| line.text).filter(|text| !text.is_empty()) {
        if others > frames + PATIENCE && above.is_none() && !may_be_header(line) {
            others += 1;
            continue;
        }
        let timed = Header::timed(line);
        let is_padded = words::first(line).0.is_padded_address();
        if let Some(frame) = FrameText::of_line(line).filter(|_| timed.is_none()) {
            // DTrace pads a key of 64 bits to the same width.
            let is_sure = is_padded && !words::is_decimal(words::first(line).0.text) || frame.has_path();
            if above.is_some_and(|above| {
                above.time.is_some() && line[0] == b'\t' || is_sure && names_sample(&above)
            }) {
                return Match::Certain;
            } else if is_padded && line[0] == b'\t' {
                frames += 1;
                above = None;
                continue;
            }
        }
        above = timed.or_else(|| Header::untimed(line));
        match above.or_else(|| Header::bare(line)) {
            Some(header) if is_sample(&header) => return Match::Certain,
            Some(header) if has_frame(&header) => frames += 1,
            Some(header) if !header.tid.is_empty() && header.rest.is_empty() => {}
            _ => others += usize::from(line[0] != b'#'),
        }
    }
    if frames > others { Match::Possible } else { Match::No }
}

fn may_be_header(line: &[u8]) -> bool {
    let ends_time =
        |colon: usize| line[..colon].last_chunk::<6>().is_some_and(|digits| words::is_decimal(digits));
    line.ends_with(b":") || memchr::memchr_iter(b':', line).any(ends_time)
}

fn names_sample(header: &Header) -> bool {
    header.time.is_some() || !header.tid.is_empty() || header.period.is_some() || is_usual_event(header)
}

fn has_frame(header: &Header) -> bool {
    frame::in_header(header).is_some_and(|text| {
        // DTrace pads the numbers of its tables to the same width.
        let (word, symbol) = words::first(text);
        word.is_padded_address()
            && !words::is_decimal(word.text)
            && !words::is_decimal(words::first(symbol).0.text)
            || FrameText::parse(text).is_some_and(|frame| frame.has_path())
    })
}

/// Whether one line is proof enough.
fn is_sample(header: &Header) -> bool {
    let has_thread = !header.tid.is_empty();
    match header.time {
        Some(_) => has_frame(header) || has_thread && (header.is_record() || is_usual_event(header)),
        None => is_usual_event(header) && (has_frame(header) || has_thread && header.cpu.is_some()),
    }
}

/// Whether the word looks like an event, and not like prose before a colon.
pub fn is_usual_event(header: &Header) -> bool {
    let names = ["cycles", "instructions", "clock", "faults", "misses", "switches", "branch", "cache"];
    header.event.iter().any(|byte| b":/".contains(byte))
        || names.iter().any(|name| memchr::memmem::find(header.event, name.as_bytes()).is_some())
}
