//! What the path of a source file says.

use super::lists::any_of;
use super::python;
use super::role::Owner;
use crate::base_name;

/// Each package has a folder in one of these.
const DEPENDENCIES: &str = "/site-packages/ /dist-packages/ /vendor/ /node_modules/ /third_party/ /third-party/ \
    /thirdparty/ /3rdparty/ /_deps/ /usr/share/php/ /.cargo/git/checkouts/ /.conan2/ /.conan/ /vcpkg_installed/";
const STANDARD: &str = "/include/c++/ /libstdc++-v3/ /libgcc/ /lib/gcc/ /lib/clang/ /sysdeps/ /glibc- /rustc/ \
    /rust/deps/ /rustlib/src/ /library/core/ /library/alloc/ /library/std/ /usr/lib/go /usr/local/go/src/ \
    /libexec/src/ /usr/share/go- -linux-gnu/bits/ -linux-gnu/sys/ /usr/include/bits/ /usr/include/sys/";
const SYSTEM_HEADERS: &str = "/usr/include/ /usr/local/include/ /opt/homebrew/";

#[derive(Clone, Copy, Default)]
pub struct Folder<'a> {
    /// `None` where the path is too short to tell.
    pub owner: Option<Owner>,
    /// A library's top folder, or else the file's own. It ends with a separator.
    pub package: &'a str,
}

impl<'a> Folder<'a> {
    pub fn of(path: &'a str) -> Self {
        let folder = &path[..path.len().saturating_sub(base_name(path).len())];
        // With a slash in front, a relative path matches too.
        let plain = format!("/{}", folder.replace('\\', "/"));
        let end_of =
            |list: &str| list.split(' ').filter_map(|part| Some(plain.rfind(part)? + part.len())).max();
        let up_to = |end: usize, depth: usize| {
            let slashes = plain[end - 1..].match_indices('/').take(depth + 1);
            &folder[..slashes.last().map_or(folder.len(), |(at, _)| end - 1 + at)]
        };
        let (owner, package) = if let Some(end) = end_of("/registry/src/") {
            (Owner::Dependency, up_to(end, 2))
        } else if let Some(end) = end_of("/pkg/mod/") {
            (Owner::Dependency, up_to(plain[end..].find('@').map_or(end, |at| end + at + 1), 0))
        } else if let Some(end) = end_of(DEPENDENCIES) {
            (Owner::Dependency, up_to(end, 1))
        } else if let Some(end) = end_of(STANDARD) {
            (Owner::Standard, up_to(end, 0))
        } else if python::is_standard(path) || matches!(path, "~" | "php:internal") {
            (Owner::Standard, end_of("/lib/python /lib64/python /Lib/").map_or("", |end| up_to(end, 0)))
        } else if let Some(end) = end_of(SYSTEM_HEADERS) {
            (if end == plain.len() { Owner::Standard } else { Owner::Dependency }, up_to(end, 1))
        } else if path.ends_with(".rs") && !is_absolute(path) {
            // The dhat crate keeps the last three parts of a path, which may be `serde-1.0.9/src/de.rs`.
            let is_released = any_of("-0. -1. -2. -3. -4. -5. -6. -7. -8. -9.", |it| folder.contains(it));
            return Self { owner: is_released.then_some(Owner::Dependency), package: folder };
        } else {
            return Self { owner: (!folder.is_empty()).then_some(Owner::Own), package: folder };
        };
        Self { owner: Some(owner), package }
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..2) == Some(":")
}

/// Whether a path lies in the folder of the standard library or of a dependency.
pub fn is_library_file(path: &str) -> bool {
    Folder::of(path).owner.is_some_and(|owner| owner != Owner::Own)
}
