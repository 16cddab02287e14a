//! Weighs the evidence on one frame against what the whole profile says of the program.

use model::{Document, StringId, Symbols};
use rustc_hash::FxHashMap;

use super::addresses::{Addresses, Region};
use super::evidence::Evidence;
use super::lists::is_listed;
use super::name::is_nameless;
use super::role::{Chores, Owner, Role};
use super::{c, cpp, go, modules, rust, wrappers};
use crate::{Filter, base_name};

pub struct Program<'a> {
    symbols: &'a Symbols,
    places: &'a [Evidence<'a>],
    modules: FxHashMap<StringId, Option<Owner>>,
    addresses: Addresses,
    /// For each namespace or crate, how many more of its functions lie in own folders than in dependencies.
    votes: FxHashMap<&'a str, i32>,
    /// The owner of each file, judged by its functions that were not inlined. One function of the user's decides.
    files: FxHashMap<&'a str, Owner>,
    /// The folder of `main`, or its package if the program was built from a registry.
    main_folder: &'a str,
    main_file: &'a str,
    /// Only in Rust.
    main_crate: Option<&'a str>,
    /// The executable that holds Go's runtime, and the program's Go module if that is known.
    go: Option<(&'a str, Option<&'a str>)>,
}

impl<'a> Program<'a> {
    pub fn new(document: &'a Document, places: &'a [Evidence<'a>]) -> Self {
        let symbols = &document.symbols;
        let mut modules: FxHashMap<_, _> = places.iter().map(|place| (place.module_id, None)).collect();
        let command = document.command.as_deref().and_then(|command| command.split_whitespace().next());
        let paths = modules.keys().map(|&module| symbols.text(module)).chain(command);
        let executables: Vec<_> = paths.map(base_name).filter(|it| !modules::is_shared_library(it)).collect();
        let is_main = |place: &&Evidence| place.name.path == "main" || place.name.whole == "main.main";
        // A C++ class may have a `main` too.
        let is_rust = || places.iter().any(rust::is_sign);
        let rust_main = places.iter().find(|place| rust::is_main(place.name)).filter(|_| is_rust());
        let main = rust_main.or(places.iter().find(is_main));
        let has_user_code = main.is_some() || places.iter().any(|place| place.module.starts_with("libc."));
        for (&module, owner) in &mut modules {
            *owner = modules::owner(symbols.text(module), &executables, has_user_code);
        }
        let mut program = Self {
            symbols,
            places,
            modules,
            addresses: Addresses::new(symbols, places),
            votes: FxHashMap::default(),
            files: FxHashMap::default(),
            main_folder: main.map_or("", |main| main.folder.package),
            main_file: main.map_or("", |main| main.path),
            main_crate: rust_main.map(|main| main.name.root()),
            go: places
                .iter()
                .find(|it| matches!(it.name.whole, "main.main" | "runtime.goexit" | "runtime.mallocgc"))
                .map(|it| {
                    let packages = places.iter().map(|place| go::package(place.name.whole));
                    (it.module, packages.filter_map(|package| go::module_named(package, &executables)).next())
                }),
        };
        for place in places {
            let vote = match program.folder_owner(place) {
                Some(Owner::Own) => 1,
                Some(Owner::Dependency) => -1,
                _ => continue,
            };
            rust::crates(place.name).take(1).for_each(|root| *program.votes.entry(root).or_default() += vote);
        }
        for place in places
            .iter()
            .filter(|place| place.frame.is_some() && !place.path.is_empty() && !place.name.is_short())
        {
            let owner = program.by_name(place).unwrap_or(Owner::Own);
            let known = program.files.entry(place.path).or_insert(owner);
            *known = if owner == Owner::Own { owner } else { *known };
        }
        program
    }

    pub fn role(&self, place: &Evidence, filter: &Filter) -> Role {
        let Evidence { name, function, .. } = place;
        let is_named = |wrapper: &String| wrapper == self.symbols.name(*function) || name.answers_to(wrapper);
        let is_wrapper = name.path != "main"
            && (filter.wrappers.iter().any(is_named) || wrappers::is_common(name) || is_container(place));
        let found = self.owner(place);
        let longest =
            |marks: &[String]| marks.iter().filter(|it| self.is_in(place, it)).map(String::len).max();
        let owner = match (longest(&filter.mine), longest(&filter.not_mine)) {
            (mine @ Some(_), not_mine) if mine >= not_mine => Owner::Own,
            (_, Some(_)) if found == Owner::Own => Owner::Dependency,
            _ => found,
        };
        let is_starter = owner != Owner::Own
            && (c::is_starter(place)
                || rust::is_starter(name)
                || name.whole == "main"
                || is_listed(go::STARTERS, name.whole));
        let chores = match owner {
            Owner::Own => Chores::default(),
            _ => Chores {
                is_dependency: owner == Owner::Dependency && !place.module.is_empty(),
                ..c::chores(place)
            },
        };
        Role { owner, is_wrapper, is_nameless: is_nameless(name.whole), is_starter, chores }
    }

    fn owner(&self, place: &Evidence) -> Owner {
        let name = place.name;
        if name.path == "main" {
            // Rust's `main` is called by a C function of the same name.
            return if self.main_crate.is_some() && place.path.is_empty() {
                Owner::Runtime
            } else {
                Owner::Own
            };
        }
        if c::is_allocator(place) || name.last() == "operator new" || rust::is_allocator(name) {
            return Owner::Allocator;
        }
        let region = self.addresses.region(place);
        if c::is_reserved(place) || c::is_inlined(place) || name.whole.starts_with("php::") {
            return Owner::Standard;
        }
        if cpp::is_standard(place, self.symbols) || rust::is_standard(place, self.symbols) {
            return Owner::Standard;
        }
        if let Some(&Some(owner)) = self.modules.get(&place.module_id) {
            return owner;
        }
        if let Some(owner) = self.by_namespace(place).or_else(|| self.by_folder(place)) {
            return owner;
        }
        let has_own_sign = region == Region::Program || self.folder_owner(place) == Some(Owner::Own);
        if name.whole == "(below main)" || c::is_starter(place) && (!has_own_sign || name.path == "_start") {
            Owner::Runtime
        } else if region == Region::CLibrary || !has_own_sign && c::is_common(place) {
            Owner::Standard
        } else if is_nameless(name.whole) && place.module.is_empty() && place.path.is_empty() {
            Owner::Dependency
        } else {
            self.by_neighbours(place).unwrap_or(Owner::Own)
        }
    }

    fn folder_owner(&self, place: &Evidence) -> Option<Owner> {
        let is_beside_main = !self.main_folder.is_empty() && place.folder.package == self.main_folder;
        place
            .folder
            .owner
            .map(|owner| if is_beside_main && owner == Owner::Dependency { Owner::Own } else { owner })
    }

    /// Without inline information, a compiled function has the header of whatever was inlined into it.
    fn by_folder(&self, place: &Evidence) -> Option<Owner> {
        let is_script = [".py", ".php", ".go", ">", "~"].iter().any(|end| place.path.ends_with(end));
        let is_sure = |owner| owner == Owner::Dependency || place.name.is_short() || is_script;
        self.folder_owner(place).filter(|&owner| owner != Owner::Own && is_sure(owner))
    }

    fn by_namespace(&self, place: &Evidence) -> Option<Owner> {
        if let Some((_, own_module)) = self.go.filter(|go| go.0 == place.module) {
            return self.folder_owner(place).or_else(|| go::owner(place.name.whole, own_module));
        }
        let is_own = |root: &str| match (self.votes.get(root), self.main_crate) {
            (_, Some(main)) if rust::are_related(main, root) => Some(true),
            (Some(&votes), _) => Some(votes >= 0),
            (None, Some(_)) if !place.name.has_parameters => Some(false),
            _ => is_container(place).then_some(false),
        };
        // An implementation is the program's if either the type or the trait is.
        let is_own = rust::crates(place.name).filter_map(is_own).reduce(|a, b| a || b)?;
        Some(if is_own { Owner::Own } else { Owner::Dependency })
    }

    /// An inlined frame has a bare name, and often a bare file name. It belongs with the whole functions of
    /// that file, and in Rust else with the function that it was inlined into.
    fn by_neighbours(&self, place: &Evidence) -> Option<Owner> {
        if !place.name.is_short() || place.folder.owner.is_some() || place.path == self.main_file {
            return None;
        }
        let host = self.addresses.host(place).map(|host| &self.places[host]);
        let by_host = || self.by_name(host.filter(|_| place.file.ends_with(".rs"))?);
        host.and(self.files.get(place.path).copied()).or_else(by_host)
    }

    /// The owner of a function whose name includes its namespace.
    fn by_name(&self, place: &Evidence) -> Option<Owner> {
        let is_standard = cpp::is_standard_name(place.name)
            || rust::is_standard_name(place.name, self.main_crate.is_some());
        if is_standard { Some(Owner::Standard) } else { self.by_namespace(place) }
    }

    /// The module, crate or folder that the user can mark it by.
    pub fn package<'b>(&self, place: &Evidence<'b>) -> &'b str {
        let name = place.name;
        let root = || rust::crates(name).next().unwrap_or(name.root());
        match self.go {
            _ if modules::is_shared_library(place.module) && self.modules[&place.module_id].is_some() => {
                place.module
            }
            Some((executable, _)) if executable == place.module => go::package(place.name.whole),
            _ if self.main_crate.is_some() && !root().is_empty() => root(),
            _ if cpp::is_standard_name(place.name) => "std",
            _ if !place.folder.package.is_empty() => place.folder.package,
            _ if !place.module.is_empty() => place.module,
            _ => place.file,
        }
    }

    pub fn is_in(&self, place: &Evidence, mark: &str) -> bool {
        let package = self.package(place);
        let is_standard = || cpp::is_standard_name(place.name) || rust::is_standard_name(place.name, true);
        package == mark
            || place.name.root() == mark
            || modules::is_shared_library(mark) && place.module == mark
            || mark.contains('/')
                && (package.starts_with(mark) || place.path.contains(mark) && !is_standard())
    }
}

fn is_container(place: &Evidence) -> bool {
    cpp::is_container(place.name) || rust::is_container(place.name)
}
