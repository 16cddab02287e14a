use super::{demangled, printable};

/// Shorter names are shown as they are.
const COMFORTABLE_LENGTH: usize = 44;
/// No view has room for more, and a name can be megabytes long.
const LONGEST_SHORT_NAME: usize = 200;

/// A function's name without the template arguments, parameters and return type of a long one.
pub fn short_name(name: &str) -> String {
    let mut short = printable(&demangled(name)).into_owned();
    for noise in ["(anonymous namespace)::", "[abi:cxx11]", "__cxx11::"] {
        if short.contains(noise) {
            short = short.replace(noise, "");
        }
    }
    if let Some(address) =
        short.strip_prefix("0x00").filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    {
        short = format!("0x{:0>1}", address.trim_start_matches('0'));
    }
    if short.len() > COMFORTABLE_LENGTH {
        short = without_return_type(&elide_groups(&short)).to_owned();
    }
    if short.trim().is_empty() { "(blank)".to_owned() } else { ending(&short, LONGEST_SHORT_NAME) }
}

/// At most `length` characters, and an ellipsis if there were more.
pub fn cut(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

/// The last `length` characters at most, from the start of a part of the name. They tell it from others.
pub fn ending(name: &str, length: usize) -> String {
    let Some((at, _)) = name.char_indices().nth_back(length) else { return name.to_owned() };
    let tail = &name[at..];
    let start = tail.find(['/', '\\', ':']).filter(|&start| start < tail.len() / 2);
    format!("…{}", &tail[start.unwrap_or(tail.ceil_char_boundary(1))..])
}

/// Turns `f<A, B>(int)` into `f<…>(…)`. Brackets that follow no name stay, as in `<T as Trait>::f`.
fn elide_groups(name: &str) -> String {
    let mut short = String::new();
    let mut rest = name;
    while let Some(at) = rest.find(['<', '(']) {
        short.push_str(&rest[..at]);
        rest = &rest[at..];
        let is_template = rest.starts_with('<');
        let last_word = short.trim_end_matches(['<', '=', '[', ']', '+', '-', '*', '/', '!', '&', '|', '>']);
        let is_operator = last_word.ends_with("operator");
        let follows_name =
            short.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '>' | ')' | ']'));
        if if is_template { is_operator || !follows_name } else { !is_operator && !follows_name } {
            short.push_str(&rest[..1]);
            rest = &rest[1..];
            continue;
        }
        let Some(length) = group_length(rest) else { break };
        short.push_str(match (length, is_template) {
            (..=6, _) => &rest[..length],
            (_, true) => "<…>",
            (_, false) => "(…)",
        });
        rest = &rest[length..];
    }
    short + rest
}

fn group_length(text: &str) -> Option<usize> {
    let (open, close) = if text.starts_with('<') { (b'<', b'>') } else { (b'(', b')') };
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    for (index, &byte) in bytes.iter().enumerate() {
        if byte == open {
            depth += 1;
        } else if byte == close && !bytes[..=index].ends_with(b"->") {
            depth -= 1;
            if depth == 0 {
                return Some(index + 1);
            }
        }
    }
    None
}

/// C++ prints a return type for function templates alone.
fn without_return_type(name: &str) -> &str {
    let head = name.split('(').next().unwrap_or(name);
    let is_template = head.len() < name.len() && head.ends_with('>') && !head.starts_with('<');
    match head.split("operator").next().and_then(|head| head.rfind(' ')) {
        Some(space) if is_template => &name[space + 1..],
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_lose_arguments_and_keep_what_identifies_them() {
        let cases = [
            ("hash(int, int)", "hash(int, int)"),
            ("0x00000000007f4850", "0x7f4850"),
            (
                "void std::vector<Row, std::allocator<Row> >::_M_realloc_insert<Row const&>(Row*, Row const&)",
                "std::vector<…>::_M_realloc_insert<…>(…)",
            ),
            (
                "shop::(anonymous namespace)::Cart::operator()(std::string const&, int) const",
                "shop::Cart::operator()(…) const",
            ),
            ("shop::operator<<(std::basic_ostream<char>&, shop::Cart const&)", "shop::operator<<(…)"),
            (
                "<alloc::vec::Vec<Box<dyn Fn() -> u8>> as core::ops::Drop>::drop",
                "<alloc::vec::Vec<…> as core::ops::Drop>::drop",
            ),
            (
                "<method 'lower' of 'str' objects, called very often>",
                "<method 'lower' of 'str' objects, called very often>",
            ),
            (
                "a_name_that_is_long_enough_to_shorten_it<unclosed",
                "a_name_that_is_long_enough_to_shorten_it<unclosed",
            ),
        ];
        for (name, short) in cases {
            assert_eq!(short_name(name), short);
        }
    }
}
