//! Takes off what mail, Markdown, terminals and logs wrap around a profile.
//!
//! The head of the file decides which layers there are, and a file with none passes untouched. Most
//! marks can also be data (`>` starts some of cg_annotate's rows), so a layer is judged by whether
//! the text is recognised better without it. Every line stays in its place, emptied if it is left
//! out, so line numbers are the user's.

mod characters;
mod indentation;
mod margin;
mod quote;
mod segments;

use characters::Characters;
use dyn_clone::DynClone;
use memchr::{memchr, memrchr};
use model::{Builder, Loss, Result};

use crate::common::detector::{Detector, Verdict};
use crate::common::text::push_line;
use crate::common::{Layout, Match};
use crate::input::{Prefix, Sink, explain_binary};

const HEAD_SIZE: usize = 64 << 10;
const MOST_LAYERS: usize = 8;

/// A longer line is passed on in pieces of this size, and only the first goes through the layers.
const PIECE_SIZE: usize = 1 << 20;

/// One kind of wrapping that works on lines.
trait Layer: DynClone {
    /// What is left of a line, which comes without its newline; nothing if it is left out.
    fn peel<'a>(&mut self, line: &'a [u8], number: u64) -> Option<&'a [u8]>;
    /// A noun for what it removes.
    fn name(&self) -> &'static str;
    /// Each with the first line that it holds for, if there was one.
    fn warnings(&self) -> Vec<(Option<u64>, &'static str)> {
        Vec::new()
    }
}

/// The start of a file, with the layers found so far taken off.
struct Head<'a> {
    lines: &'a [&'a [u8]],
    verdict: Verdict,
    detector: Detector,
    /// Whether the file ends here.
    is_whole: bool,
    /// No format is recognised yet. Another layer may hide it, so a layer is accepted on its looks alone.
    goes_by_looks: bool,
}

impl Head<'_> {
    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.lines.iter().copied()
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii_start().is_empty()
}

type Finder = fn(&Head) -> Option<Box<dyn Layer>>;
const FINDERS: [Finder; 5] =
    [margin::find_times, margin::find_numbers, quote::find, segments::find, indentation::find];

/// The stage between decoding and detection, for one file.
pub struct Cleaner {
    detector: Detector,
    head: Option<Prefix>,
    characters: Option<Characters>,
    lines: LineCleaner,
}

impl Cleaner {
    pub fn new(detector: Detector) -> Self {
        Self { detector, head: Some(Prefix::default()), characters: None, lines: LineCleaner::default() }
    }

    fn decide(&mut self, is_whole: bool, sink: Sink) -> Result<()> {
        let Some(Prefix(head)) = self.head.take() else { return Ok(()) };
        let mut verbatim = self.detector.0.iter().filter(|format| format.layout == Layout::Verbatim);
        let is_verbatim = verbatim.any(|format| (format.detect)(&head) == Match::Certain);
        if !is_verbatim && memchr(0, &head).is_none() && explain_binary(&head).is_none() {
            self.characters = Characters::find(&head, self.detector);
            let text = self.characters.clone().map_or_else(|| head.clone(), |mut found| found.clean(&head));
            self.lines.layers = find_layers(text, self.detector, is_whole)?;
        }
        self.push(&head, sink)
    }

    pub fn push(&mut self, mut text: &[u8], sink: Sink) -> Result<()> {
        if self.head.as_mut().is_some_and(|head| !head.fill(&mut text, HEAD_SIZE)) {
            return Ok(());
        }
        self.decide(false, sink)?;
        match &mut self.characters {
            // In small steps, since one cursor code can become many spaces.
            Some(characters) => {
                text.chunks(HEAD_SIZE).try_for_each(|step| self.lines.push(&characters.clean(step), sink))
            }
            None => self.lines.push(text, sink),
        }
    }

    pub fn finish(&mut self, sink: Sink) -> Result<()> {
        self.decide(true, sink)?;
        if let Some(characters) = &mut self.characters {
            self.lines.push(&characters.finish(), sink)?;
        }
        self.lines.finish(sink)
    }

