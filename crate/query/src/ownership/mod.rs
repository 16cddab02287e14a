//! Says whose each function is. `docs/own-code.md` states the rules.
//!
//! Folding a function of the user's hides the answer, while a frame left unfolded only costs a click. So
//! code is the user's unless something says otherwise, and a name that a program could well have itself
//! needs a second sign.

mod addresses;
mod c;
mod cpp;
mod evidence;
mod folders;
mod gather;
mod go;
mod home;
mod lists;
mod modules;
mod name;
mod program;
mod python;
mod role;
mod rust;
mod wrappers;

use std::rc::Rc;

use model::{Document, FrameId, FunctionId, Section, Shape, order};

use self::evidence::Evidence;
pub use self::folders::is_library_file;
pub use self::home::home_file;
pub(crate) use self::lists::is_listed;
pub use self::name::{Name, is_entry_point, is_nameless, is_placed_address};
use self::program::Program;
pub use self::role::{Chores, Owner, Role};
use crate::{Filter, demangled, has_calls};

pub struct Owners {
    of_function: Vec<Role>,
    /// Frames of one function can differ: both a program and its library may inline a `push`.
    of_frame: Vec<Role>,
    /// Some code is the user's, and some is not.
    pub is_mixed: bool,
    /// Some library's frame would still be a site if only allocators were folded.
    has_libraries: bool,
}

/// A module, folder or crate that the user can mark.
#[derive(Debug, PartialEq)]
pub struct Package {
    pub name: String,
    /// Whether it is the user's when the user has marked nothing.
    pub is_own: bool,
}

impl Owners {
    /// The filter gives the user's marks and wrappers.
    pub fn new(document: &Document, filter: &Filter) -> Rc<Self> {
        let marks = [&filter.mine, &filter.not_mine, &filter.wrappers];
        document.cache.value("owners", &marks, || Self::decide(document, filter))
    }

    fn decide(document: &Document, filter: &Filter) -> Self {
        let symbols = &document.symbols;
        let mut of_function: Vec<Option<Role>> = vec![None; symbols.functions().len()];
        let mut of_frame = vec![Role::default(); symbols.frames().len()];
        let (mut has_own, mut has_other) = (false, false);
        visit_evidence(document, &mut |program, place| {
            let role = program.role(place, filter);
            *(if role.is_own() { &mut has_own } else { &mut has_other }) = true;
            place.frame.into_iter().for_each(|frame| of_frame[frame.index()] = role);
            let known = &mut of_function[place.function.index()];
            *known = known.filter(|known| known.is_own()).or(Some(role));
        });
        let of_function = of_function.into_iter().map(Option::unwrap_or_default).collect();
        let has_libraries = of_frame.iter().any(|role| !role.is_own() && !role.is_plumbing());
        Self { of_function, of_frame, is_mixed: has_own && has_other, has_libraries }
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
}

/// By name, without the many folders and crates of a standard library.
pub fn packages(document: &Document) -> Vec<Package> {
    let mut found = crate::numbers::Keyed::new();
    visit_evidence(document, &mut |program, place| {
        let (name, owner) = (program.package(place), program.role(place, &Filter::default()).owner);
        if !name.is_empty()
            && (matches!(owner, Owner::Own | Owner::Dependency) || modules::is_shared_library(name))
        {
            let package = || Package { name: name.to_owned(), is_own: false };
            found.entry(name.to_owned(), package).is_own |= owner == Owner::Own;
        }
    });
    order::sort_by(&mut found.values, |a, b| a.name.cmp(&b.name));
    found.values
}

/// Whether a mark of the user's applies to any function.
pub fn is_known_mark(document: &Document, mark: &str) -> bool {
    let mut is_known = false;
    visit_evidence(document, &mut |program, place| is_known |= program.is_in(place, mark));
    is_known
}

/// Each frame, and each function of a call graph.
fn visit_evidence(document: &Document, visit: &mut dyn FnMut(&Program, &Evidence)) {
    let symbols = &document.symbols;
    let shown: Vec<_> = symbols.functions().iter().map(|it| demangled(symbols.text(it.name))).collect();
    let names: Vec<_> = shown.iter().map(|name| Name::new(name)).collect();
    let places = gather::gather(document, &names);
    let program = Program::new(document, &places);
    places.iter().for_each(|place| visit(&program, place));
}
