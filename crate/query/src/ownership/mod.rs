//! Says whose each function and each source file is, by the table in `rules.rs`.
//!
//! Folding a function of the user's hides the answer, while a frame left unfolded only costs a click. So
//! code is the user's unless something says otherwise, and a name that a program could well have itself
//! needs a second sign.
//!
//! The steps are not inlined. A browser would optimize the one huge function too late to use it.

mod addresses;
mod evidence;
mod folders;
mod home;
mod index;
mod namespaces;
mod program;
mod reason;
mod role;
mod rules;
mod signs;
mod wrappers;

use std::rc::Rc;

use model::{Document, FrameId, FunctionId, Section, Shape, StringId, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use self::evidence::Evidence;
use self::folders::Folder;
pub use self::folders::is_library_file;
pub use self::home::home_file;
pub(crate) use self::namespaces::is_standard_name;
use self::program::Program;
pub use self::program::is_shared_library;
pub use self::reason::Reason;
pub use self::role::{Chores, Owner, Role};
use self::rules::OWNERS;
use self::signs::Kind;
pub use self::signs::is_listed;
use crate::names::folder_of;
use crate::numbers::Keyed;
use crate::{Filter, Name, demangled, has_calls, is_nameless};

#[derive(Default)]
pub struct Owners {
    of_function: Vec<Role>,
    /// Frames of one function can differ: both a program and its library may inline a `push`.
    of_frame: Vec<Role>,
    /// For the files of a call graph, where that is known: whether each is the user's.
    of_file: FxHashMap<StringId, bool>,
    pub reasons: Vec<Reason>,
    /// A mark of the user's applies to some function.
    pub has_marks: bool,
    /// Some code is the user's, and some is not.
    pub is_mixed: bool,
    /// Some library's frame would still be a site if only allocators were folded.
    has_libraries: bool,
}

impl Owners {
    /// The filter gives the user's marks and wrappers.
    pub fn new(document: &Document, filter: &Filter) -> Rc<Self> {
        let marks = [&filter.mine, &filter.not_mine, &filter.wrappers];
        document.cache.value("owners", &marks, || Self::decide(document, filter))
    }

    fn decide(document: &Document, filter: &Filter) -> Self {
        let symbols = &document.symbols;
        let shown: Vec<_> = symbols.functions().iter().map(|it| demangled(symbols.text(it.name))).collect();
        let names: Vec<_> = shown.iter().map(|name| Name::new(name)).collect();
        let program = Program::new(document, evidence::gather(document, &names));

        let mut owners = Self::default();
        owners.of_function.resize(names.len(), Role::default());
        owners.of_frame.resize(symbols.frames().len(), Role::default());
        let mut reasons = Keyed::new();
        let mut explain = |owner, cause, package| {
            1 + reasons.index((owner, cause, package), || Reason::new(owner, cause, package)) as u32
        };
        let mut hosts = Vec::new();
        for place in &program.places {
            let rule = program.rule(place).map(|rule| OWNERS[rule]);
            let found = rule.map_or(Owner::Own, |rule| rule.0);
            let package = program.package(place, found);
            let mark = longest_mark(filter, &|mark| is_in(place, package, mark));
            let (owner, cause) = match mark {
                Some((mark, true)) => (Owner::Own, ("you marked ", mark)),
                Some((mark, false)) if found == Owner::Own => (Owner::Dependency, ("you marked ", mark)),
                _ => (found, rule.map_or(("nothing says otherwise", ""), |it| reason::cause(it.1[0], place))),
            };
            owners.has_marks |= mark.is_some();
            let is_named = |it: &String| it == symbols.name(place.function) || place.name.answers_to(it);
            let is_wrapper = filter.wrappers.iter().any(is_named)
                || [Kind::Wrapper, Kind::Container].iter().any(|&kind| place.matches.is(kind))
                || wrappers::is_named_after_allocator(place.name.last(), &names);
            let role = Role { reason: explain(owner, cause, package), ..role(place, owner, is_wrapper) };
            place.frame.into_iter().for_each(|frame| owners.of_frame[frame.index()] = role);
            let known = &mut owners.of_function[place.function.index()];
            if known.reason == 0 || !known.is_own() {
                *known = role;
            }
            // Only templates and generics take their callers' code in. Xdebug files PHP's functions under the caller's line.
            let may_host = place.name.is_qualified() && place.name.root() != "php" && mark.is_none();
            hosts.extend((may_host && place.frame.is_none() && !role.is_own()).then_some(place));
        }

        owners.of_file = file_owners(&program, &owners.of_function, filter, symbols);
        let is_own = |place: &&Evidence| place.frame.is_none() && owners.of(place.function).is_own();
        let own_modules: FxHashSet<_> =
            program.places.iter().filter(is_own).map(|it| it.module_path).collect();
        for place in hosts.into_iter().filter(|place| own_modules.contains(place.module_path)) {
            let own_file = symbols.files(place.function).find(|&it| owners.owns_file(it) == Some(true));
            let Some(path) = own_file.map(|file| symbols.text(file)) else { continue };
            let reason = explain(Owner::Own, ("it was inlined from ", path), folder_of(path));
            let role = &mut owners.of_function[place.function.index()];
            if place.matches.is(Kind::Adapter) {
                *role = Role { reason, ..Role::default() };
            }
            role.inlined_reason = reason;
        }
        owners.reasons = reasons.values;
        let has = |is_own| owners.reasons.iter().any(|it| (it.owner == Owner::Own) == is_own);
        owners.is_mixed = has(true) && has(false);
        owners.has_libraries = owners.of_frame.iter().any(|role| !role.is_own() && !role.is_plumbing());
        owners
    }

    /// The filter with all cost given to the user's code. Libraries are folded only where that moves cost.
    pub fn folding(&self, section: &Section, filter: &Filter) -> Filter {
        let moves_cost = match &section.shape {
            // An access to memory belongs to the code that made it.
            _ if section.contention.is_some() => false,
            _ if section.is_allocation && !matches!(section.shape, Shape::CallGraph(_)) => self.has_libraries,
            _ => has_calls(section),
        };
        let fold_libraries = self.is_mixed && moves_cost;
        Filter { fold_allocators: true, fold_libraries, separates_buffers: true, ..filter.clone() }
    }

    pub fn of(&self, function: FunctionId) -> Role {
        self.of_function[function.index()]
    }

    pub fn of_frame(&self, frame: FrameId) -> Role {
        self.of_frame[frame.index()]
    }

    /// `None` for what is no code. With libraries folded, a function with own lines stands for those.
    pub fn reason(&self, function: FunctionId, is_folded: bool) -> Option<&Reason> {
        let role = self.of(function);
        let reason = if is_folded && role.has_own_lines() { role.inlined_reason } else { role.reason };
        self.reasons.get((reason as usize).checked_sub(1)?)
    }

    pub fn owns_file(&self, file: StringId) -> Option<bool> {
        self.of_file.get(&file).copied()
    }
}

#[inline(never)]
fn role(place: &Evidence, owner: Owner, is_wrapper: bool) -> Role {
    let is = |kind| owner != Owner::Own && place.matches.is(kind);
    let chores = Chores {
        is_loader: is(Kind::Loader),
        is_libstdcxx: is(Kind::EmergencyPool),
        is_stdio: is(Kind::Stdio),
        is_profiler: is(Kind::Profiler),
        is_dependency: owner == Owner::Dependency && !place.module.is_empty(),
    };
    let (is_wrapper, is_nameless) = (is_wrapper && place.name.path != "main", is_nameless(place.name.whole));
    Role { owner, is_wrapper, is_nameless, is_starter: is(Kind::Starter), chores, ..Role::default() }
}

/// The longest of the user's marks that applies, and whether it says "mine".
fn longest_mark<'f>(filter: &'f Filter, applies: &dyn Fn(&str) -> bool) -> Option<(&'f str, bool)> {
    let [mine, not_mine] = [(&filter.mine, true), (&filter.not_mine, false)]
        .map(|(marks, is_mine)| marks.iter().map(move |mark| (mark.as_str(), is_mine)));
    not_mine.chain(mine).filter(|(mark, _)| applies(mark)).max_by_key(|(mark, _)| mark.len())
}

