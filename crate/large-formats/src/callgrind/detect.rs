use super::grammar::{Header, Name, Specification, Statement, statement};
use super::header::Producer;
use crate::common::Match;
use crate::input::Lines;

/// Those that have a key, or may be the mark. The grammar is slow to refuse the lines of other formats.
pub fn keyed_statements(head: &[u8]) -> impl Iterator<Item = Statement<'_>> {
    let has_key =
        |line: &&[u8]| matches!(line.iter().find(|it| !it.is_ascii_alphabetic()), Some(b'=' | b':' | b'#'));
    Lines::new(head).map(|line| line.text.trim_ascii_start()).filter(has_key).map(statement)
}

pub fn is_beyond_cachegrind(statement: &Statement) -> bool {
    use Header::{Creator, Event, Positions, Totals, Version};
    use Specification::{Callee, Calls, Function, InlinedFile, Object};
    match statement {
        Statement::Specification(Function(name)) => !matches!(name, Name::Plain(_)),
        Statement::Specification(Object(_) | InlinedFile(_) | Callee(_) | Calls(_))
        | Statement::Header(Version(_) | Creator(_) | Positions(_) | Event(_) | Totals(_))
        | Statement::Mark => true,
        _ => false,
    }
}

/// Cachegrind writes a subset of this format, so only what it never writes makes a file certain.
pub fn detect(head: &[u8]) -> Match {
    let (mut has_events, mut has_file, mut has_function, mut exceeds_cachegrind) =
        (false, false, false, false);
    for statement in keyed_statements(head) {
        match statement {
            Statement::Mark => return Match::Certain,
            Statement::Header(Header::Creator(creator))
                if Producer::from_creator(creator) != Producer::Other =>
            {
                return Match::Certain;
            }
            Statement::Header(Header::Events(_)) => has_events = true,
            Statement::Specification(Specification::File(_) | Specification::InlinedFile(_)) => {
                has_file = true
            }
            Statement::Specification(Specification::Function(_)) => has_function = true,
            _ => {}
        }
        exceeds_cachegrind |= is_beyond_cachegrind(&statement);
        if has_events && has_function && exceeds_cachegrind {
            return Match::Certain;
        }
    }
    let has_key = |text| matches!(statement(text), Statement::Header(_) | Statement::Specification(_));
    let is_bare_header =
        has_events && Lines::new(head).all(|line| line.text.is_empty() || has_key(line.text));
    if is_bare_header || has_function && (has_events || has_file) { Match::Possible } else { Match::No }
}
