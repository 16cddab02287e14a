//! The words in which the rules are written.

/// Something that a profile shows of a function.
#[derive(Clone, Copy)]
pub enum Sign {
    /// The field is one of these words.
    Has(Field, &'static str),
    /// The source file lies under one of these folders. See [`under`].
    Under(&'static str),
    /// The profile also names one of these files.
    Beside(&'static str),
    Is(Kind),
    Learned(Fact),
    /// Always holds, and gives the reason where the next sign has no words for it.
    Because(&'static str),
}

/// A field is empty where it does not apply.
#[derive(Clone, Copy)]
pub enum Field {
    /// The name as the profiler printed it.
    Printed,
    /// The name without its arguments: `std::vector::push_back`.
    Name,
    /// The name of a C function or of an inlined frame.
    BareName,
    /// The name's last part.
    Method,
    /// The outermost namespace or the crate.
    Crate,
    /// The trait and the rest of Rust's `<Type as Trait>::method`.
    Trait,
    /// The first part of a Go package's path.
    GoPackage,
    /// The first part of a relative path to a Python file.
    PythonModule,
    /// The executable or library, without its folder.
    Module,
    /// The source file, as recorded.
    Path,
    /// The source file of a bare name, where no folder is recorded. Valgrind prints inlined frames so.
    BareFile,
}

pub const FIELDS: usize = Field::BareFile as usize + 1;

/// What a name says of a function's job, whoever owns it.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Reserved,
    /// It is named like a part of the C library, as a program's function may be too.
    Common,
    /// It has the prefix of a widely used C library.
    Prefixed,
    Starter,
    /// It does nothing but call a lambda or closure.
    Adapter,
    Container,
    Wrapper,
    Loader,
    EmergencyPool,
    Stdio,
    Profiler,
}

/// What takes the whole profile to tell.
#[derive(Clone, Copy)]
pub enum Fact {
    RustEntry,
    RustLibrary,
    TakesGlobalAllocator,
    /// Rust's library opens its files with long documentation, so its methods lie past line 300.
    LateLine,
    NoParameters,
    NoFile,
    NoPlace,
    /// Neither its folder nor its address says that it is the user's.
    NoOwnSign,
    /// Some user code ran. Without any, a kernel is what was profiled.
    UserCode,
    Installed,
    LibraryRoot,
    OwnFolder,
    /// A frame of a stack, in the file or the folder of `main`.
    OwnFrame,
    MainFolder,
    /// No Python file lies in the library's folder, so that was left out of the paths.
    ShortPaths,
    OtherGoModule,
    OwnNamespace,
    OtherNamespace,
    CLibraryAddress,
    LibraryAddress,
    StandardNeighbours,
    DependencyNeighbours,
}

/// A `*` stands for any text. It works on bytes, since setting up a search in a `str` takes longer than these searches do.
pub fn fits(word: &[u8], text: &[u8]) -> bool {
    // Most texts differ within the first few bytes.
    let same = word.iter().zip(text).take_while(|&(a, b)| a == b && *a != b'*').count();
    let [b'*', tail @ ..] = &word[same..] else { return same == word.len() && same == text.len() };
    let mut parts = tail.split(|&it| it == b'*');
    let Some(rest) = text[same..].strip_suffix(parts.next_back().unwrap_or_default()) else { return false };
    parts.try_fold(rest, after).is_some()
}

/// What follows the first `part`, which is not empty.
fn after<'a>(text: &'a [u8], part: &[u8]) -> Option<&'a [u8]> {
    memchr::memchr_iter(part[0], text).find_map(|at| text[at..].strip_prefix(part))
}

pub fn is_listed(words: &str, text: &str) -> bool {
    words.as_bytes().split(|&it| it == b' ').any(|word| fits(word, text.as_bytes()))
}

/// Where each segment of a path starts.
pub fn segment_starts(path: &str) -> Vec<usize> {
    [0].into_iter().chain(memchr::memchr2_iter(b'/', b'\\', path.as_bytes()).map(|at| at + 1)).collect()
}

/// The last whole segments of a path that fit one of the words, as their start and end, and whether that word has a `*`. A word that
/// starts with `/` or `./` fits only at the start of an absolute or a relative path.
pub fn under(words: &str, path: &str, starts: &[usize]) -> Option<(usize, usize, bool)> {
    let path = path.as_bytes();
    let segment = |index: usize| {
        Some(&path[*starts.get(index)?..starts.get(index + 1).map_or(path.len(), |it| it - 1)])
    };
    let found = words.as_bytes().split(|&it| it == b' ').filter_map(|word| {
        let (pattern, firsts) = match word {
            [b'.', b'/', pattern @ ..] => (pattern, 1),
            [b'/', ..] => (word, 1),
            _ => (word, starts.len() - 1),
        };
        let parts = || pattern.split(|&it| it == b'/');
        let fits_at =
            |first| parts().zip(first..).all(|(part, at)| segment(at).is_some_and(|it| fits(part, it)));
        let may_start =
            |first: &usize| pattern.starts_with(b"*") || path.get(starts[*first]) == pattern.first();
        let first = (0..firsts).filter(may_start).rfind(|&first| fits_at(first))?;
        let end = starts.get(first + parts().count()).copied().unwrap_or(path.len());
        Some((starts[first], end, word.contains(&b'*')))
    });
    found.max_by_key(|&(_, end, _)| end)
}
