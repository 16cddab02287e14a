use super::header::Producer;
use super::syntax::{keyed, name_id};
use crate::common::Match;
use crate::input::Lines;

pub fn is_beyond_cachegrind(line: &[u8]) -> bool {
    match keyed(line) {
        Some((b"fn", b'=', name)) => name_id(name).is_ok(),
        Some((b"version" | b"creator" | b"positions" | b"event" | b"totals", b':', _))
        | Some((b"ob" | b"fi" | b"cfn" | b"calls", b'=', _)) => true,
        _ => line == b"# callgrind format",
    }
}

/// Cachegrind writes a subset of this format, so only what it never writes makes a file certain.
pub fn detect(head: &[u8]) -> Match {
    let (mut has_events, mut has_file, mut has_function, mut exceeds_cachegrind) =
        (false, false, false, false);
    for line in Lines::new(head) {
        let text = line.text.trim_ascii_start();
        match keyed(text) {
            None if text == b"# callgrind format" => return Match::Certain,
            Some((b"creator", b':', creator)) if Producer::from_creator(creator) != Producer::Other => {
                return Match::Certain;
            }
            Some((b"events", b':', _)) => has_events = true,
            Some((b"fl" | b"fi", b'=', _)) => has_file = true,
            Some((b"fn", b'=', _)) => has_function = true,
            _ => {}
        }
        exceeds_cachegrind |= is_beyond_cachegrind(text);
        if has_events && has_function && exceeds_cachegrind {
            return Match::Certain;
        }
    }
    let is_bare_header =
        has_events && Lines::new(head).all(|line| line.text.is_empty() || keyed(line.text).is_some());
    if is_bare_header || has_function && (has_events || has_file) { Match::Possible } else { Match::No }
}
