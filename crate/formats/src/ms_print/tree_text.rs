//! Mends the wrapped lines of one tree, and finds its nodes.

use memchr::memmem;

use super::grammar;
use crate::common::label::Label;

/// No location is longer, and looking back no further keeps a label of many lines linear.
const LONGEST_LOCATION: usize = 1024;
/// Terminals are at least this wide; mail programs, which break at spaces, are narrower.
const LEAST_TERMINAL_WIDTH: usize = 80;

#[derive(Default)]
pub struct TreeText {
    /// Absent from an excerpt that starts further down.
    pub root_bytes: Option<i64>,
    pub first_line: u64,
    pub ends_file: bool,
    pub lacks_line_end: bool,
    /// How much of the first line came before `text`.
    first_column: usize,
    text: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub bytes: i64,
    pub label: &'a [u8],
    /// Of its arrow; `None` if it does not start a line.
    pub column: Option<usize>,
    /// Between the label before it, or the start of its line, and its arrow.
    pub bars: usize,
    /// A line of bars comes before it, as one does after every leaf.
    pub follows_spacer: bool,
}

#[derive(Default)]
pub struct Mended {
    text: Vec<u8>,
    pub was_wrapped: bool,
    /// The first line that is no part of the tree.
    pub skipped_at: Option<u64>,
}

impl TreeText {
    pub fn new(root_bytes: Option<i64>, first_line: u64, first_column: usize) -> Self {
        Self { root_bytes, first_line, first_column, ..Self::default() }
    }

    pub fn push_line(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }

    /// Each with its width as pasted.
    fn lines(&self) -> impl Iterator<Item = (&[u8], usize)> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', &self.text).map(move |end| {
            let line = &self.text[std::mem::replace(&mut start, end + 1)..end];
            (line, line.len() + if line.len() == end { self.first_column } else { 0 })
        })
    }

    /// Whether the last node is followed by the spacer that ms_print puts below a leaf.
    pub fn ends_in_spacer(&self) -> bool {
        self.lines().last().is_some_and(|(line, _)| without_bars(line).is_empty())
    }

    pub fn mend(&self) -> Mended {
        let (mended, least_width) = self.join(None);
        // A terminal cuts every long line at its last column, even inside a word.
        let width = self.lines().map(|(_, width)| width).max().unwrap_or(0);
        let is_cut = mended.was_wrapped && width >= LEAST_TERMINAL_WIDTH && least_width + 1 >= width;
        if is_cut { self.join(Some(width)).0 } else { mended }
    }

    /// Also gives the width of the shortest line that was continued.
    fn join(&self, cut_at: Option<usize>) -> (Mended, usize) {
        let mut mended = Mended { text: Vec::with_capacity(self.text.len()), ..Mended::default() };
        let (mut start, mut last_width, mut least_width, mut is_open) = (0, 0, usize::MAX, false);
        for (index, (line, width)) in self.lines().enumerate() {
            let content = without_bars(line);
            if index == 0 || matches!(content, [] | [b'-'] | [b'-', b'>'] | [b'-', b'>', b'0'..=b'9', ..]) {
                mended.text.push(b'\n');
                start = mended.text.len();
                mended.text.extend_from_slice(line);
                is_open = !content.is_empty();
            } else if is_open && !is_elision(content) && continues(&mended.text[start..], content) {
                if cut_at != Some(last_width) || line[0] == b' ' || is_location(content) {
                    mended.text.push(b' ');
                }
                mended.text.extend_from_slice(line.trim_ascii_start());
                mended.was_wrapped = true;
                least_width = least_width.min(last_width);
            } else {
                mended.skipped_at.get_or_insert(self.first_line + index as u64);
                is_open = false;
            }
            last_width = width;
        }
        (mended, least_width)
    }
}

impl Mended {
    /// The text before the first node, and the nodes.
    pub fn nodes(&self) -> (&[u8], Vec<Node<'_>>) {
        let arrow = memmem::Finder::new(b"->");
        let (mut root, mut nodes, mut follows_spacer) = (&b""[..], Vec::<Node>::new(), false);
        // Text that ran together and was wrapped again can break between a node's bars.
        let mut carried_bars = 0;
        for line in self.text.split(|&byte| byte == b'\n') {
            let mut label_from = 0;
            let starts =
                arrow.find_iter(line).filter_map(|at| Some((at, grammar::share(&line[at + 2..]).ok()?)));
            for (at, (rest, bytes)) in starts {
                let (label, bars) = split_bars(&line[label_from..at]);
                if !label.is_empty() {
                    *nodes.last_mut().map_or(&mut root, |last| &mut last.label) = label;
                }
                let column = (label_from == 0 && label.is_empty()).then_some(at);
                let bars = bars + std::mem::take(&mut carried_bars);
                nodes.push(Node { bytes, label: b"", column, bars, follows_spacer });
                (label_from, follows_spacer) = (line.len() - rest.len(), false);
            }
            let (label, bars) = split_bars(&line[label_from..]);
            match nodes.last_mut() {
                _ if label.is_empty() => follows_spacer |= bars > 0 && label_from == 0,
                Some(last) if label_from > 0 => (last.label, carried_bars) = (label, bars),
                Some(_) => {}
                None => root = label,
            }
        }
        (root, nodes)
    }
}

/// A label, and the number of bars after it.
fn split_bars(text: &[u8]) -> (&[u8], usize) {
    let end = text.iter().rposition(|byte| !b"| \t".contains(byte)).map_or(0, |end| end + 1);
    (text[..end].trim_ascii_start(), text[end..].iter().filter(|&&byte| byte == b'|').count())
}

fn without_bars(line: &[u8]) -> &[u8] {
    &line[line.iter().take_while(|byte| b"| \t".contains(byte)).count()..]
}

/// What people put where they left lines out.
fn is_elision(line: &[u8]) -> bool {
    matches!(line, b"..." | b"[...]" | b"(...)" | b"[snip]" | b"<snip>") || line == "…".as_bytes()
}

fn is_location(text: &[u8]) -> bool {
    text.starts_with(b"(") && is_whole(&[b"f ", text].concat())
}

fn continues(line: &[u8], next: &[u8]) -> bool {
    let tail = &line[line.len().saturating_sub(LONGEST_LOCATION)..];
    let label = memmem::rfind(tail, b"B) ").map_or(tail, |at| &tail[at + 3..]);
    !is_whole(label) || (label.ends_with(b"???") && next.starts_with(b"("))
}

/// Whether the end of a label shows that it was not cut.
pub fn is_whole(label: &[u8]) -> bool {
    label.ends_with(b"%)")
        || label.ends_with(b" etc.")
        || label.ends_with(b": ???")
        || Label::parse(label).location.is_some()
}

/// Takes off prose that follows a label on its line.
pub fn whole_part(label: &[u8]) -> Option<&[u8]> {
    const MOST_TRIES: usize = 16;
    memmem::find_iter(label, b") ").take(MOST_TRIES).map(|at| &label[..=at]).find(|part| is_whole(part))
}
