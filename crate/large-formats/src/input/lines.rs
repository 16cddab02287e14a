use memchr::{memchr, memrchr};
use model::Result;
use model::bytes::find_newline;

use super::limits::{LONGEST_LINE, line_too_long};

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without the line end and trailing white space.
    pub text: &'a [u8],
    /// From 1.
    pub number: u64,
}

/// Whole lines, each ended by a newline.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a [u8],
    /// How many lines of the file came before `rest`.
    passed: u64,
}

impl<'a> Lines<'a> {
    /// A last line without a newline is given out too.
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, passed: 0 }
    }

    /// The next bytes as they are, for a parser that knows a line without looking for its end first.
    /// Near the end they are copied into `spare`, and zeros follow them.
    #[inline(always)]
    pub fn peek<'b, const N: usize>(&self, spare: &'b mut [u8; N]) -> &'b [u8; N]
    where
        'a: 'b,
    {
        self.rest.first_chunk().unwrap_or_else(|| {
            spare.fill(0);
            spare[..self.rest.len()].copy_from_slice(self.rest);
            spare
        })
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Passes over lines of this length in all, with their newlines, and gives the number of the last.
    #[inline(always)]
    pub fn pass(&mut self, count: u64, length: usize) -> u64 {
        self.rest = &self.rest[length..];
        self.passed += count;
        self.passed
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let length = find_newline(self.rest).map_or(self.rest.len(), |end| end + 1);
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.passed += 1;
        Some(Line { text: text.trim_ascii_end(), number: self.passed })
    }
}

/// Copies only the lines that straddle two chunks.
#[derive(Default)]
pub struct LineSplitter {
    partial: Vec<u8>,
    passed: u64,
}

type Reader<'a> = &'a mut dyn FnMut(&mut Lines) -> Result<()>;

impl LineSplitter {
    pub fn push(&mut self, mut bytes: &[u8], read: Reader) -> Result<()> {
        if !self.partial.is_empty() {
            let Some(end) = memchr(b'\n', bytes) else { return self.keep(bytes) };
            self.keep(&bytes[..=end])?;
            hand_over(&self.partial, &mut self.passed, read)?;
            self.partial.clear();
            bytes = &bytes[end + 1..];
        }
        let (whole, rest) = bytes.split_at(memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        hand_over(whole, &mut self.passed, read)?;
        self.keep(rest)
    }

    /// The last line, if no newline ends it. It may have been cut anywhere.
    pub fn unfinished(&self) -> Option<Line<'_>> {
        Lines { rest: &self.partial, passed: self.passed }.next().filter(|line| !line.text.is_empty())
    }

    /// The width and number of a last line that is spaces without a newline.
    pub fn bare_indentation(&self) -> Option<(usize, u64)> {
        let is_bare = !self.partial.is_empty() && self.partial.iter().all(|&byte| byte == b' ');
        is_bare.then_some((self.partial.len(), self.passed + 1))
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        if self.partial.len() + bytes.len() > LONGEST_LINE {
            return Err(line_too_long(self.passed + 1));
        }
        self.partial.extend_from_slice(bytes);
        Ok(())
    }
}

fn hand_over(text: &[u8], passed: &mut u64, read: Reader) -> Result<()> {
    let mut lines = Lines { rest: text, passed: *passed };
    read(&mut lines)?;
    *passed = lines.passed + lines.count() as u64;
    Ok(())
}
