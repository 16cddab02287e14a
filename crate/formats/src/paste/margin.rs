//! What a log or a pager puts before each line: a time, or the line's number.

use super::{Head, Layer, is_blank, push_line};
use crate::common::parsing::*;
use crate::common::{Layout, Match};

const FEWEST_LINES: usize = 3;

/// Whether the lines are a profile once their margin is removed. A table's first column can look like a
/// margin too, so where the evidence is weak the margin must be of a kind that `is_unmistakable`.
fn is_wrapping(head: &Head, inner: &[u8], is_unmistakable: bool) -> bool {
    if head.goes_by_looks {
        return is_unmistakable;
    }
    let (inner, outer) = (head.detector.judge(inner), head.verdict);
    match inner.certainty {
        Match::Certain => true,
        Match::Possible if outer.certainty < Match::Certain => {
            is_unmistakable
                || !inner.is(Layout::FreeForm) && (outer.format.is_none() || inner.is_same_format(outer))
        }
        _ => false,
    }
}

#[derive(Clone)]
struct Times;

pub fn find_times(head: &Head) -> Option<Box<dyn Layer>> {
    let (mut inner, mut count, mut is_unmistakable) = (Vec::new(), 0, true);
    for line in head.lines() {
        // Most lines of a profile have neither sign, and the grammar is slow to refuse them.
        if line.iter().any(|it| matches!(it, b':' | b'.'))
            && let Ok((rest, ())) = time_margin(line)
        {
            push_line(&mut inner, rest);
            count += 1;
            let margin = &line[..line.len() - rest.len()];
            is_unmistakable &= margin.contains(&b'Z') || margin.starts_with(b"[");
        }
    }
    let is_most = count * 2 > head.lines().filter(|line| !is_blank(line)).count();
    // Any program's log has times, and its lines may look like rows.
    let is_sure = || is_unmistakable || head.detector.judge(&inner).has_mark();
    ((count >= FEWEST_LINES || is_most) && is_sure() && is_wrapping(head, &inner, is_unmistakable))
        .then(|| Box::new(Times) as _)
}

impl Layer for Times {
    fn peel<'a>(&mut self, line: &'a [u8], _: u64) -> Option<&'a [u8]> {
        Some(time_margin(line).map_or(line, |(rest, ())| rest))
    }

    fn name(&self) -> &'static str {
        "the log's times"
    }
}

/// `2025-01-02T03:04:05.678Z`, `Jan 02 03:04:05` or `03:04:05`, bare or in brackets; `[  12.345]`; or
/// Docker's `#7 12.34`. GitHub may put a job and a step first, and GitLab a stream such as `01O` last.
fn time_margin(line: &[u8]) -> Parsed<'_> {
    let column = || (take_till(|byte| byte == b'\t'), char('\t'));
    let seconds = || recognize((space0, digit1, char('.'), digit1));
    let margin = alt((
        recognize((time, opt((char(' '), two_digits, one_of("OE"))))),
        delimited(char('['), alt((recognize(time), seconds())), char(']')),
        recognize((char('#'), digit1, seconds())),
        recognize((column(), column(), time)),
    ));
    value((), (margin, alt((tag(" "), tag("\t"), tag("\r"), eof)))).parse(line)
}

fn time(input: &[u8]) -> Parsed<'_> {
    let date = alt((
        recognize((digit1, one_of("-/"), two_digits, one_of("-/"), two_digits, one_of("T "))),
        recognize((alpha1, char(' '), space0, digit1, char(' '))),
    ));
    let clock = (two_digits, char(':'), two_digits, char(':'), two_digits, opt((one_of(".,"), digit1)));
    let zone = alt((tag("Z"), recognize((one_of("+-"), two_digits, opt(char(':')), two_digits))));
    value((), (opt(date), clock, opt(zone))).parse(input)
}

fn two_digits(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while_m_n(2, 2, |byte: u8| byte.is_ascii_digit()).parse(input)
}

/// After the number, as `nl`, `bat`, an editor, `grep -n` and `less -N` write it.
const SEPARATORS: [&str; 5] = ["\t", " │", " |", ":", " "];

#[derive(Clone)]
struct Numbers {
    separator: &'static str,
    next: u64,
}

pub fn find_numbers(head: &Head) -> Option<Box<dyn Layer>> {
    let numbered: Vec<_> =
        head.lines().filter(|line| line.trim_ascii_start().first().is_some_and(u8::is_ascii_digit)).collect();
    SEPARATORS.iter().find_map(|&separator| {
        let numbers: Vec<_> =
            numbered.iter().filter_map(|line| Some(number_margin(line, separator).ok()?.1)).collect();
        let pair = numbers.windows(2).find(|pair| pair[0].checked_add(1) == Some(pair[1]));
        // JSON may be one line.
        let first = *pair.or((separator == "\t").then_some(&numbers))?.first()?;
        let layer = Numbers { separator, next: first };
        let (mut trial, mut inner, mut count) = (layer.clone(), Vec::new(), 0);
        // `nl` and `cat -n` fill six columns.
        let mut is_unmistakable = separator == "\t";
        for line in head.lines() {
            match trial.take(line) {
                Some(rest) => {
                    push_line(&mut inner, rest);
                    count += 1;
                    is_unmistakable &= matches!((line.len() - rest.len(), rest), (7, _) | (6, []));
                }
                None if is_blank(line) => inner.push(b'\n'),
                None => {}
            }
        }
        let is_unbroken = count * 2 > numbers.len();
        (is_unbroken && is_wrapping(head, &inner, is_unmistakable)).then(|| Box::new(layer) as _)
    })
}

fn number_margin<'a>(line: &'a [u8], separator: &str) -> Parsed<'a, u64> {
    let end = alt((tag(separator), terminated(space0::<_, ()>, (opt(char('\r')), eof))));
    delimited(space0, u64, end).parse(line)
}

impl Numbers {
    fn take<'a>(&mut self, line: &'a [u8]) -> Option<&'a [u8]> {
        let (rest, number) = number_margin(line, self.separator).ok()?;
        // An excerpt skips numbers, but a space is too common to go by.
        if number != self.next && (self.separator == " " || is_blank(rest)) {
            return None;
        }
        self.next = number.saturating_add(1);
        Some(rest.strip_prefix(b" ").filter(|_| self.separator.len() > 1).unwrap_or(rest))
    }
}

impl Layer for Numbers {
    fn peel<'a>(&mut self, line: &'a [u8], _: u64) -> Option<&'a [u8]> {
        Some(self.take(line).unwrap_or(line))
    }

    fn name(&self) -> &'static str {
        "line numbers"
    }
}
