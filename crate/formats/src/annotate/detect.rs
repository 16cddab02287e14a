use super::syntax;
use super::syntax::Row;
use crate::common::Match;
use crate::common::text::words;
use crate::input::Lines;

pub fn detect(head: &[u8]) -> Match {
    let (mut rows, mut has_own_numbers) = (0, false);
    for line in Lines::new(head) {
        let text = line.text.trim_ascii_start();
        let row = syntax::row(text);
        let is_heading = text.starts_with(b"Event sort order:")
            || text == b"-- File:function summary"
            || text == b"-- Function:file summary";
        if is_heading || row.as_ref().is_some_and(|row| syntax::is_totals(row.name)) {
            return Match::Certain;
        }
        has_own_numbers |= words(text).next_back() == Some(b"file:function");
        if let Some(row) = row.filter(names_function) {
            rows += 1;
            has_own_numbers |=
                row.has_shares || words(text).next().is_some_and(|count| count.contains(&b','));
        }
    }
    // An excerpt of the table. `uniq -c` prints such rows too, but without shares or commas.
    if rows >= 2 && has_own_numbers { Match::Possible } else { Match::No }
}

fn names_function(row: &Row) -> bool {
    syntax::file_and_function(row.name).is_some_and(|(file, function)| {
        (file == b"???" || file.contains(&b'.'))
            && (!function[0].is_ascii_digit() || function.starts_with(b"0x"))
    })
}
