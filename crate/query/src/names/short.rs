//! Shortens the names of functions.

use std::ops::Range;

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

/// A name of at most `length` characters, which keeps what tells it from others.
pub fn ending(name: &str, length: usize) -> String {
    let fits = |form: &str| form.chars().nth(length).is_none();
    if fits(name) {
        return name.to_owned();
    }
    let forms = shortenings(name);
    let form = forms.iter().find(|form| fits(form)).or(forms.last()).map_or(name, String::as_str);
    let Some((at, _)) = form.char_indices().nth_back(length) else { return form.to_owned() };
    format!("…{}", &form[form.ceil_char_boundary(at + 1)..])
}

/// Ever shorter forms of a name. It loses its parameters, then its outer scopes, and keeps its own name.
pub fn shortenings(name: &str) -> Vec<String> {
    /// Of more scopes, the outer ones go at once.
    const MOST_SCOPES: usize = 12;
    let elided = without_return_type(&elide_groups(name)).to_owned();
    let path = without_parameters(&elided);
    let path = implementing_type(path).unwrap_or_else(|| path.to_owned());
    let mut forms = vec![elided, path.clone()];
    let starts = scope_ends(&path);
    let inner = &starts[starts.len().saturating_sub(MOST_SCOPES)..];
    forms.extend(inner.iter().map(|separator| format!("…{}", &path[separator.start..])));
    forms.push(path[own_name_start(&path)..].replace("::<…>", "").replace("<…>", ""));
    forms
}

/// How many UTF-16 units come before a function's own name.
pub fn scope_length(name: &str) -> u32 {
    name[..own_name_start(name)].encode_utf16().count() as u32
}

/// Where a function's own name starts, after its namespaces and classes.
fn own_name_start(name: &str) -> usize {
    scope_ends(without_parameters(name)).last().map_or(0, |separator| separator.end)
}

/// The separators before the parts that have a name. A closure is known by the function that it is in.
fn scope_ends(name: &str) -> Vec<Range<usize>> {
    let separator = |at: usize| {
        let length = match name.as_bytes()[at..] {
            [b':', b':', ..] => 2,
            [b'/' | b'\\', ..] | [b'.', b'A'..=b'Z', ..] => 1,
            _ => return None,
        };
        let next = &name[at + length..];
        let is_named =
            !next.is_empty() && !next.starts_with(['{', '<', '$']) && !next.starts_with("operator()");
        (at > 0 && is_named).then_some(at..at + length)
    };
    pieces(name).filter_map(|piece| separator(piece.start)).collect()
}

/// Characters, operators' names and whole groups in brackets, from left to right.
fn pieces(name: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut at, mut is_balanced) = (0, true);
    std::iter::from_fn(move || {
        let (start, rest) = (at, &name[at..]);
        let first = rest.chars().next()?;
        // Objective-C's `-[Layer(Export) write:]` has no parts to leave out.
        if rest.starts_with("-[") || rest.starts_with("+[") {
            at = name.len();
            return Some(start..at);
        }
        let group = (is_balanced && matches!(first, '<' | '(' | '{')).then(|| group_length(rest));
        // Searching again from each later bracket would take quadratic time.
        is_balanced &= group != Some(None);
        at += operator_length(rest).or(group.flatten()).unwrap_or(first.len_utf8());
        Some(start..at)
    })
}

/// With the space that parts `operator<` from its template arguments.
fn operator_length(text: &str) -> Option<usize> {
    const SYMBOLS: [&str; 13] =
        ["<=>", "<<=", ">>=", "->*", "()", "<<", ">>", "<=", ">=", "->", "<", ">", "/"];
    let rest = text.strip_prefix("operator")?;
    let rest = SYMBOLS.iter().find_map(|symbol| rest.strip_prefix(symbol))?;
    Some(text.len() - rest.len() + usize::from(rest.starts_with(" <")))
}

fn group_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (open, close) = match bytes[0] {
        b'<' => (b'<', b'>'),
        b'{' => (b'{', b'}'),
        _ => (b'(', b')'),
    };
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        depth += usize::from(byte == open);
        depth -= usize::from(byte == close && !bytes[..=at].ends_with(b"->"));
        at += if byte == b'o' { operator_length(&text[at..]).unwrap_or(1) } else { 1 };
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

/// Whether brackets after this text hold arguments. In `<T as Trait>::f` and `a.py:12(f)` they hold names.
fn takes_arguments(before: &str, bracket: u8) -> bool {
    let is_line =
        before.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(':') && !before.ends_with(':');
    let operator = before.trim_end_matches(|c: char| c.is_ascii_punctuation() || c == ' ');
    let is_after_name = before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '>' | ')' | ']'));
    !is_line && (is_after_name || operator.ends_with("operator") || bracket == b'<' && before.ends_with("::"))
}

