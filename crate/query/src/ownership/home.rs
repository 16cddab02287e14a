//! The file that a function is written in.

use model::{FunctionId, StringId, Symbols};
use rustc_hash::FxHashMap;

use super::folders::Folder;
use super::namespaces::{crates, is_standard_name};
use super::role::Owner;
use crate::{Name, demangled};

/// Callgrind files a function under its first instruction, which may be inlined from a library.
pub fn home_file(function: FunctionId, symbols: &Symbols) -> StringId {
    if symbols.inlined_files(function).is_empty() {
        return symbols.function(function).file;
    }
    let homes = symbols.homes.get_or_init(|| {
        let mut folders = FxHashMap::default();
        let mut folder = |file| *folders.entry(file).or_insert_with(|| Folder::of(symbols.text(file), ""));
        (0..symbols.functions().len() as u32).map(|it| find(FunctionId(it), symbols, &mut folder)).collect()
    });
    homes[function.index()]
}

fn find<'a>(
    function: FunctionId,
    symbols: &Symbols,
    folder: &mut dyn FnMut(StringId) -> Folder<'a>,
) -> StringId {
    let (filed, others) = (symbols.function(function).file, symbols.inlined_files(function));
    if others.is_empty() || filed != StringId::EMPTY && folder(filed).rule.is_none() {
        return filed;
    }
    let shown = demangled(symbols.name(function));
    let name = Name::new(&shown);
    let is_standard = is_standard_name(&name);
    let rank = |&file: &StringId| {
        let Folder { owner, package, .. } = folder(file);
        let is_namesake = || crates(&name).any(|it| package.replace('-', "_").contains(it));
        match owner {
            Some(Owner::Standard) if is_standard => 0,
            Some(Owner::Dependency) if is_namesake() => 1,
            None | Some(Owner::Own) => 2,
            Some(Owner::Dependency) => 3,
            Some(_) => 4,
        }
    };
    symbols.files(function).filter(|&file| file != StringId::EMPTY).min_by_key(rank).unwrap_or(filed)
}
