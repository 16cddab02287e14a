//! Stops a compression bomb early.
//!
//! The ratio cannot tell one: Massif writes the same tree again and again, and zstd packs that
//! hundreds of times. But in a real profile some number changes, where a bomb repeats exactly.

use memchr::{memchr_iter, memmem};
use model::{Error, Result};

use crate::input::Sink;
use crate::input::limits::{
    LARGEST_UNPACKED, LONGEST_REPEATED_TEXT, MOST_REPEATED_BYTES, MOST_REPEATED_LINES,
};

/// The longest text that the first sample can show repeated. Each sample that shows none quadruples it.
const FIRST_PERIOD: usize = 8 << 10;
const BETWEEN_SAMPLES: usize = 1 << 20;

/// Repeats up to this long are not counted: one stack of a deep recursion can be such a repeat.
const HARMLESS_BYTES: u64 = 32 << 20;

#[derive(Default)]
pub struct Guard {
    unpacked: u64,
    /// Bytes to pass before the next sample.
    to_pass: usize,
    sample: Vec<u8>,
    failed_samples: u32,
    repeat: Option<Repeat>,
    /// Of the repeats that have ended.
    earlier: Size,
}

#[derive(Clone, Copy, Default)]
struct Size {
    bytes: u64,
    lines: u64,
}

/// The text goes on as `sample` does, over and over.
struct Repeat {
    /// How far into `sample` the text is.
    at: usize,
    lines_in_sample: u64,
    size: Size,
}

impl Guard {
    /// Passes on exactly the bytes before the place of a refusal, so that chunking cannot matter.
    pub fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        let room = usize::try_from(LARGEST_UNPACKED - self.unpacked).unwrap_or(usize::MAX);
        let allowed = &bytes[..bytes.len().min(room)];
        self.unpacked += allowed.len() as u64;
        let mut seen = 0;
        while seen < allowed.len() {
            seen += self.watch(&allowed[seen..]);
            if self.is_bomb() {
                sink(&allowed[..seen])?;
                return Err(Error::new(
                    "This file unpacks to the same text over and over, as a compression bomb does. \
                     If it is a real profile, unpack it and open the result.",
                ));
            }
        }
        sink(allowed)?;
        if allowed.len() < bytes.len() {
            return Err(Error::new(format!(
                "This file unpacks to more than {} GiB, the limit. Unpack it and open the result.",
                LARGEST_UNPACKED >> 30
            )));
        }
        Ok(())
    }

    fn is_bomb(&self) -> bool {
        self.repeat.as_ref().is_some_and(|Repeat { size, .. }| {
            self.earlier.bytes + size.bytes > MOST_REPEATED_BYTES
                || self.earlier.lines + size.lines > MOST_REPEATED_LINES
        })
    }

    /// Returns how many of the bytes it dealt with.
    fn watch(&mut self, bytes: &[u8]) -> usize {
        if self.to_pass > 0 {
            let passed = self.to_pass.min(bytes.len());
            self.to_pass -= passed;
            return passed;
        }
        let Some(repeat) = &mut self.repeat else { return self.take_sample(bytes) };
        let expected = &self.sample[repeat.at..];
        let length = expected.len().min(bytes.len());
        if !model::bytes::is_same(&expected[..length], &bytes[..length]) {
            if repeat.size.bytes > HARMLESS_BYTES {
                self.earlier.bytes += repeat.size.bytes;
                self.earlier.lines += repeat.size.lines;
            }
            self.to_pass = expected.len();
            self.rest();
            return 0;
        }
        repeat.at += length;
        if repeat.at == self.sample.len() {
            repeat.at = 0;
            repeat.size.bytes += self.sample.len() as u64;
            repeat.size.lines += repeat.lines_in_sample;
        }
        length
    }

    fn longest_period(&self) -> usize {
        (FIRST_PERIOD << (2 * self.failed_samples.min(6))).min(LONGEST_REPEATED_TEXT)
    }

    fn take_sample(&mut self, bytes: &[u8]) -> usize {
        let longest = self.longest_period();
        let taken = bytes.len().min(2 * longest - self.sample.len());
        self.sample.extend_from_slice(&bytes[..taken]);
        if self.sample.len() == 2 * longest {
            // Preparing the long search takes most of its time, and a short one usually rules it out.
            let find =
                |length: usize| memmem::find(&self.sample[1..longest + length], &self.sample[..length]);
            match find(FIRST_PERIOD).and_then(|_| find(longest)) {
                Some(found) => {
                    let at = 2 * longest % (found + 1);
                    self.sample.truncate(2 * longest - at);
                    let lines_in_sample = memchr_iter(b'\n', &self.sample).count() as u64;
                    self.repeat = Some(Repeat { at, lines_in_sample, size: Size::default() });
                }
                None => self.rest(),
            }
        }
        taken
    }

    fn rest(&mut self) {
        self.repeat = None;
        self.sample.clear();
        // Searching a sample is slow, so most of the text passes unseen.
        self.to_pass += BETWEEN_SAMPLES.max(8 * self.longest_period());
        self.failed_samples += 1;
    }
}
