use crate::callgrind::detect::is_beyond_cachegrind;
use crate::callgrind::syntax::keyed;
use crate::common::Match;
use crate::common::text::words;
use crate::input::Lines;

/// The format has no mark: it is Callgrind's with Cachegrind's header, and without anything more.
pub fn detect(head: &[u8]) -> Match {
    let (mut has_command, mut has_function, mut has_summary) = (false, false, false);
    let (mut first_event, mut second_event) = (None, None);
    for line in Lines::new(head) {
        let text = line.text.trim_ascii_start();
        match keyed(text) {
            _ if is_beyond_cachegrind(text) => return Match::No,
            Some((b"cmd" | b"desc", b':', _)) => has_command = true,
            Some((b"events", b':', names)) => {
                (first_event, second_event) = (words(names).next(), words(names).nth(1))
            }
            Some((b"fn", b'=', _)) => has_function = true,
            Some((b"summary", b':', _)) => has_summary = has_function,
            _ => {}
        }
    }
    // Callgrind's second event is `Dr`.
    let is_own_header = first_event == Some(b"Ir") && (has_command || second_event == Some(b"I1mr"));
    match (is_own_header || first_event.is_some() && has_summary, has_function) {
        (true, true) => Match::Certain,
        (true, false) => Match::Possible,
        (false, _) => Match::No,
    }
}
