//! Decides which functions of two runs are the same, and gives them one set of symbols.

use model::{Frame, FrameId, Function, FunctionId, Interner, StringId, Symbols, TextInterner, order};

use super::names::{stable_module, stable_name};
use super::paths::{Partners, pair_paths};
use crate::base_name;
use crate::numbers::Keyed;

/// The symbols that one side of a comparison uses.
pub struct UsedSymbols<'a> {
    pub symbols: &'a Symbols,
    /// The functions that its section names.
    pub functions: Vec<FunctionId>,
    /// The source files that its section names.
    pub files: Interner<StringId>,
    pub command: Option<&'a str>,
    /// The section is a table. A key without a module is data, not a function, and is matched as it is.
    pub has_keys: bool,
}

/// From one run's symbols to the joint ones.
pub struct Mapping {
    /// For each of the run's functions; meaningless for those that its section does not name.
    pub functions: Vec<FunctionId>,
    /// For each of the run's strings that is a source file.
    pub files: Vec<StringId>,
}

impl Mapping {
    pub fn frame(&self, frame: Frame, joint: &mut Symbols) -> FrameId {
        let (function, file) = (self.functions[frame.function.index()], self.files[frame.file.index()]);
        joint.add_frame(Frame { function, file, ..frame })
    }
}

/// Is the same for a function and its clones: a stable name, and a module and a file as indices into its run's lists.
type Identity = [u32; 3];
const NAME: usize = 0;
const MODULE: usize = 1;
const FILE: usize = 2;

#[derive(Default)]
struct Identities {
    modules: Interner<StringId>,
    all: Interner<Identity>,
    /// For each of the run's `functions`.
    of_function: Vec<u32>,
}

impl Identities {
    fn new(run: &mut UsedSymbols, names: &mut TextInterner, keeps_places: bool) -> Self {
        let mut found = Self { all: Interner::with_capacity(run.functions.len()), ..Self::default() };
        let mut listed = Vec::new();
        for &id in &run.functions {
            let Function { name, module, file } = run.symbols.function(id);
            let printed = run.symbols.text(name);
            let is_data = run.has_keys && module == StringId::EMPTY;
            let stable = if is_data { printed.into() } else { stable_name(printed) };
            let identity =
                [names.intern(stable.as_bytes()), found.modules.intern(module), run.files.intern(file)];
            let is_clone = printed.strip_prefix(&*stable).is_some_and(|rest| rest.starts_with(['.', ' ']));
            listed.push((identity, is_clone));
        }
        if !keeps_places && listed.iter().any(|it| it.1) {
            move_clones_home(&mut listed);
        }
        found.of_function = listed.into_iter().map(|it| found.all.intern(it.0)).collect();
        found
    }
}

/// A clone can begin with inlined code, and then has that code's file. It gets that of its only original.
fn move_clones_home(listed: &mut [(Identity, bool)]) {
    // For each name in a module, the file of the original. `Some(None)` if there are several.
    let mut homes = Keyed::<Identity, Option<Option<u32>>>::new();
    for &([name, module, file], _) in listed.iter().filter(|it| !it.1) {
        let home = homes.entry([name, module, 0], || None);
        *home = Some(home.is_none_or(|known| known == Some(file)).then_some(file));
    }
    for ([name, module, file], _) in listed.iter_mut().filter(|it| it.1) {
        *file = homes.entry([*name, *module, 0], || None).flatten().unwrap_or(*file);
    }
}

fn texts<'a>(symbols: &'a Symbols, ids: &Interner<StringId>) -> Vec<&'a str> {
    ids.rows().iter().map(|&id| symbols.text(id)).collect()
}

/// Pairs modules whose file names differ: first the two programs, then those with most function names in common.
fn link_renamed(
    modules: &mut Partners,
    paths: [&[&str]; 2],
    runs: &[UsedSymbols; 2],
    found: &[Identities; 2],
) {
    modules.link_unique(&|_, side, item, _| {
        let program = runs[side].command.and_then(|command| command.split_whitespace().next());
        program.is_some_and(|program| base_name(program) == base_name(paths[side][item]))
    });
    if modules.is_done() {
        return;
    }
    let mut namesakes = Partners::new([0, 1].map(|side| found[side].all.rows().len()));
    namesakes.link_unique(&|_, side, item, key| {
        key.extend(found[side].all.rows()[item][NAME].to_le_bytes());
        true
    });
    let mut votes = Keyed::new();
    for (ours, theirs) in found[0].all.rows().iter().zip(&namesakes.0[0]) {
        let Some(theirs) = theirs.map(|theirs| found[1].all.rows()[theirs as usize]) else { continue };
        *votes.entry((ours[MODULE], theirs[MODULE]), || 0_u32) += 1;
    }
    let (pairs, votes) = (votes.keys, votes.values);
    for index in order::sorted_indices(votes.len(), &mut |a, b| votes[b].cmp(&votes[a])) {
        let (ours, theirs) = pairs.rows()[index as usize];
        // One name in common is no evidence: any two libraries can both have unnamed code (`???`).
        if votes[index as usize] > 1 {
            modules.link(ours, theirs);
        }
    }
}