/// Turns `f<A, B>(int)` into `f<…>(…)`.
fn elide_groups(name: &str) -> String {
    let (mut short, mut rest) = (String::new(), name);
    // Rust's `<T as Trait>` stays, and the groups inside it go.
    while rest.starts_with('<') {
        short.push('<');
        rest = &rest[1..];
    }
    for piece in pieces(rest).map(|piece| &rest[piece]) {
        let is_long = piece.len() > "(char)".len() && !piece.starts_with("<impl ");
        match piece.as_bytes()[0] {
            b'<' if is_long && takes_arguments(&short, b'<') => short.push_str("<…>"),
            b'(' if is_long && takes_arguments(&short, b'(') => short.push_str("(…)"),
            b'{' if piece.starts_with("{lambda(") => {
                short += &format!("{{lambda{}", &piece[piece.rfind(')').map_or(7, |end| end + 1)..]);
            }
            _ => short.push_str(piece),
        }
    }
    short
}

/// Also without `const` and whatever else follows them.
fn without_parameters(name: &str) -> &str {
    let is_list = |piece: &Range<usize>| {
        name[piece.start..].starts_with('(')
            && takes_arguments(&name[..piece.start], b'(')
            && !name[piece.end..].trim_start_matches(" const").starts_with([':', '.'])
    };
    &name[..pieces(name).find(is_list).map_or(name.len(), |list| list.start)]
}

/// `a::B::f` for Rust's `<a::B as c::D>::f`.
fn implementing_type(name: &str) -> Option<String> {
    let end = group_length(name.starts_with('<').then_some(name)?)?;
    let inner = &name[1..end - 1];
    let kind = &inner
        [..pieces(inner).find(|it| inner[it.start..].starts_with(" as ")).map_or(inner.len(), |it| it.start)];
    // The type may itself be declared in a method: `<<a::B as c::D>::f::E as g::H>::i`.
    let outer = Some(kind).filter(|it| !it.starts_with("<<<")).and_then(implementing_type);
    name[end..].starts_with("::").then(|| format!("{}{}", outer.as_deref().unwrap_or(kind), &name[end..]))
}

/// C++ prints a return type for function templates alone.
fn without_return_type(name: &str) -> &str {
    let head = without_parameters(name);
    if head.len() == name.len() || !head.ends_with('>') || head.starts_with('<') {
        return name;
    }
    let before_operator = pieces(head).take_while(|piece| !head[piece.start..].starts_with("operator"));
    let is_gap =
        |piece: &Range<usize>| &head[piece.clone()] == " " && !head[piece.end..].starts_with("const::");
    &name[before_operator.filter(is_gap).last().map_or(0, |space| space.end)..]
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

    #[test]
    fn an_operator_keeps_its_sign() {
        for sign in ["<", "<<", ">", "==", "->", "()", "[]", "<=>"] {
            let gap = if sign.ends_with('<') { " " } else { "" };
            let name =
                format!("bool std::operator{sign}{gap}<char, std::allocator<char> >(std::string const&)");
            assert_eq!(short_name(&name), format!("std::operator{sign}{gap}<…>(…)"));
        }
    }

    #[test]
    fn the_shortest_form_is_the_function_s_own_name() {
        let cases = [
            ("core::iter::traits::iterator::Iterator::sum::<f64>", "sum::<f64>"),
            ("<alloc::vec::Vec<a::B> as core::ops::Drop>::drop", "drop"),
            ("idx::build::{closure#0}", "build::{closure#0}"),
            (
                "ns::run(int) const::{lambda(a::B)#1}::operator()(a::B) const",
                "run(int) const::{lambda#1}::operator()",
            ),
            ("ns::Grid<ns::Cell>::at(ns::Point const&) const [clone .isra.0]", "at"),
            ("bool std::operator< <std::string>(a::B, a::B)", "operator< "),
            ("example.org/shop/cart.(*Cart).Total", "Total"),
            ("/usr/lib/python3/json/decoder.py:332(decode)", "decoder.py:332(decode)"),
            ("decode (json/decoder.py:332)", "decode (json/decoder.py:332)"),
            ("-[Layer(Export) writeTo:options:]", "-[Layer(Export) writeTo:options:]"),
        ];
        for (name, own) in cases {
            assert_eq!(shortenings(name).pop().as_deref(), Some(own));
        }
        assert_eq!(ending("shop::orders::Cart::total(shop::Currency) const", 16), "…::Cart::total");
        let visit =
            "<<toml::Value as serde::Deserialize>::deserialize::Visitor as serde::Visitor>::visit_map";
        assert_eq!(ending(visit, 56), "toml::Value::deserialize::Visitor::visit_map");
    }
}