fn is_in(place: &Evidence, package: &str, mark: &str) -> bool {
    let is_in_folder = || place.path.contains(mark) && !is_standard_name(place.name);
    !mark.is_empty()
        && (package == mark
            || place.name.root() == mark
            || place.module == mark && (is_shared_library(mark) || !is_standard_name(place.name))
            || mark.contains('/') && (package.starts_with(mark) || is_in_folder()))
}

/// A file outside the libraries' folders is the user's if a function of theirs is written in it, or if it lies in
/// the project. That is taken to be the folder above that of `main`, as with `src` and `include`.
#[inline(never)]
fn file_owners(
    program: &Program,
    roles: &[Role],
    filter: &Filter,
    symbols: &Symbols,
) -> FxHashMap<StringId, bool> {
    let functions = || program.places.iter().filter(|place| place.frame.is_none());
    let homes: FxHashSet<_> =
        functions().filter(|it| roles[it.function.index()].is_own()).map(|it| it.path).collect();
    let above = folder_of(program.main_folder.trim_end_matches(['/', '\\']));
    let project = if above.len() > 1 { above } else { program.main_folder };
    let files: FxHashSet<_> = functions().flat_map(|place| symbols.files(place.function)).collect();
    let decide = |file| {
        let path = Some(symbols.text(file)).filter(|path| !path.is_empty())?;
        let marked = longest_mark(filter, &|mark| mark.contains('/') && path.contains(mark)).map(|it| it.1);
        let is_own = homes.contains(path) || !project.is_empty() && path.starts_with(project);
        let in_library = Folder::of(path, program.main_folder).rule.map(|_| false);
        Some((file, marked.or(in_library).or(is_own.then_some(true))?))
    };
    files.into_iter().filter_map(decide).collect()
}
