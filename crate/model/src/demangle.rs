use std::borrow::Cow;
use std::fmt;
use std::fmt::Write;

/// Longer symbols stay as they are, and no symbol grows past this: a short one can refer to itself
/// until it fills the memory.
const LONGEST: usize = 8192;

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

/// macOS adds an underscore. A global operator has lower-case letters after `_Z`, as in `_ZplRK6MatrixS1_`.
fn is_mangled(name: &[u8]) -> bool {
    match name.strip_prefix(b"__").or(name.strip_prefix(b"_")) {
        Some([b'Z', next, ..]) => next.is_ascii_alphanumeric(),
        Some([b'R', next, ..]) => next.is_ascii_uppercase() || next.is_ascii_digit(),
        _ => false,
    }
}

/// A C++ or Rust symbol as it is written in the source. Anything else is returned as it is.
pub fn demangled(name: &str) -> Cow<'_, str> {
    if is_mangled(name.as_bytes()) && name.len() < LONGEST {
        return demangle(name).map_or(name.into(), Cow::Owned);
    }
    let Some(path) = without_rust_hash(name) else { return name.into() };
    if !path.contains(['$', '.']) {
        return path.into();
    }
    // macOS undoes only the outer, C++ layer of a Rust symbol.
    let parts: String = path.split("::").map(|part| format!("{}{part}", part.len())).collect();
    demangle_rust(&format!("_ZN{parts}E")).map_or(path.into(), Cow::Owned)
}

/// Drops `::h0123456789abcdef` and what LLVM adds after it.
fn without_rust_hash(name: &str) -> Option<&str> {
    let colon = memchr::memrchr_iter(b':', name.as_bytes()).find(|&at| name[at..].starts_with("::h"))?;
    let (path, hash) = (&name[..colon], &name[colon + "::h".len()..]);
    let (digits, suffix) = hash.split_at_checked(16)?;
    (digits.bytes().all(|byte| byte.is_ascii_hexdigit()) && (suffix.is_empty() || suffix.contains(".llvm.")))
        .then_some(path)
}

fn demangle_rust(name: &str) -> Option<String> {
    let mut text = Bounded(String::new());
    write!(text, "{:#}", rustc_demangle::try_demangle(name).ok()?).ok().map(|()| text.0)
}

fn demangle(name: &str) -> Option<String> {
    demangle_rust(name).or_else(|| {
        let mut text = Bounded(String::new());
        let symbol = cpp_demangle::Symbol::new(name.as_bytes()).ok()?;
        symbol.structured_demangle(&mut text, &Default::default()).ok().map(|()| text.0)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn symbols_read_as_in_the_source() {
        let cases = [
            ("_ZN4shop4Cart3addEi", "shop::Cart::add(int)"),
            ("_ZN4shop3run17h0123456789abcdefE", "shop::run"),
            ("_RNvCs1234_4shop3run", "shop::run"),
            ("shop::run::h0123456789abcdef", "shop::run"),
            ("_$LT$shop..Cart$u20$as$u20$Drop$GT$::drop::h0123456789abcdef", "<shop::Cart as Drop>::drop"),
            ("_ZplRK6MatrixS1_", "operator+(Matrix const&, Matrix const&)"),
            ("__ZdlPv", "operator delete(void*)"),
            ("_Zone_lock", "_Zone_lock"),
            ("_ZNotMangled", "_ZNotMangled"),
            ("i", "i"),
        ];
        for (name, shown) in cases {
            assert_eq!(super::demangled(name), shown);
        }
    }
}
