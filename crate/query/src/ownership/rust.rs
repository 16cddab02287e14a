//! Rust's standard library, hashbrown, allocator shims and the dhat crate.

use model::Symbols;

use super::evidence::Evidence;
use super::lists::{any_of, is_listed};
use super::name::Name;

const CRATES: &str = "std alloc core hashbrown __rustc compiler_builtins panic_unwind";
/// Crates that allocate for their callers.
const CONTAINERS: &str = "dhat backtrace allocator_api2 smallvec indexmap";
const SHIMS: &str =
    "__rust_alloc* __rust_realloc __rust_dealloc __rust_no_alloc* __rdl_* __rg_* exchange_malloc";
const STARTERS: &str = "std::rt::* std::sys::backtrace::* std::sys_common::backtrace::* std::panicking::* \
    core::ops::function::*";
const FOLDERS: &str = "library/alloc/ library/core/ library/std/ /rustc/ /hashbrown- /rust/deps/ liballoc/ \
    libcore/ libstd/ src/raw_vec/ src/raw/mod.rs src/raw/alloc.rs";

/// Names that only the library gives its files.
const FILES: &str = "raw_vec.rs spec_extend.rs spec_from_* in_place_collect.rs rustc_entry.rs \
    stack_overflow.rs thread_info.rs panicking.rs linewritershim.rs";

/// An inlined frame has a bare name and often a bare file name. These pairs are the library's.
const INLINED: [(&str, &str); 18] = [
    (
        "alloc.rs unix.rs",
        "alloc alloc_zeroed alloc_impl* realloc realloc_nonnull allocate* grow grow_impl* shrink* do_alloc",
    ),
    (
        "mod.rs",
        "with_capacity_in try_allocate_in allocate_in grow_amortized grow_exact grow_one finish_grow \
        append_elements extend_trusted extend_desugared reserve_rehash* fallible_with_capacity \
        new_uninitialized prepare_resize resize_inner spec_write_fmt write_fmt from_elem extend_with \
        do_reserve_and_handle default_read_to_* default_write_fmt UnknownInlinedFun",
    ),
    (
        "string.rs",
        "push push_str from with_capacity reserve clone to_string spec_to_string write_str write_char from_iter extend add insert* from_utf8_lossy",
    ),
    ("str.rs", "to_owned repeat replace to_lowercase to_uppercase join* clone_into"),
    ("slice.rs", "to_vec* to_owned into_vec repeat concat join stable_sort sort*"),
    ("boxed.rs", "new new_uninit* try_new* box_new* pin from clone call*"),
    ("rc.rs sync.rs", "new allocate_for_* from copy_from_slice"),
    (
        "iterator.rs collect.rs",
        "collect fold for_each try_fold try_for_each from_iter extend unzip partition",
    ),
    ("fmt.rs", "format format_inner"),
    ("function.rs", "call call_mut call_once"),
    ("option.rs result.rs", "map map_err map_or_else and_then unwrap_or_else get_or_insert_with cloned"),
    (
        "map.rs set.rs",
        "insert entry or_insert* or_default with_capacity* reserve extend from_iter clone fold next",
    ),
    ("node.rs", "new_leaf new_internal push_internal_level insert_recursing"),
    ("entry.rs", "insert_entry or_insert* or_default"),
    ("rt.rs", "fmt init lang_start*"),
    ("panic.rs", "catch_unwind"),
    ("borrow.rs", "into_owned to_owned"),
    ("clone.rs", "clone clone_to_uninit"),
];

/// Any program has a `mod.rs`, and may have these functions in it.
const COMMON_METHODS: &str = "push push_mut push_back push_front insert reserve reserve_exact with_capacity \
    resize extend extend_from_slice from_iter clone from into write write_all write_str write_char fmt \
    padding pad* write_prefix grow append split_off to_vec to_owned read_line read_until next";
/// The standard library's files open with long documentation, so its functions have higher line numbers than
/// functions of the same name in most programs.
const FIRST_LINE_OF_METHODS: u32 = 300;

pub fn is_main(name: &Name) -> bool {
    !name.has_parameters && name.whole.strip_prefix(name.root()) == Some("::main")
}

