//! The line that starts a sample: `COMM [PID/]TID [[CPU]] [SEC.FRAC:] [PERIOD] [EVENT:] [rest]`.
//!
//! COMM is free text, such as `pool 12 [003]`, so the line is read outwards from its time or event.

use super::words;
use super::words::{decimal, is_decimal};
use crate::common::parsing::*;
use crate::common::text::split_once;

/// perf pads a period to this width, and a tid to at most 7.
const PERIOD_WIDTH: usize = 10;

/// A field that was not printed is empty, or `None`.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub comm: &'a [u8],
    pub pid: &'a [u8],
    pub tid: &'a [u8],
    pub cpu: Option<u32>,
    /// In nanoseconds.
    pub time: Option<i64>,
    pub period: Option<i64>,
    /// Without its last colon.
    pub event: &'a [u8],
    /// With the white space before it.
    pub rest: &'a [u8],
}

impl<'a> Header<'a> {
    /// A header with a time, which hardly anything else looks like.
    pub fn timed(line: &'a [u8]) -> Option<Self> {
        let (before, time, mut rest) = words::each(line)
            .find_map(|(before, word, after)| Some((before, timestamp(word.text)?, after)))?;
        let mut header = Self { time: Some(time), ..Self::of_thread(without_flags(before)) };
        let (number, after) = words::first(rest);
        if is_decimal(number.text) {
            // Or an address without letters.
            let next = words::first(after).0;
            let is_last = next.text.is_empty() || next.is_address();
            if event(next.text).is_some() || is_last && !number.is_padded_address() {
                (header.period, rest) = (Some(decimal(number.text)?), after);
            }
        }
        let (word, after) = words::first(rest);
        (header.event, header.rest) = event(word.text).map_or((&[][..], rest), |event| (event, after));
        Some(header)
    }

    /// A header with an event but no time. Prose such as `Found 3 errors:` fits too.
    pub fn untimed(line: &'a [u8]) -> Option<Self> {
        let headers = words::each(line).filter_map(|(before, word, rest)| {
            let event = event(word.text)?;
            let (thread, number) = words::last(before);
            let follows_thread = || words::last(thread).1.text.iter().any(|byte| b"/]".contains(byte));
            let period = decimal(number.text).filter(|_| {
                number.width >= PERIOD_WIDTH && !thread.is_empty()
                    || follows_thread() && !Self::of_thread(thread).pid.is_empty()
            });
            let thread = if period.is_some() { thread } else { before };
            Some(Self { period, event, rest, ..Self::of_thread(thread) })
        });
        // COMM has too few characters for more colons.
        let mut headers = headers.take(4);
        let first = headers.next()?;
        Some([first].into_iter().chain(headers).find(|header| !header.tid.is_empty()).unwrap_or(first))
    }

    /// A header with neither time nor event: any line that ends in a number, or has an address after a word.
    pub fn bare(line: &'a [u8]) -> Option<Self> {
        let address = words::each(line).skip(1).find(|(_, word, _)| word.is_padded_address());
        let (before, rest) = line.split_at(address.map_or(line.len(), |(before, ..)| before.len()));
        let (thread, number) = words::last(before);
        let period = decimal(number.text).filter(|_| number.width >= PERIOD_WIDTH && !thread.is_empty());
        let header = Self { period, rest, ..Self::of_thread(if period.is_some() { thread } else { before }) };
        (!header.tid.is_empty() || period.is_some() || address.is_some()).then_some(header)
    }

    /// `--show-task-events` and its kin print these between the samples.
    pub fn is_record(&self) -> bool {
        [self.event, self.rest.trim_ascii_start()].iter().any(|text| text.starts_with(b"PERF_RECORD_"))
    }

    /// `sched:sched_switch`, but not `cycles:uppp`.
    pub fn is_tracepoint(&self) -> bool {
        let name = split_once(self.event, b':').map(|(_, name)| name);
        name.is_some_and(|name| !name.iter().all(|letter| b"ukhIGHpPSDWeb".contains(letter)))
    }

    fn of_thread(mut text: &'a [u8]) -> Self {
        let mut header = Self::default();
        let (before, word) = words::last(text);
        if let Some(cpu) = parse_all(delimited(char('['), signed_digits, char(']')), word.text) {
            (header.cpu, text) = (decimal(cpu).and_then(|cpu| cpu.try_into().ok()), before);
        }
        let (before, word) = words::last(text);
        // -1 stands for unknown.
        if let Some(ids) = parse_all((signed_digits, opt(preceded(char('/'), signed_digits))), word.text) {
            (header.pid, header.tid) = ids.1.map_or((&[][..], ids.0), |tid| (ids.0, tid));
            text = before;
        }
        Self { comm: text.trim_ascii(), ..header }
    }
}

#[inline]
fn timestamp(word: &[u8]) -> Option<i64> {
    let (seconds, fraction) = parse_all((digit1, preceded(char('.'), digit1)), word.strip_suffix(b":")?)?;
    let missing_digits = 9_usize.checked_sub(fraction.len()).filter(|&missing| missing <= 6)?;
    let fraction = decimal(fraction)? * 10_i64.pow(missing_digits as u32);
    decimal(seconds)?.checked_mul(1_000_000_000)?.checked_add(fraction)
}

#[inline]
fn event(word: &[u8]) -> Option<&[u8]> {
    let name = word.strip_suffix(b":")?;
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-:/=,.@+%".contains(byte);
    (name.iter().any(u8::is_ascii_alphabetic) && name.iter().all(is_plain)).then_some(name)
}

/// Takes off what `-F +tod` and `-F +misc` put before the time: a date, and letters such as `U`.
fn without_flags(mut text: &[u8]) -> &[u8] {
    let (before, word) = words::last(text);
    if let [_, _, b':', _, _, b':', ..] = word.text
        && let (before, date) = words::last(before)
        && let [_, _, _, _, b'-', _, _, b'-', _, _] = date.text
    {
        text = before;
    }
    let (before, word) = words::last(text);
    let is_flags = word.text.len() <= 3 && word.text.iter().all(|letter| b"KUHGgMESp".contains(letter));
    if is_flags && matches!(before.last(), Some(b'0'..=b'9' | b']')) { before } else { text }
}