    /// Says what was removed.
    pub fn report(&self, out: &mut Builder) {
        let mut names: Vec<_> = self.characters.iter().flat_map(Characters::names).collect();
        for layer in &self.lines.layers {
            for (line, message) in layer.warnings().into_iter().filter(|(line, _)| line.is_some()) {
                out.warn(Loss::None, line, message);
            }
            if !names.contains(&layer.name()) {
                names.push(layer.name());
            }
        }
        if !names.is_empty() {
            out.add_detail("Removed from the text", names.join(", ").as_bytes());
        }
    }
}

fn find_layers(mut text: Vec<u8>, detector: Detector, is_whole: bool) -> Result<Vec<Box<dyn Layer>>> {
    // A line that is cut off may look like anything, but a huge one is all there is to go by.
    if let Some(end) = memrchr(b'\n', &text).filter(|&end| !is_whole && end > text.len() / 2) {
        text.truncate(end + 1);
    }
    let mut layers = Vec::new();
    while layers.len() < MOST_LAYERS {
        let verdict = detector.judge(&text);
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
        let find = |goes_by_looks| {
            let head = Head { lines: &lines, verdict, detector, is_whole, goes_by_looks };
            FINDERS.iter().find_map(|find| find(&head))
        };
        let Some(layer) = find(false).or_else(|| verdict.format.is_none().then(|| find(true))?) else {
            break;
        };
        let mut trial = LineCleaner { layers: vec![dyn_clone::clone_box(&*layer)], ..LineCleaner::default() };
        let mut peeled = Vec::new();
        let mut keep = |lines: &[u8]| {
            peeled.extend_from_slice(lines);
            Ok(())
        };
        trial.push(&text, &mut keep)?;
        trial.finish(&mut keep)?;
        if peeled == text {
            break;
        }
        text = peeled;
        layers.push(layer);
    }
    Ok(layers)
}

/// Sends each line through the layers, outermost first.
#[derive(Default)]
struct LineCleaner {
    layers: Vec<Box<dyn Layer>>,
    piece: Vec<u8>,
    /// Inside a long line, whether it is kept.
    keeps_rest: Option<bool>,
    passed: u64,
    cleaned: Vec<u8>,
}

impl LineCleaner {
    fn push(&mut self, mut text: &[u8], sink: Sink) -> Result<()> {
        if self.layers.is_empty() {
            return sink(text);
        }
        while !text.is_empty() {
            let fitting = &text[..text.len().min(PIECE_SIZE - self.piece.len())];
            let end = memchr(b'\n', fitting);
            self.piece.extend_from_slice(&fitting[..end.unwrap_or(fitting.len())]);
            text = &text[end.map_or(fitting.len(), |end| end + 1)..];
            if end.is_some() {
                self.end_piece();
                self.cleaned.push(b'\n');
                self.keeps_rest = None;
                self.passed += 1;
            } else if self.piece.len() == PIECE_SIZE {
                self.end_piece();
            }
        }
        sink(&self.cleaned)?;
        self.cleaned.clear();
        Ok(())
    }

    fn finish(&mut self, sink: Sink) -> Result<()> {
        if !self.piece.is_empty() {
            self.end_piece();
        }
        sink(&self.cleaned)
    }

    fn end_piece(&mut self) {
        let number = self.passed + 1;
        let kept = match self.keeps_rest {
            Some(keeps) => keeps.then_some(&self.piece[..]),
            None => {
                let mut line = Some(&self.piece[..]);
                // The layers under one that leaves a line out see it empty, as they did in the head.
                for layer in &mut self.layers {
                    line = line.and(layer.peel(line.unwrap_or_default(), number));
                }
                line
            }
        };
        self.keeps_rest = Some(kept.is_some());
        self.cleaned.extend_from_slice(kept.unwrap_or_default());
        self.piece.clear();
    }
}