/// For each path of either side, its joint string. The first side's spelling wins.
fn joint_paths(paths: [&[&str]; 2], partners: &Partners, joint: &mut Symbols) -> [Vec<StringId>; 2] {
    let ours: Vec<_> = paths[0].iter().map(|path| joint.add_string(path.as_bytes())).collect();
    let theirs = paths[1].iter().zip(&partners.0[1]).map(|(path, partner)| match partner {
        Some(partner) => ours[*partner as usize],
        None => joint.add_string(path.as_bytes()),
    });
    let theirs = theirs.collect();
    [ours, theirs]
}

/// With `keeps_places`, a function that moved to another module or file counts as two.
pub fn join(mut runs: [UsedSymbols; 2], keeps_places: bool) -> (Symbols, [Mapping; 2]) {
    let (mut joint, mut names) = (Symbols::default(), TextInterner::default());
    let unresolved = names.intern(super::names::UNRESOLVED.as_bytes());
    let found = runs.each_mut().map(|run| Identities::new(run, &mut names, keeps_places));

    let [ours, theirs] = [0, 1].map(|side| texts(runs[side].symbols, &found[side].modules));
    let mut partners = pair_paths([&ours, &theirs], stable_module);
    link_renamed(&mut partners, [&ours, &theirs], &runs, &found);
    let modules = joint_paths([&ours, &theirs], &partners, &mut joint);
    let [ours, theirs] = [0, 1].map(|side| texts(runs[side].symbols, &runs[side].files));
    let files = joint_paths([&ours, &theirs], &pair_paths([&ours, &theirs], |name| name), &mut joint);

    let place = |side: usize, item: usize| {
        let identity = found[side].all.rows()[item];
        (identity[NAME], modules[side][identity[MODULE] as usize], files[side][identity[FILE] as usize])
    };
    let mut partners = Partners::new([0, 1].map(|side| found[side].all.rows().len()));
    let rounds = [(true, true), (true, false), (false, true), (false, false)];
    for &(by_module, by_file) in &rounds[..if keeps_places { 1 } else { rounds.len() }] {
        partners.link_unique(&|_, side, item, key| {
            let (name, module, file) = place(side, item);
            for part in [name, module.0 * u32::from(by_module), file.0 * u32::from(by_file)] {
                key.extend(part.to_le_bytes());
            }
            by_module || name != unresolved
        });
    }

    // A group is an identity of the first side, or one of the second that has no partner.
    let first_count = partners.0[0].len();
    let group_of = |side: usize, item: u32| match side {
        0 => item as usize,
        _ => partners.0[1][item as usize].map_or(first_count + item as usize, |partner| partner as usize),
    };
    // A group keeps its printed name if all its members have the same one.
    let mut spellings: Vec<Option<&[u8]>> = vec![None; first_count + partners.0[1].len()];
    for (side, run) in runs.iter().enumerate() {
        for (&function, &item) in run.functions.iter().zip(&found[side].of_function) {
            let printed = run.symbols.bytes(run.symbols.function(function).name);
            let (spelling, name) = (&mut spellings[group_of(side, item)], place(side, item as usize).0);
            let agrees = name != unresolved && spelling.is_none_or(|known| known == printed);
            *spelling = Some(if agrees { printed } else { names.get(name) });
        }
    }
    let mut joint_of_group = vec![None; spellings.len()];
    let mappings = [0, 1].map(|side| {
        let run = &runs[side];
        // Placeholders have the same numbers in all symbols.
        let mut functions: Vec<_> = (0..run.symbols.functions().len() as u32).map(FunctionId).collect();
        for (&function, &item) in run.functions.iter().zip(&found[side].of_function) {
            let group = group_of(side, item);
            let (_, module, file) =
                if group < first_count { place(0, group) } else { place(1, item as usize) };
            functions[function.index()] = *joint_of_group[group].get_or_insert_with(|| {
                let name = joint.add_string(spellings[group].unwrap_or_default());
                joint.add_function(Function { name, module, file })
            });
        }
        let mut mapped = vec![StringId::EMPTY; run.symbols.string_count()];
        run.files.rows().iter().zip(&files[side]).for_each(|(file, &joint)| mapped[file.index()] = joint);
        Mapping { functions, files: mapped }
    });
    (joint, mappings)
}
