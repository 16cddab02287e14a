use super::syntax;
use crate::common::Match;
use crate::common::terminal::without_interrupt;
use crate::input::Lines;

pub fn detect(head: &[u8]) -> Match {
    let (mut found, mut has_map) = (Match::No, false);
    for line in Lines::new(head) {
        let text = without_interrupt(line.text.trim_ascii_start());
        let has_value = |text| syntax::values(text).is_some_and(|values| !values.is_empty());
        let ends_entry = || syntax::split_keys(text).is_some_and(|(_, value)| has_value(value));
        let is_mark = match (syntax::map_name(text), text) {
            // A mention in a chat can look the same.
            (Some((_, [b':', value @ ..])), _) => {
                if has_value(value) {
                    found = Match::Possible;
                }
                false
            }
            (Some(_), _) => {
                has_map = true;
                ends_entry()
            }
            (None, _) if syntax::follows_stack(text) => has_map && ends_entry(),
            (None, [b'[' | b'(', ..]) => syntax::row(text).is_some_and(|row| row.has_bar),
            (None, _) => syntax::is_start_notice(text) || syntax::is_json(text),
        };
        if is_mark {
            return Match::Certain;
        }
    }
    found
}
