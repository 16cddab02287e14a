//! `> ` quoting. Only the profile's own depth is removed, since its lines may start with `>` too.

use super::{Head, Layer, is_blank, push_line, segments};
use crate::common::Match;

#[derive(Clone, Default)]
struct Quote {
    depth: usize,
    /// Whether a space follows the marks. If not, a space there is indentation.
    is_spaced: bool,
    /// Mail programs wrap a long line without quoting its rest.
    may_continue: bool,
    first_skipped: Option<u64>,
}

/// Takes off up to `most` marks, and counts them.
fn unquote(line: &[u8], most: usize) -> (usize, &[u8]) {
    let (mut depth, mut rest) = (0, line);
    while depth < most {
        rest = match rest {
            [b'>', after @ ..] | [b' ', b'>', after @ ..] => after,
            [b' ', b' ', b'>', after @ ..] if depth == 0 => after,
            _ => break,
        };
        depth += 1;
    }
    (depth, rest)
}

pub fn find(head: &Head) -> Option<Box<dyn Layer>> {
    head.lines().find(|line| unquote(line, 1).0 == 1)?;
    let mut levels: Vec<Vec<u8>> = Vec::new();
    for line in head.lines() {
        let (depth, rest) = unquote(line, usize::MAX);
        levels.resize(levels.len().max(depth + 1), Vec::new());
        push_line(&mut levels[depth], rest);
    }
    let mut best = (Match::No, 0, Quote::default());
    for (depth, text) in levels.iter().enumerate().filter(|(_, text)| !is_blank(text)) {
        let lines = || text.split(|&byte| byte == b'\n');
        let unspaced = lines().filter(|line| !is_blank(line) && line[0] != b' ').count();
        let looks_spaced = depth > 0 && unspaced < 3 && unspaced * 4 < lines().count();
        for is_spaced in [looks_spaced, false] {
            let quote = Quote { depth, is_spaced, ..Quote::default() };
            let mut inner = Vec::new();
            lines().for_each(|line| push_line(&mut inner, quote.without_space(line)));
            let certainty = head.detector.judge(&inner).certainty;
            let is_candidate = depth > 0 || !head.goes_by_looks;
            if is_candidate && best.0 < Match::Certain && (certainty, text.len()) > (best.0, best.1) {
                best = (certainty, text.len(), quote);
            }
        }
    }
    let (certainty, _, quote) = best;
    let is_better = certainty > Match::No && certainty >= head.verdict.certainty;
    (quote.depth > 0 && (is_better || head.goes_by_looks)).then(|| Box::new(quote) as _)
}

impl Quote {
    fn without_space<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        line.strip_prefix(b" ").filter(|_| self.is_spaced).unwrap_or(line)
    }
}

impl Layer for Quote {
    fn peel<'a>(&mut self, line: &'a [u8], number: u64) -> Option<&'a [u8]> {
        let (depth, rest) = unquote(line, self.depth);
        let is_text = !is_blank(rest) && !segments::is_fence(rest);
        let is_kept = depth == self.depth || self.may_continue && is_text;
        self.may_continue = is_kept && is_text;
        if !is_kept && is_text {
            self.first_skipped.get_or_insert(number);
        }
        is_kept.then(|| if depth > 0 { self.without_space(rest) } else { rest })
    }

    fn name(&self) -> &'static str {
        "quoting"
    }

    fn warnings(&self) -> Vec<(Option<u64>, &'static str)> {
        vec![(self.first_skipped, "Text outside the quoted profile was skipped.")]
    }
}
