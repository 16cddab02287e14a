//! Stack aggregations: the entry being read, and the section that takes it.

use model::{Bucket, Builder, Frame, FrameId, Histogram, Samples, Shape, Symbols};

use super::grammar::{Kind, annotation_place};
use super::names;
use super::records::Record;
use super::window::Token;
use crate::common::frame_cache::FrameCache;
use crate::common::numbers::integer;
use crate::common::sections::{Titles, counted, histogram_key};
use crate::common::text::append;

/// Where an entry's other keys stand around its stacks. All entries of an aggregation have one layout, so it
/// shows which lines are keys in an entry whose stacks are empty.
#[derive(Clone, Copy, Default)]
pub struct KeyLayout {
    /// The indentation of the keys above the first stack.
    pub indent_above: Option<usize>,
    /// The first line of keys is below a stack, or below a blank line that may be an empty one.
    pub may_follow_stack: bool,
    /// How many lines have only keys.
    pub lines: usize,
    /// A line of keys ends in a 64-bit key, which is as wide as a value.
    pub is_like_value: bool,
    pub is_beside_value: bool,
}

/// The frames and keys that wait for a value or a histogram.
#[derive(Default)]
pub struct Entry {
    /// Leaf first.
    pub frames: Vec<FrameId>,
    /// How many frames came before each blank line, while they may still belong to a record.
    pub gaps: Vec<usize>,
    /// The keys that are not stacks, joined by two spaces.
    pub keys: Vec<u8>,
    pub key_layout: KeyLayout,
    /// The indentation of the frames. It is kept for the next entry.
    pub indent: usize,
    pub line: u64,
    /// A blank line stands above the first frame.
    pub is_after_blank: bool,
    /// The line breaks between the keys leave room for a stack. Even an empty stack prints a newline.
    pub has_gap_for_stack: bool,
    /// The record directly above.
    pub record: Option<Record>,
    /// Whole lines, indentation included.
    frame_cache: FrameCache,
    scratch: Vec<u8>,
}

impl Entry {
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Whether the frames so far stand directly below a record.
    pub fn is_record(&self) -> bool {
        self.record_indent().is_some()
    }

    pub fn record_indent(&self) -> Option<usize> {
        self.record.as_ref().filter(|_| self.gaps.is_empty()).map(|record| record.indent)
    }

    /// The one key, if it is an integer above the frames.
    pub fn number_above(&self) -> Option<i128> {
        integer(&self.keys).filter(|_| !self.is_empty() && self.key_layout.indent_above.is_some())
    }

    pub fn is_cached_frame(&self, line: &[u8]) -> bool {
        self.frame_cache.find(line).is_some()
    }

    #[inline]
    pub fn push_cached_frame(&mut self, line: &[u8]) -> bool {
        let cached = if self.is_empty() { None } else { self.frame_cache.find(line) };
        self.frames.extend(cached);
        cached.is_some()
    }

    pub fn push_frame(&mut self, line: &Token, symbols: &mut Symbols) {
        if self.is_empty() {
            (self.line, self.indent) = (line.number, line.indent);
            self.is_after_blank = line.blanks > 0 && line.number > 1;
        }
        if line.blanks > 0 && self.record.is_some() {
            self.gaps.push(self.frames.len());
            self.line = line.number;
        }
        let frame = match line.kind {
            Kind::Frame => self.remember(line, symbols),
            _ => names::add_frame(&line.text, symbols),
        };
        self.frames.push(frame);
    }

    fn remember(&mut self, line: &Token, symbols: &mut Symbols) -> FrameId {
        self.scratch.clear();
        self.scratch.resize(line.indent, b' ');
        self.scratch.extend_from_slice(&line.text);
        self.frame_cache.get_or_add(&self.scratch, || names::add_frame(&line.text, symbols))
    }

    /// Gives the last frame the place in `[ file:line (function) ]`.
    pub fn annotate(&mut self, text: &[u8], symbols: &mut Symbols) {
        if let (Ok((_, (file, line))), Some(last)) = (annotation_place(text), self.frames.last_mut()) {
            let frame = Frame { file: symbols.add_string(file), line, ..symbols.frame(*last) };
            *last = symbols.add_frame(frame);
        }
    }

    pub fn push_keys(&mut self, text: &[u8]) {
        append(&mut self.keys, b"  ", text);
    }

    pub fn clear(&mut self) {
        self.frames.clear();
        self.keys.clear();
        self.key_layout = KeyLayout::default();
        self.has_gap_for_stack = false;
    }
}

/// Consecutive stack entries.
#[derive(Default)]
pub struct Stacks {
    samples: Option<Samples>,
    title: String,
    histograms: Vec<Histogram>,
    pub has_values_above: bool,
    /// The layout of the last entry.
    pub key_layout: KeyLayout,
    label: Vec<u8>,
}

impl Stacks {
    pub fn is_open(&self) -> bool {
        self.samples.is_some()
    }

    pub fn has_histograms(&self) -> bool {
        !self.histograms.is_empty()
    }

    pub fn blanks_after_entry(&self) -> u32 {
        self.has_histograms().into()
    }

    pub fn open(&mut self, title: String) {
        (self.title, self.samples) = (title, Some(Samples::new(1)));
    }

    pub fn push(&mut self, frames: &[FrameId], keys: &[u8], value: i64, symbols: &mut Symbols) {
        let Some(samples) = &mut self.samples else { return };
        self.label.clear();
        names::append_keys(keys, &mut self.label);
        let stack = samples.stacks.add(frames.iter().rev().copied());
        samples.push(stack, symbols.add_string(&self.label), &[value]);
    }

    /// Adds the histogram of the entry pushed last.
    pub fn push_histogram(&mut self, frames: &[FrameId], buckets: Vec<Bucket>, symbols: &Symbols) {
        self.histograms.push(Histogram { key: histogram_key(&self.label, frames, symbols), buckets });
    }

    pub fn close(&mut self, titles: &mut Titles, out: &mut Builder) {
        if let Some(samples) = self.samples.take() {
            let Self { title, histograms, .. } = std::mem::take(self);
            let mut section = counted(title, samples, Shape::Samples, out);
            section.histograms = histograms;
            titles.add(section, "Stacks", out);
        }
    }
}
