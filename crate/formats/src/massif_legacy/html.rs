//! `--format=html` gives the same report with a few tags. Names are not escaped, so `<int>` has to stay.

use memchr::{memchr, memmem};

const TAGS: [&[u8]; 11] =
    [b"html", b"head", b"title", b"body", b"p", b"br", b"hr", b"ul", b"li", b"a", b"code"];
const LONGEST_TAG: usize = 40;

pub fn without_tags(text: Vec<u8>) -> Vec<u8> {
    if memmem::find(&text, b"spacetime<br>").is_none() {
        return text;
    }
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), &text[..]);
    while let Some(start) = memchr(b'<', rest) {
        plain.extend_from_slice(&rest[..start]);
        rest = &rest[start + 1..];
        let tag = memchr(b'>', &rest[..rest.len().min(LONGEST_TAG)]).map(|end| &rest[..end]);
        match tag.filter(|tag| is_known(tag)) {
            Some(tag) => {
                plain.push(b' ');
                rest = &rest[tag.len() + 1..];
            }
            None => plain.push(b'<'),
        }
    }
    plain.extend_from_slice(rest);
    plain
}

fn is_known(tag: &[u8]) -> bool {
    let name = tag.strip_prefix(b"/").unwrap_or(tag).split(|&byte| byte == b' ').next();
    name.is_some_and(|name| TAGS.contains(&name))
}
