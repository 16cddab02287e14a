//! A library function's name as its caller wrote it.

use query::Name;

use super::demangled;

/// What glibc, PHP and the linker put around a name.
const PREFIXES: [&str; 6] = ["__GI_", "__isoc99_", "__isoc23_", "__libc_", "_IO_new_", "php::"];
const VARIANTS: [&str; 7] = ["_chk", "_avx", "_sse", "_ssse", "_evex", "_erms", "_generic"];

/// `sscanf` for `__isoc99_sscanf`, `Vec::from_iter` for `<alloc::vec::Vec<T> as FromIterator<T>>::from_iter`.
pub fn call_name(printed: &str) -> String {
    let whole = demangled(printed);
    if let Some(name) = python_name(&whole) {
        return name;
    }
    if whole.starts_with("-[") || whole.starts_with("+[") {
        return whole.into_owned();
    }
    if whole.starts_with("alloc::fmt::format") {
        return "format!".to_owned();
    }
    // Go's names have brackets of their own: `regexp.(*Regexp).MatchString`.
    if whole.contains(".(") || whole.contains("->") && !whole.contains('(') {
        return query::base_name(&whole).to_owned();
    }
    let name = Name::new(&whole);
    if let Some(qualified) = whole.strip_prefix('<').filter(|_| name.path.starts_with("::")) {
        let type_name = Name::new(qualified.split([' ', '<', '>']).next().unwrap_or_default());
        return format!("{}{}", type_name.last(), name.path).trim_start_matches(':').to_owned();
    }
    let mut path = name.path.replace("__cxx11::", "").replace("__1::", "").replace("::::", "::");
    if name.last() == "operator" {
        let symbol = whole.rsplit_once("operator").map_or("", |(_, rest)| rest.trim_start());
        let end = symbol
            .char_indices()
            .skip(2)
            .find(|&(_, c)| !"=<>]".contains(c) || symbol.starts_with(char::is_alphabetic));
        path += match symbol.split([' ', '(']).next().unwrap_or_default() {
            "" => "()",
            word if word.starts_with(char::is_alphabetic) => return format!("{path} {word}"),
            word => &word[..end.map_or(word.len(), |(at, _)| at.min(word.len()))],
        };
    }
    let mut plain = path.as_str();
    for prefix in PREFIXES {
        plain = plain.strip_prefix(prefix).unwrap_or(plain);
    }
    if let Some(variant) = plain.strip_prefix("__").filter(|_| !plain.contains(':')) {
        plain = VARIANTS.iter().filter_map(|it| Some(&variant[..variant.find(it)?])).min().unwrap_or(plain);
    }
    // The class says more than the namespaces around it.
    let start = plain.rmatch_indices("::").nth(1).map_or(0, |(at, _)| at + 2);
    if plain.is_empty() { whole.into_owned() } else { query::base_name(&plain[start..]).to_owned() }
}

/// A library function that code was inlined into. The insides of threads and `std::function` go by those names.
pub fn host_name(printed: &str) -> String {
    let path = Name::new(&demangled(printed)).path;
    let has = |parts: &[&str]| parts.iter().any(|part| path.contains(part));
    if has(&["std::thread::_", "spawn_unchecked", "__thread_proxy", "begin_short_backtrace"]) {
        "std::thread".to_owned()
    } else if has(&["_Function_handler::", "::__function::"]) {
        "std::function".to_owned()
    } else {
        call_name(printed)
    }
}

/// `<built-in method builtins.sorted>`, `<method 'sort' of 'list' objects>`, or py-spy's `dumps (json.py:3)`.
fn python_name(name: &str) -> Option<String> {
    if let Some(function) = name.strip_prefix("<built-in method ") {
        return Some(function.trim_start_matches("builtins.").trim_end_matches('>').to_owned());
    }
    if let Some(method) = name.strip_prefix("<method '") {
        let (method, class) = method.strip_suffix("' objects>")?.split_once("' of '")?;
        return Some(format!("{class}.{method}"));
    }
    let (function, place) = name.split_once(" (")?;
    (place.contains(".py") || place.starts_with('<')).then(|| function.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_named_as_it_was_written() {
        let cases = [
            ("__isoc99_sscanf", "sscanf"),
            ("__sprintf_chk", "sprintf"),
            ("__memcpy_avx_unaligned_erms", "memcpy"),
            ("fopen@@GLIBC_2.2.5", "fopen"),
            ("operator new(unsigned long)", "operator new"),
            ("operator delete(void*, unsigned long)", "operator delete"),
            ("std::map<int, int, std::less<int> >::operator[](int const&)", "map::operator[]"),
            ("std::ostream::operator<<(int)", "ostream::operator<<"),
            ("void std::__introsort_loop<int*, long>(int*, int*, long)", "std::__introsort_loop"),
            ("<alloc::vec::Vec<T> as core::iter::FromIterator<T>>::from_iter", "Vec::from_iter"),
            ("alloc::fmt::format::format_inner", "format!"),
            ("encoding/json.Marshal", "json.Marshal"),
            ("net/http.(*Server).Serve", "http.(*Server).Serve"),
            ("<method 'sort' of 'list' objects>", "list.sort"),
            ("<built-in method builtins.sorted>", "sorted"),
            ("deepcopy (copy.py:146)", "deepcopy"),
            ("php::preg_replace", "preg_replace"),
            ("Twig\\Environment->render", "Environment->render"),
            ("<module>", "<module>"),
            ("+[NSString stringWithFormat:]", "+[NSString stringWithFormat:]"),
        ];
        for (printed, written) in cases {
            assert_eq!(call_name(printed), written);
        }
    }
}
