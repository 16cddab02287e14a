//! Any line that ends in a number fits the grammar, so the text must look like stacks and like little else.

use super::syntax::{count, has_separator, is_remark, is_sentence, split_count};
use crate::common::Match;
use crate::common::text::contains;
use crate::input::Lines;

/// How many lines of prose one stack outweighs.
const PROSE_PER_STACK: usize = 5;
/// A shorter line was not wrapped.
const NARROWEST_WRAP: usize = 40;

pub fn detect(head: &[u8]) -> Match {
    let (mut stacks, mut single_words, mut single_frames, mut prose, mut foreign) = (0, 0, 0, 0, 0);
    let (mut is_padded, mut is_below_piece) = (false, false);
    for line in Lines::new(head).filter(|line| !line.text.is_empty() && !is_remark(line.text)) {
        let text = line.text.trim_ascii_start();
        is_padded |= contains(text, b"    ");
        let follows_piece = std::mem::take(&mut is_below_piece);
        match split_count(text) {
            Some((stack, _)) if is_log_or_code(stack) => foreign += 1,
            Some((stack, _)) if has_separator(stack) => {
                stacks += 1;
                is_padded |= text[stack.len()..].starts_with(b"  ");
            }
            _ if follows_piece && count(text).is_some() => stacks += 1,
            Some((stack, _)) if is_sentence(stack) => prose += 1,
            Some((stack, _)) => {
                single_frames += 1;
                single_words += usize::from(!stack.iter().any(|byte| b" \t,\"".contains(byte)));
                stacks += usize::from(follows_piece);
            }
            None if text.ends_with(b";") && text.contains(&b' ') => foreign += 1,
            None if has_separator(text) && text.len() >= NARROWEST_WRAP => is_below_piece = true,
            None if has_separator(text) => foreign += 1,
            None => prose += 1,
        }
    }
    if stacks == 0 {
        let is_flat = single_words >= 2 && single_words == single_frames && prose + foreign == 0;
        return if is_flat { Match::Possible } else { Match::No };
    }
    if stacks < foreign || stacks * PROSE_PER_STACK < prose + foreign || is_spreadsheet(head) {
        Match::No
    } else if prose + foreign == 0 && !is_padded {
        Match::Certain
    } else {
        Match::Possible
    }
}

/// Starts with a date or a time, or ends where an expression goes on.
fn is_log_or_code(stack: &[u8]) -> bool {
    let start = stack.strip_prefix(b"[").unwrap_or(stack);
    let has_date = matches!(start, [b'0'..=b'9', _, _, b'0'..=b'9', b'-' | b'/', _, _, b'-' | b'/', ..]);
    let has_time = start.windows(8).take(32).any(|part| {
        matches!(
            part,
            [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']
        )
    });
    let operators = [" =", " +=", " -=", " ==", " +", " -", " <", " return", ";return", ","];
    has_date || has_time || operators.iter().any(|operator| stack.ends_with(operator.as_bytes()))
}

/// A header without a count, and as many semicolons in every row.
fn is_spreadsheet(head: &[u8]) -> bool {
    let semicolons = |text| memchr::memchr_iter(b';', text).count();
    let mut rows = Lines::new(head).map(|line| line.text).filter(|text| !text.is_empty());
    rows.next().is_some_and(|header| {
        let columns = semicolons(header);
        split_count(header).is_none() && rows.all(|row| semicolons(row) == columns)
    })
}
