//! Learns from the whole profile what the program is, and weighs the evidence on one frame against that.

use model::{Document, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::{Addresses, Region};
use super::evidence::Evidence;
use super::folders::Folder;
use super::index::Matches;
use super::namespaces::{crates, go_package, is_rust_library, is_standard_name, takes_global_allocator};
use super::role::Owner;
use super::rules::{GO_LIBRARY, LIBRARY_FOLDERS, OWNERS};
use super::signs::{Fact, Field, Sign, is_listed, segment_starts, under};
use crate::names::{base_name, folder_of, is_absolute, is_nameless};

pub struct Program<'a> {
    symbols: &'a Symbols,
    pub places: Vec<Evidence<'a>>,
    addresses: Addresses,
    main_file: &'a str,
    pub main_folder: &'a str,
    /// Only in Rust.
    main_crate: Option<&'a str>,
    go_module: Option<&'a str>,
    /// The folder of Go's or the C library's sources.
    library_root: Option<&'a str>,
    /// The modules that lie where libraries are installed.
    installed: FxHashSet<&'a str>,
    has_user_code: bool,
    has_python_folder: bool,
    /// For each namespace or crate, how many more of its functions lie in own folders than in dependencies.
    votes: FxHashMap<&'a str, i32>,
    /// The owner of each file, judged by its functions that were not inlined. One function of the user's decides.
    files: FxHashMap<&'a str, Owner>,
}

impl<'a> Program<'a> {
    #[inline(never)]
    pub fn new(document: &'a Document, mut places: Vec<Evidence<'a>>) -> Self {
        let main = find_main(&places);
        let main_module = main.map(|main| main.module_path).filter(|it| !is_shared_library(it));
        let main_crate = main.map(|main| main.name.root()).filter(|root| !root.is_empty());
        let main_file = main.map(|main| main.path).filter(|path| may_hold_main(path)).unwrap_or_default();
        let is_go_sign =
            |it: &&Evidence| it.name.whole == "main.main" || it.name.whole.starts_with("runtime.");
        let go_executable = places.iter().find(is_go_sign).map(|it| it.module_path);

        let (main_folder, mut folders, mut votes) =
            (folder_of(main_file), FxHashMap::default(), FxHashMap::default());
        for place in &mut places {
            let has_other_source = !place.path.is_empty() && !place.path.ends_with(".s");
            place.is_go =
                place.path.ends_with(".go") || Some(place.module_path) == go_executable && !has_other_source;
            place.folder = *folders.entry(place.path).or_insert_with(|| Folder::of(place.path, main_folder));
            let mut fields = place.fields();
            if Some(place.module_path) == main_module {
                fields[Field::Module as usize] = "";
            }
            place.matches = Matches::of(fields);
            if let (Some(root), Some(owner @ (Owner::Own | Owner::Dependency))) =
                (crates(place.name).next(), place.folder.owner)
            {
                *votes.entry(root).or_default() += if owner == Owner::Own { 1 } else { -1 };
            }
        }

        let modules: FxHashSet<_> = places.iter().map(|place| place.module_path).collect();
        let command = document.command.as_deref().and_then(|command| command.split_whitespace().next());
        let executables: Vec<_> =
            modules.iter().copied().chain(command).filter(|it| !is_shared_library(it)).collect();
        // `github.com/team/shop` of `github.com/team/shop/cart`, if the program is `shop`.
        let go_module = places.iter().filter(|place| place.is_go).find_map(|place| {
            let package = go_package(place.name.whole);
            let ends = package.match_indices('/').map(|(at, _)| at).chain([package.len()]);
            ends.map(|end| &package[..end]).find(|module| {
                !module.is_empty() && executables.iter().any(|it| base_name(it) == base_name(module))
            })
        });
        let mut program = Self {
            symbols: &document.symbols,
            addresses: Addresses::new(&document.symbols, &places),
            library_root: places.iter().find_map(library_root),
            has_user_code: main_module.is_some()
                || modules.iter().any(|it| base_name(it).starts_with("libc.")),
            has_python_folder: folders
                .iter()
                .any(|(path, it)| path.ends_with(".py") && it.owner == Some(Owner::Standard)),
            installed: modules.into_iter().filter(|it| is_installed(it, main_module, &executables)).collect(),
            files: FxHashMap::default(),
            places,
            main_file,
            main_folder,
            main_crate,
            go_module,
            votes,
        };
        let mut files = FxHashMap::default();
        let has_hosts = !program.addresses.hosts.is_empty();
        for place in program.places.iter().filter(|place| has_hosts && !place.name.is_short()) {
            let (owner, known) = (program.owner(place), files.get(place.path).copied());
            files.insert(place.path, known.filter(|_| owner != Owner::Own).unwrap_or(owner));
        }
        files.remove("");
        program.files = files;
        program
    }

