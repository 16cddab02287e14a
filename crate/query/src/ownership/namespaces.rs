//! The crates and packages in the names of Rust and Go.

use super::signs::is_listed;
use crate::Name;

const RUST_LIBRARY: [&str; 7] =
    ["std", "alloc", "core", "hashbrown", "__rustc", "compiler_builtins", "panic_unwind"];

pub fn is_rust_library(name: &Name, is_rust: bool) -> bool {
    if name.whole.starts_with('<') {
        return name.whole.contains(">::") && crates(name).next().is_none();
    }
    // A C++ program may have a namespace `core` or `alloc`.
    let starts_like_rust = || !name.path[name.root().len() + 2..].starts_with(char::is_uppercase);
    !name.has_parameters && RUST_LIBRARY.contains(&name.root()) && (is_rust || starts_like_rust())
}

pub fn is_standard_name(name: &Name) -> bool {
    is_listed(super::rules::CPP_LIBRARY, &name.path) || is_rust_library(name, true)
}

/// The outermost namespace of a name, or the crates of the type and the trait in `<Type as Trait>::method`.
/// The standard library's are left out.
pub fn crates<'a>(name: &'a Name) -> impl Iterator<Item = &'a str> {
    let found = match name.whole.starts_with('<') {
        true => [crate_of_type(name.whole), implemented(name.whole).and_then(crate_of_type)],
        false => [Some(name.root()), None],
    };
    found.into_iter().flatten().filter(|name| !name.is_empty() && !RUST_LIBRARY.contains(name))
}

/// The rest of the name from each place that lies in its outermost `<…>` and in no inner one.
fn in_outer_brackets(name: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    name.char_indices().filter_map(move |(at, c)| {
        match c {
            '<' => depth += 1,
            '>' if !name[..at].ends_with('-') => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth == 1).then(|| &name[at..])
    })
}

/// The text from `Trait` on in `<Type as Trait>::method`.
pub fn implemented(name: &str) -> Option<&str> {
    in_outer_brackets(name.starts_with('<').then_some(name)?).find_map(|rest| rest.strip_prefix(" as "))
}

/// Only the library's containers have the allocator as a type argument of their own: `push<u8, Global>`.
pub fn takes_global_allocator(name: &str) -> bool {
    in_outer_brackets(name).any(|rest| rest.starts_with("alloc::alloc::Global"))
}

/// The crate that a type is from. Primitives and type parameters have none.
fn crate_of_type(text: &str) -> Option<&str> {
    let mut words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.find(|word| word.len() > 1 && !matches!(*word, "mut " | "const " | "dyn "))?.strip_suffix(':')
}

/// `net/http` of `net/http.(*conn).serve`.
pub fn go_package(name: &str) -> &str {
    let head = name.split(['(', '[']).next().unwrap_or_default();
    let start = head.rfind('/').unwrap_or(0);
    head[start..].find('.').map_or("", |dot| &name[..start + dot])
}
