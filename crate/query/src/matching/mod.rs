//! Decides which functions of any number of runs are the same, and gives them one set of symbols.
//!
//! Run 1 has `parse(char*)` and its clone `parse(char*) [clone .cold]` in `old/a.c`. Run 2 has `parse(char*, int)`
//! in `new/a.c`. Within run 1 the clone joins its original. The two files are matched by their endings. No round that
//! goes by the whole name links the functions, but the one without parameters does. The joint function has run 2's name.

mod groups;
mod names;
mod paths;
mod used;

use model::{
    Document, Function, FunctionId, Interner, Result, Shape, StringId, Symbols, TextInterner, order,
};
use rustc_hash::FxHashMap;

use self::groups::Groups;
pub use self::names::{UNRESOLVED, stable_name};
use self::names::{stable_module, without_parameters};
use self::paths::Paths;
pub use self::used::used_symbols;
use crate::numbers::{Few, Keyed};
use crate::{Scope, base_name};

/// Takes runs one at a time, and keeps only their names. The spelling of the last one wins.
#[derive(Default)]
pub struct Matcher {
    /// A function that moved to another module or file counts as two.
    keeps_places: bool,
    names: TextInterner,
    modules: Paths,
    /// For each module, whether it is its run's program.
    is_program: Vec<bool>,
    files: Paths,
    /// Those of all runs, run by run.
    originals: Vec<Original>,
    /// For each run: its functions with their originals, and its files with their places in `files`.
    runs: Vec<(Listed<FunctionId>, Listed<StringId>)>,
}

type Listed<Id> = Vec<(Id, u32)>;

/// A function of one run, together with its clones.
struct Original {
    run: u32,
    identity: Identity,
    /// As the profiler printed it, unless a clone has another name.
    printed: Option<u32>,
    /// A table's key without a module is no function, and is matched as it is.
    is_data: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity {
    /// Without what changes from build to build.
    name: u32,
    module: u32,
    file: u32,
}

/// From one run's symbols to the joint ones.
pub struct Mapping {
    /// In the order of the run's own.
    pub functions: Vec<(FunctionId, FunctionId)>,
    pub files: FxHashMap<StringId, StringId>,
}

impl Mapping {
    /// Placeholders have the same numbers in all symbols.
    pub fn function(&self, own: FunctionId) -> FunctionId {
        self.functions.binary_search_by_key(&own.0, |it| it.0.0).map_or(own, |at| self.functions[at].1)
    }
}

/// What must agree in a round of matching.
struct Round {
    parameters: bool,
    module: bool,
    file: bool,
}

/// From the surest to the least sure.
const ROUNDS: [Round; 6] = [
    Round { parameters: true, module: true, file: true },
    Round { parameters: true, module: true, file: false },
    Round { parameters: true, module: false, file: true },
    Round { parameters: true, module: false, file: false },
    Round { parameters: false, module: true, file: true },
    Round { parameters: false, module: true, file: false },
];

impl Matcher {
    pub fn new(keeps_places: bool) -> Self {
        Self { keeps_places, ..Self::default() }
    }

    pub fn add(&mut self, document: &Document, scope: &Scope) -> Result<()> {
        let (functions, mut files) = used_symbols(document, scope, true)?;
        let (symbols, section, run) = (&document.symbols, scope.section(document)?, self.runs.len() as u32);
        let (first_module, first_file) = (self.modules.len() as u32, self.files.len() as u32);
        let (mut modules, mut listed) = (Interner::default(), Vec::new());
        for &function in &functions {
            let Function { name, module, file } = symbols.function(function);
            let (printed, is_data) =
                (symbols.text(name), matches!(section.shape, Shape::Table(_)) && module == StringId::EMPTY);
            let stable = if is_data { printed.into() } else { stable_name(printed) };
            let (module, file) = (first_module + modules.intern(module), first_file + files.intern(file));
            let identity = Identity { name: self.names.intern(stable.as_bytes()), module, file };
            let is_clone = printed.strip_prefix(&*stable).is_some_and(|rest| rest.starts_with(['.', ' ']));
            let printed =
                if printed == stable { identity.name } else { self.names.intern(printed.as_bytes()) };
            listed.push((Original { run, identity, printed: Some(printed), is_data }, is_clone));
        }
        if !self.keeps_places && listed.iter().any(|it| it.1) {
            move_clones_home(&mut listed);
        }
        let (first, mut identities, mut members) = (self.originals.len(), Interner::default(), Vec::new());
        for (function, (member, _)) in functions.into_iter().zip(listed) {
            let place = first + identities.intern(member.identity) as usize;
            match self.originals.get_mut(place) {
                Some(original) => {
                    original.printed = original.printed.filter(|&it| Some(it) == member.printed)
                }
                None => self.originals.push(member),
            }
            members.push((function, place as u32));
        }
        let command = section.command.as_ref().or(document.command.as_ref());
        let program = command.and_then(|command| command.split_whitespace().next()).map(base_name);
        for &module in modules.rows() {
            self.modules.push(run, symbols.bytes(module));
            self.is_program.push(program == Some(base_name(symbols.text(module))));
        }
        files.rows().iter().for_each(|&file| self.files.push(run, symbols.bytes(file)));
        self.runs.push((members, files.rows().iter().copied().zip(first_file..).collect()));
        Ok(())
    }

