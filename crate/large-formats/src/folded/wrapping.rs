//! Puts wrapped stacks together again, where the text shows that they were wrapped.

use super::syntax::{count, has_separator};
use crate::common::names::is_unfinished;
use crate::input::Line;

/// Where terminals and mail programs cut a line, even inside a word.
const USUAL_WIDTHS: [usize; 8] = [72, 76, 78, 79, 80, 100, 120, 132];

/// The lines without a count that may be the start of a stack.
#[derive(Default)]
pub struct Pieces {
    pub text: Vec<u8>,
    pub first_line: u64,
    last_width: usize,
    widest_line: usize,
    /// A stack was joined before, so the file is wrapped and any line without a count goes on.
    is_wrapped: bool,
    /// Some wrapped line ended short of the margin, so only a word wider than the line is cut.
    breaks_at_spaces: bool,
}

impl Pieces {
    pub fn measure(&mut self, line: &[u8]) {
        self.widest_line = self.widest_line.max(line.len());
    }

    /// Says whether the line can start a stack.
    pub fn start(&mut self, line: Line) -> bool {
        let can_start = has_separator(line.text) || self.is_cut(line.text);
        if can_start {
            (self.text, self.first_line, self.last_width) =
                (line.text.to_vec(), line.number, line.text.len());
        }
        can_start
    }

    fn is_cut(&self, piece: &[u8]) -> bool {
        piece.len() == self.widest_line
            && USUAL_WIDTHS.contains(&piece.len())
            && !(self.breaks_at_spaces && piece.contains(&b' '))
    }

    /// Says whether the line was taken as the next piece.
    pub fn extend(&mut self, line: &[u8]) -> bool {
        let last_piece = &self.text[self.text.len() - self.last_width..];
        if !self.is_cut(last_piece) {
            let last_frame = last_piece.rsplit(|&byte| byte == b';').next().unwrap_or_default();
            let next_frame = line.split(|&byte| byte == b';').next().unwrap_or_default();
            let is_count = count(line.trim_ascii_start()).is_some();
            if !(self.is_wrapped || is_count || is_unfinished(last_frame) || closes_bracket(next_frame)) {
                return false;
            }
            self.breaks_at_spaces |= self.last_width + 1 != self.widest_line;
            self.text.push(b' ');
        }
        self.text.extend_from_slice(line);
        (self.last_width, self.is_wrapped) = (line.len(), true);
        true
    }
}

fn closes_bracket(text: &[u8]) -> bool {
    let count = |wanted: &[u8]| text.iter().filter(|byte| wanted.contains(byte)).count();
    count(b")]") > count(b"([")
}