/// Whether the frame proves that the program is written in Rust.
pub fn is_sign(frame: &Evidence) -> bool {
    frame.file.ends_with(".rs")
        || is_listed("std::rt::* core::ops::* core::fmt::* alloc::raw_vec::* __rust*", &frame.name.path)
}

pub fn is_starter(name: &Name) -> bool {
    is_listed(STARTERS, &name.path) || name.last() == "thread_start"
}

pub fn is_allocator(name: &Name) -> bool {
    let traits = "core::alloc::global::GlobalAlloc>* core::alloc::GlobalAlloc>* core::alloc::Allocator>*";
    is_listed(SHIMS, name.last()) || implemented(name.whole).is_some_and(|name| is_listed(traits, name))
}

pub fn is_container(name: &Name) -> bool {
    !name.has_parameters && crates(name).next().is_some_and(|first| is_listed(CONTAINERS, first))
}

pub fn is_standard_name(name: &Name, is_rust: bool) -> bool {
    if name.whole.starts_with('<') {
        return name.whole.contains(">::") && crates(name).next().is_none();
    }
    // A C++ program may have a namespace `core` or `alloc`.
    let starts_like_rust = || !name.path[name.root().len() + 2..].starts_with(char::is_uppercase);
    !name.has_parameters && is_listed(CRATES, name.root()) && (is_rust || starts_like_rust())
}

pub fn is_standard(frame: &Evidence, symbols: &Symbols) -> bool {
    let (name, is_rust) = (frame.name, frame.file.ends_with(".rs"));
    is_standard_name(name, is_rust)
        || name.path.starts_with("__rust_")
        || is_rust && name.is_short() && is_inlined_from_library(frame, symbols)
}

/// The outermost namespace of a name, or the crates of the type and the trait in `<Type as Trait>::method`.
/// The standard library's are left out.
pub fn crates<'a>(name: &'a Name) -> impl Iterator<Item = &'a str> {
    let found = match name.whole.starts_with('<') {
        true => [crate_of_type(name.whole), implemented(name.whole).and_then(crate_of_type)],
        false => [Some(name.root()), None],
    };
    found.into_iter().flatten().filter(|name| !name.is_empty() && !is_listed(CRATES, name))
}

/// A package often has a library `shop` and a program `shop_cli`.
pub fn are_related(a: &str, b: &str) -> bool {
    a.split('_').next() == b.split('_').next()
}

/// The text from `Trait` on in `<Type as Trait>::method`.
fn implemented(name: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if depth > 0 && !name[..at].ends_with('-') => depth -= 1,
            b' ' if depth == 1 && name[at..].starts_with(" as ") => return Some(&name[at + 4..]),
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    None
}

/// The crate that a type is from. Primitives and type parameters have none.
fn crate_of_type(text: &str) -> Option<&str> {
    let mut words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.find(|word| word.len() > 1 && !matches!(*word, "mut " | "const " | "dyn "))?.strip_suffix(':')
}

fn is_inlined_from_library(frame: &Evidence, symbols: &Symbols) -> bool {
    let Evidence { name, path, file, line, .. } = frame;
    if any_of(FOLDERS, |folder| path.contains(folder)) {
        return true;
    }
    if path != file {
        // hashbrown's files, as the standard library records them.
        return is_listed("src/map.rs src/set.rs src/table.rs src/rustc_entry.rs", path)
            && symbols.find_string("src/raw/mod.rs").is_some()
            && name.whole.contains('<');
    }
    let is_known = |(files, names): &(&str, &str)| is_listed(files, file) && is_listed(names, &name.path);
    is_listed(FILES, file)
        || takes_global_allocator(name.whole)
        || INLINED.iter().any(is_known)
        || *file == "mod.rs" && *line >= FIRST_LINE_OF_METHODS && is_listed(COMMON_METHODS, &name.path)
        // A closure whose function was not recorded.
        || name.path.is_empty() && is_listed("iterator.rs map.rs fmt.rs rt.rs function.rs", file)
}

/// Only the library's containers have the allocator as a type argument of their own: `push<u8, Global>`.
fn takes_global_allocator(name: &str) -> bool {
    let mut depth = 0_usize;
    name.char_indices().any(|(at, c)| {
        match c {
            '<' => depth += 1,
            '>' if !name[..at].ends_with('-') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 1 && name[at..].starts_with("alloc::alloc::Global")
    })
}
