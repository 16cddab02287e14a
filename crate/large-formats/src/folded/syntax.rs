//! `root;caller;leaf 12`

use crate::common::numbers::capped;
use crate::common::parsing::*;
use crate::common::terminal;
use crate::common::text::{contains, split_last_word, words};

/// Counts are read in billionths.
pub const DECIMALS: u8 = 9;

/// `12`, `31.25` or `6.`
pub fn count(word: &[u8]) -> Option<i128> {
    let (whole, fraction) = parse_all((digit1, opt(preceded(char('.'), digit0))), word)?;
    let billionths = fraction.map_or(0, |digits| {
        let one_more = digits.iter().chain(std::iter::repeat(&b'0')).take(usize::from(DECIMALS) + 1);
        (capped(one_more) + 5) / 10
    });
    Some(i128::from(capped(whole)) * 10_i128.pow(DECIMALS.into()) + i128::from(billionths))
}

/// The stack and the count after it. The stack may be blank, but the space before the count must be there.
pub fn split_count(line: &[u8]) -> Option<(&[u8], i128)> {
    let (stack, word) = split_last_word(line);
    if stack.is_empty() { None } else { Some((stack.trim_ascii_end(), count(word)?)) }
}

/// Comments, and the prompt of a pasted terminal.
pub fn is_remark(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'#'] | [b'#' | b'$', b' ', ..] | [b'/', b'/', ..] => true,
        text => memchr::memchr(b';', text).is_none() && terminal::command(text).is_some(),
    }
}

/// In prose and code a space follows a semicolon, or nothing does.
pub fn has_separator(stack: &[u8]) -> bool {
    memchr::memchr_iter(b';', stack).any(|at| stack.get(at + 1).is_some_and(|next| *next != b' '))
}

/// `I ran it on port` and `Total:`, unlike `VM Periodic Task Thread` and `void f(unsigned int)`.
pub fn is_sentence(stack: &[u8]) -> bool {
    if has_separator(stack) || contains(stack, b"::") || matches!(stack, [.., b')' | b']'] | [.., b')', b';'])
    {
        return false;
    }
    let plain_words = words(stack).filter(|word| word.iter().all(u8::is_ascii_lowercase)).count();
    plain_words >= 2 && words(stack).count() >= 3 || words(stack).any(|word| word.ends_with(b":"))
}

/// Whether a line without a count is text around the stacks, and no stack of one frame that was damaged.
pub fn is_prose(line: &[u8], is_below_stack: bool) -> bool {
    let has_number = split_last_word(line).1.iter().any(u8::is_ascii_digit);
    let has_stop = matches!(line.last(), Some(b'.' | b'!' | b'?' | b'`'));
    !line.contains(&0) && (has_stop || is_sentence(line) || !is_below_stack && !has_number)
}

/// Root first. The `; ` of Rust's `[u8; 32]` separates nothing.
pub fn frames(stack: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut ends = memchr::memchr_iter(b';', stack).chain([stack.len()]);
    let mut start = 0;
    std::iter::from_fn(move || {
        let (mut depth, mut counted) = (0_usize, start);
        let end = ends.find(|&end| {
            if stack.get(end + 1) != Some(&b' ') {
                return true;
            }
            for byte in &stack[std::mem::replace(&mut counted, end)..end] {
                depth = (depth + usize::from(*byte == b'[')).saturating_sub(usize::from(*byte == b']'));
            }
            depth == 0
        })?;
        Some(&stack[std::mem::replace(&mut start, end + 1)..end])
    })
}

/// The name and the module of ``libc`read`` or `vfs_read_[k]`.
pub fn name_and_module(frame: &[u8]) -> (&[u8], &[u8]) {
    let (frame, module): (_, &[u8]) = match frame.trim_ascii() {
        [] => (&b"(unnamed)"[..], b""),
        [name @ .., b'_', b'[', b'k', b']'] if !name.is_empty() => (name, b"kernel"),
        [name @ .., b'_', b'[', b'j' | b'i', b']'] if !name.is_empty() => (name, b""),
        frame => (frame, b""),
    };
    // Microsoft's compiler quotes with a backtick: f::`anonymous namespace'::g.
    let is_prefix = |&tick: &usize| tick > 0 && tick + 1 < frame.len() && frame[tick - 1] != b':';
    match memchr::memchr(b'`', frame).filter(is_prefix) {
        Some(tick) => (&frame[tick + 1..], &frame[..tick]),
        None => (frame, module),
    }
}