    /// The index of the rule that decides.
    #[inline(never)]
    pub fn rule(&self, place: &Evidence) -> Option<usize> {
        place.matches.candidates().find(|&rule| {
            OWNERS[rule].1.iter().all(|&sign| match sign {
                Sign::Has(..) | Sign::Because(_) => true,
                Sign::Under(_) => place.folder.rule.is_some_and(|(named, _)| named == rule),
                Sign::Beside(files) => files.split(' ').any(|file| self.symbols.find_string(file).is_some()),
                Sign::Is(kind) => place.matches.is(kind),
                Sign::Learned(fact) => self.holds(fact, place),
            })
        })
    }

    pub fn owner(&self, place: &Evidence) -> Owner {
        self.rule(place).map_or(Owner::Own, |rule| OWNERS[rule].0)
    }

    fn holds(&self, fact: Fact, place: &Evidence) -> bool {
        let Evidence { name, path, folder, .. } = *place;
        let region = || self.addresses.regions.get(&place.frame?).copied();
        let is_beside_main = || folder.owner == Some(Owner::Own) && folder.package == self.main_folder;
        match fact {
            Fact::RustEntry => self.main_crate.is_some() && path.is_empty(),
            Fact::RustLibrary => is_rust_library(name, path.ends_with(".rs")),
            Fact::TakesGlobalAllocator => takes_global_allocator(name.whole),
            Fact::LateLine => place.line >= 300,
            Fact::NoParameters => !name.has_parameters,
            Fact::NoFile => path.is_empty(),
            Fact::NoPlace => path.is_empty() && place.module.is_empty() && is_nameless(name.whole),
            Fact::NoOwnSign => region() != Some(Region::Program) && folder.owner != Some(Owner::Own),
            Fact::UserCode => self.has_user_code,
            Fact::Installed => self.installed.contains(place.module_path),
            Fact::LibraryRoot => self
                .library_root
                .is_some_and(|root| path.starts_with(root) && !self.main_file.starts_with(root)),
            Fact::OwnFolder => folder.owner == Some(Owner::Own) && is_absolute(path),
            Fact::OwnFrame => place.frame.is_some() && (path == self.main_file || is_beside_main()),
            Fact::MainFolder => !self.main_folder.is_empty() && path.starts_with(self.main_folder),
            Fact::ShortPaths => !self.has_python_folder,
            Fact::OtherGoModule => {
                place.is_go && self.go_module.is_some_and(|own| !name.whole.starts_with(own))
            }
            Fact::OwnNamespace => self.owns_namespace(place) == Some(true),
            Fact::OtherNamespace => self.owns_namespace(place) == Some(false),
            Fact::CLibraryAddress => region() == Some(Region::CLibrary),
            Fact::LibraryAddress => region() == Some(Region::Library),
            Fact::StandardNeighbours => self.by_neighbours(place) == Some(Owner::Standard),
            Fact::DependencyNeighbours => self.by_neighbours(place) == Some(Owner::Dependency),
        }
    }

    fn owns_namespace(&self, place: &Evidence) -> Option<bool> {
        let is_own = |root: &str| match (self.votes.get(root), self.main_crate) {
            // A package often has a library `shop` and a program `shop_cli`.
            (_, Some(main)) if main.split('_').next() == root.split('_').next() => Some(true),
            (Some(&votes), _) => Some(votes >= 0),
            (None, main) => main.filter(|_| !place.name.has_parameters).map(|_| false),
        };
        // An implementation is the program's if either the type or the trait is.
        crates(place.name).filter_map(is_own).reduce(|a, b| a || b)
    }