    /// The joint symbols, and a mapping for each run.
    pub fn finish(self) -> (Symbols, Vec<Mapping>) {
        let mut joint = Symbols::default();
        let mut joint_paths = |paths: &Paths, groups: Groups| -> Vec<StringId> {
            (0..paths.len())
                .map(|item| joint.add_string(paths.text(groups.leader(item)).as_bytes()))
                .collect()
        };
        let modules = joint_paths(&self.modules, self.module_groups());
        let files = joint_paths(&self.files, self.files.groups(|name| name));
        let groups = self.function_groups(&modules, &files);

        let mut joint_of = vec![FunctionId::default(); self.originals.len()];
        for (item, Original { identity, printed, .. }) in self.originals.iter().enumerate().rev() {
            joint_of[item] = match groups.leader(item) {
                leader if leader != item => joint_of[leader],
                _ => {
                    let mut members = std::iter::successors(Some(item), |&member| groups.earlier(member));
                    let is_agreed =
                        !self.is_unresolved(item) && members.all(|it| self.originals[it].printed == *printed);
                    let name = joint
                        .add_string(self.names.get(printed.filter(|_| is_agreed).unwrap_or(identity.name)));
                    let (module, file) = (modules[identity.module as usize], files[identity.file as usize]);
                    joint.add_function(Function { name, module, file })
                }
            };
        }
        let mapping = |(functions, paths): (Listed<_>, Listed<_>)| Mapping {
            functions: functions.into_iter().map(|(own, item)| (own, joint_of[item as usize])).collect(),
            files: paths.into_iter().map(|(own, item)| (own, files[item as usize])).collect(),
        };
        (joint, self.runs.into_iter().map(mapping).collect())
    }

    fn is_unresolved(&self, item: usize) -> bool {
        self.names.get(self.originals[item].identity.name) == UNRESOLVED.as_bytes()
    }

    fn single_functions(&self) -> Groups {
        Groups::new(self.originals.iter().map(|original| original.run).collect())
    }

    /// Modules whose names differ are matched too: first the programs, then those with most function names in common.
    fn module_groups(&self) -> Groups {
        let mut modules = self.modules.groups(stable_module);
        modules.link_by(&|_, item, _| self.is_program[item]);
        if modules.is_done() {
            return modules;
        }
        let (mut namesakes, mut votes) = (self.single_functions(), Keyed::new());
        namesakes.link_by(&|_, item, key| {
            key.extend(self.originals[item].identity.name.to_le_bytes());
            true
        });
        for pair in (0..self.originals.len()).filter_map(|item| Some([namesakes.earlier(item)?, item])) {
            *votes.entry(pair.map(|item| self.originals[item].identity.module), || 0_u32) += 1;
        }
        let ranked =
            order::sorted_indices(votes.values.len(), &mut |a, b| votes.values[b].cmp(&votes.values[a]));
        // One name in common is no evidence: any two libraries can both have unnamed code.
        for index in ranked.into_iter().take_while(|&index| votes.values[index as usize] > 1) {
            modules.link(&mut votes.keys.rows()[index as usize].into());
        }
        modules
    }

    fn function_groups(&self, modules: &[StringId], files: &[StringId]) -> Groups {
        let mut groups = self.single_functions();
        for round in ROUNDS.iter().filter(|round| !self.keeps_places || round.module && round.file) {
            groups.link_by(&|groups, item, key| {
                let Original { identity: Identity { name, module, file }, is_data, .. } =
                    self.originals[item];
                let module = if round.module { modules[module as usize] } else { StringId::EMPTY };
                let file = if round.file { files[file as usize] } else { StringId::EMPTY };
                key.extend([module, file].map(|id| id.0.to_le_bytes()).as_flattened());
                if round.parameters {
                    key.extend(name.to_le_bytes());
                    return round.module || !self.is_unresolved(item);
                }
                // An overload that all runs have does not stand in the way of one that changed.
                key.extend(without_parameters(self.names.get(name)));
                !is_data && groups.is_open(item)
            });
        }
        groups
    }
}

/// A clone can begin with inlined code, and then has that code's file. It gets that of its only original.
fn move_clones_home(listed: &mut [(Original, bool)]) {
    // For each name in a module, the files of its originals.
    let mut homes = Keyed::new();
    for Identity { name, module, file } in listed.iter().filter(|it| !it.1).map(|it| it.0.identity) {
        homes.entry([name, module], || Few::None).add(Few::One(file));
    }
    for Identity { name, module, file } in listed.iter_mut().filter(|it| it.1).map(|it| &mut it.0.identity) {
        if let Few::One(home) = homes.entry([*name, *module], || Few::None) {
            *file = *home;
        }
    }
}
