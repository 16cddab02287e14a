//! `--format=html` gives the same report with a few tags. Names are not escaped, so `<int>` has to stay.

use crate::common::text::{contains, split_once};

const TAGS: [&[u8]; 11] =
    [b"html", b"head", b"title", b"body", b"p", b"br", b"hr", b"ul", b"li", b"a", b"code"];
const LONGEST_TAG: usize = 40;

pub fn without_tags(text: Vec<u8>) -> Vec<u8> {
    if !contains(&text, b"spacetime<br>") {
        return text;
    }
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), &text[..]);
    while let Some((before, after)) = split_once(rest, b'<') {
        let tag = split_once(&after[..after.len().min(LONGEST_TAG)], b'>').filter(|(tag, _)| is_known(tag));
        plain.extend_from_slice(before);
        plain.push(if tag.is_some() { b' ' } else { b'<' });
        rest = &after[tag.map_or(0, |(tag, _)| tag.len() + 1)..];
    }
    plain.extend_from_slice(rest);
    plain
}

fn is_known(tag: &[u8]) -> bool {
    let name = tag.strip_prefix(b"/").unwrap_or(tag).split(|&byte| byte == b' ').next();
    name.is_some_and(|name| TAGS.contains(&name))
}