    /// An inlined frame has a bare name, and often a bare file name. It belongs with the whole functions of
    /// that file, and in Rust else with the function that it was inlined into.
    fn by_neighbours(&self, place: &Evidence) -> Option<Owner> {
        let host = &self.places[*self.addresses.hosts.get(&place.frame?)?];
        let by_host = || place.path.ends_with(".rs").then(|| self.owner(host));
        let is_unplaced = place.folder.owner.is_none() && place.path != self.main_file;
        is_unplaced.then(|| self.files.get(place.path).copied().or_else(by_host))?
    }

    /// The module, crate or folder that the user can mark it by.
    #[inline(never)]
    pub fn package(&self, place: &Evidence<'a>, owner: Owner) -> &'a str {
        let Evidence { name, module, .. } = *place;
        let root = crates(name).next().unwrap_or(name.root());
        let is_rust = self.main_crate.is_some() || place.path.is_empty() && !name.has_parameters;
        match place.folder.package {
            _ if owner != Owner::Own && is_shared_library(module) => module,
            _ if place.is_go => go_package(name.whole),
            _ if is_rust && !root.is_empty() => root,
            _ if is_standard_name(name) => "std",
            "" if module.is_empty() => place.path,
            "" => module,
            folder => folder,
        }
    }
}

#[inline(never)]
fn find_main<'p, 'a>(places: &'p [Evidence<'a>]) -> Option<&'p Evidence<'a>> {
    // A C++ class may have a `main` too.
    let is_rust_sign = |place: &Evidence| {
        place.path.ends_with(".rs")
            || is_listed("std::rt::* core::ops::* core::fmt::* alloc::raw_vec::* __rust*", &place.name.path)
    };
    let is_rust_main =
        |Evidence { name, .. }: &&Evidence| name.whole.strip_prefix(name.root()) == Some("::main");
    let is_main = |Evidence { name, path, .. }: &&Evidence| {
        name.path == "main"
            || matches!(name.whole, "main.main" | "{main}")
            || name.whole.starts_with("<module>") && folder_of(path).is_empty()
    };
    let rust_main = places.iter().find(is_rust_main).filter(|_| places.iter().any(is_rust_sign));
    rust_main.or_else(|| {
        places.iter().filter(is_main).min_by_key(|it| it.path.is_empty() || !may_hold_main(it.path))
    })
}

/// Without inline information, `main` has the file of whatever was inlined into it.
fn may_hold_main(path: &str) -> bool {
    Folder::of(path, "").owner != Some(Owner::Standard) && !path.starts_with("/usr/include/")
        || is_listed("*.c *.cc *.cpp *.cxx *.go", path)
}

/// `C:/Go/src/` of `os.Open` in `C:/Go/src/os/file.go`, and likewise for musl and glibc.
fn library_root<'a>(place: &Evidence<'a>) -> Option<&'a str> {
    let folder = folder_of(place.path).strip_suffix('/').filter(|it| is_absolute(it))?;
    if place.name.whole.starts_with("__libc_start_main") {
        return folder.strip_suffix("env").or(folder.strip_suffix("csu"));
    }
    let package = go_package(place.is_go.then_some(place.name.whole)?);
    let root =
        folder.strip_suffix(package).filter(|root| root.ends_with("/src/") || root.ends_with("/pkg/"))?;
    is_listed(GO_LIBRARY, package.split('/').next()?).then_some(root)
}

pub fn is_shared_library(name: &str) -> bool {
    is_listed("*.so *.so.* *.dylib *.dll *.ko *.ko.*", base_name(name))
}

/// DTrace gives no folders. A library beside the executable is the program's, and so is one named after it:
/// `python3` is a small executable around `libpython3.11.so`.
fn is_installed(path: &str, main_module: Option<&str>, executables: &[&str]) -> bool {
    let (name, folder) = (base_name(path), folder_of(path));
    let stem = |name| str::split(name, |c: char| c == '.' || c.is_ascii_digit()).next().unwrap_or_default();
    // `libz` is not the library of every program called `z`.
    let library = name.strip_prefix("lib").map(stem).filter(|stem| stem.len() > 1);
    let is_programs = executables.iter().any(|it| Some(stem(base_name(it))) == library)
        || !folder.is_empty() && main_module.is_some_and(|main| folder_of(main) == folder);
    let is_library = is_shared_library(name) || folder.contains(".framework/");
    is_library
        && !is_programs
        && (folder.is_empty() || under(LIBRARY_FOLDERS, path, &segment_starts(path)).is_some())
}
