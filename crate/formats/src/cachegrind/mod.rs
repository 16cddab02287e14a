//! Cachegrind's files, and what cg_merge and cg_diff make of them. Callgrind's parser reads them.

use crate::callgrind::detect::{is_beyond_cachegrind, keyed_statements};
use crate::callgrind::grammar::{Header, Specification, Statement};
use crate::callgrind::{self, cachegrind_parser};
use crate::common::text::words;
use crate::common::{Format, Match};

pub const FORMAT: Format = Format {
    name: "cachegrind",
    title: "Cachegrind",
    detect,
    parser: cachegrind_parser,
    ..callgrind::FORMAT
};

/// The format has no mark: it is Callgrind's with Cachegrind's header, and without anything more.
fn detect(head: &[u8]) -> Match {
    let (mut has_command, mut has_function, mut has_summary) = (false, false, false);
    let (mut first_event, mut second_event) = (None, None);
    for statement in keyed_statements(head) {
        match statement {
            statement if is_beyond_cachegrind(&statement) => return Match::No,
            Statement::Header(Header::Command(_) | Header::Description(_)) => has_command = true,
            Statement::Header(Header::Events(names)) => {
                (first_event, second_event) = (words(names).next(), words(names).nth(1))
            }
            Statement::Specification(Specification::Function(_)) => has_function = true,
            Statement::Header(Header::Summary(_)) => has_summary = has_function,
            _ => {}
        }
    }
    // Callgrind's second event is `Dr`.
    let is_cachegrind_header = first_event == Some(b"Ir") && (has_command || second_event == Some(b"I1mr"));
    match (is_cachegrind_header || first_event.is_some() && has_summary, has_function) {
        (true, true) => Match::Certain,
        (true, false) => Match::Possible,
        (false, _) => Match::No,
    }
}
