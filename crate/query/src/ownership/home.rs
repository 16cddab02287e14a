//! The file that a function is written in.

use model::{FunctionId, StringId, Symbols};

use super::folders::{Folder, is_library_file};
use super::namespaces::{crates, is_standard_name};
use super::role::Owner;
use crate::{Name, demangled};

/// Callgrind files a function under its first instruction, which may be inlined from a library.
pub fn home_file(function: FunctionId, symbols: &Symbols) -> StringId {
    let (filed, others) = (symbols.function(function).file, symbols.inlined_files(function));
    if others.is_empty() || filed != StringId::EMPTY && !is_library_file(symbols.text(filed)) {
        return filed;
    }
    let shown = demangled(symbols.name(function));
    let name = Name::new(&shown);
    let is_standard = is_standard_name(&name);
    let rank = |&file: &StringId| {
        let Folder { owner, package, .. } = Folder::of(symbols.text(file), "");
        let is_namesake = || crates(&name).any(|it| package.replace('-', "_").contains(it));
        match owner {
            Some(Owner::Standard) if is_standard => 0,
            Some(Owner::Dependency) if is_namesake() => 1,
            None | Some(Owner::Own) => 2,
            Some(Owner::Dependency) => 3,
            Some(_) => 4,
        }
    };
    let files = [filed].into_iter().filter(|&file| file != StringId::EMPTY).chain(others.iter().copied());
    files.min_by_key(rank).unwrap_or(filed)
}
