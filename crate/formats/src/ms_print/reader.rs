//! Sorts a report's words into preamble, rows and trees. Lines count for little, since pasting wraps
//! them and runs them together.

use model::{Builder, Error, Result};

use super::grammar;
use super::grammar::ROW_LENGTH;
use super::preamble::Preamble;
use super::report::Report;
use super::tree_text::TreeText;
use crate::common::Parser;
use crate::common::text::{word_indices, words};
use crate::input::Line;

/// Fewer numbers in a row than this are the graph's labels, or prose.
const NUMBERS_OF_A_BROKEN_ROW: usize = 3;

#[derive(Default)]
pub struct Reader {
    report: Report,
    /// The tree whose end has not been seen yet.
    tree: Option<TreeText>,
    /// The start of a row.
    numbers: Vec<i64>,
    /// The latest word could start a tree's root.
    is_after_percent: bool,
    line: u64,
}

impl Parser for Reader {
    fn read_line(&mut self, Line { text, number }: Line, out: &mut Builder) -> Result<()> {
        self.line = number;
        let leading_numbers = words(text).take(ROW_LENGTH).map_while(grammar::number).count();
        if leading_numbers >= NUMBERS_OF_A_BROKEN_ROW {
            self.end_tree(out);
        }
        if grammar::row(text).is_some() {
            self.drop_numbers();
        }
        let mut tree_from = 0;
        for (at, word) in word_indices(text) {
            if let Some(tree) = &mut self.tree {
                if !ends_tree(word, &text[at..]) {
                    continue;
                }
                tree.push_line(text[tree_from..at].trim_ascii_end());
                self.end_tree(out);
            }
            if word.strip_prefix(b"->").is_some_and(|share| grammar::percent(share).is_ok()) {
                // An excerpt that starts below the root. Its indentation is part of it.
                tree_from =
                    text[..at].iter().rposition(|byte| !b"| ".contains(byte)).map_or(0, |end| end + 1);
                self.tree = Some(TreeText::new(None, number, tree_from));
            } else if let (true, Ok((_, bytes))) = (self.is_after_percent, grammar::size(word)) {
                tree_from = at;
                self.tree = Some(TreeText::new(Some(bytes), number, tree_from));
            } else {
                self.read_word(word, &text[at..], out);
            }
            self.is_after_percent = self.tree.is_none() && matches!(grammar::percent(word), Ok(([], ())));
        }
        if let Some(tree) = &mut self.tree {
            tree.push_line(&text[tree_from..]);
        }
        self.report.preamble.end_line(text.is_empty());
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            self.read_line(line, out)?;
        }
        self.drop_numbers();
        if let Some(mut tree) = self.tree.take() {
            tree.ends_file = true;
            tree.lacks_line_end = unfinished.is_some();
            self.report.add_tree(tree, out);
        }
        let Self { report, line, .. } = std::mem::take(self);
        report.finish(out).map_err(|cause| Error::at(line, cause))
    }
}

impl Reader {
    fn read_word(&mut self, word: &[u8], text: &[u8], out: &mut Builder) {
        if Preamble::starts(text) {
            self.report.end_run_at_preamble(out);
        }
        if self.report.preamble.read(word, text) {
            return self.drop_numbers();
        }
        if let Some(number) = grammar::number(word) {
            return self.read_number(number, out);
        }
        // A row may have been made into a Markdown table.
        if word != b"|" {
            self.drop_numbers();
        }
        if let Some(unit) = grammar::time_heading(word) {
            self.report.set_time_unit(unit, out);
        } else if !(grammar::is_of_graph(word)
            || grammar::is_other_heading(word)
            || grammar::percent(word).is_ok())
        {
            self.report.skipped_at.get_or_insert(self.line);
        }
    }

    fn read_number(&mut self, number: i64, out: &mut Builder) {
        if self.numbers.len() == ROW_LENGTH {
            self.numbers.remove(0);
            self.report.damaged_row_at.get_or_insert(self.line);
        }
        self.numbers.push(number);
        if let Some(row) = grammar::snapshot(&self.numbers) {
            self.numbers.clear();
            self.report.add_row(row, self.line, out);
        }
    }

    fn drop_numbers(&mut self) {
        if self.numbers.len() >= NUMBERS_OF_A_BROKEN_ROW {
            self.report.damaged_row_at.get_or_insert(self.line);
        }
        self.numbers.clear();
    }

    fn end_tree(&mut self, out: &mut Builder) {
        if let Some(tree) = self.tree.take() {
            self.report.add_tree(tree, out);
        }
    }
}

/// `text` is the line from the word on.
#[inline]
fn ends_tree(word: &[u8], text: &[u8]) -> bool {
    match word[0] {
        b'-' => grammar::is_rule(word),
        b'n' => word == b"n" && text[1..].trim_ascii_start().starts_with(b"time("),
        b't' => grammar::time_heading(word).is_some(),
        b'0'..=b'9' => grammar::share(text).is_ok_and(|(label, _)| label.starts_with(b" (")),
        b'C' | b'D' | b'N' => Preamble::starts(text),
        _ => false,
    }
}
