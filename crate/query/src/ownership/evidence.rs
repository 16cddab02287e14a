//! Everything that a profile says about one frame, or about one function of a call graph.

use model::{Document, Frame, FrameId, FunctionId, Shape, StringId};
use rustc_hash::FxHashSet;

use super::folders::Folder;
use super::home::home_file;
use super::index::Matches;
use super::namespaces::{crates, go_package, implemented};
use super::signs::FIELDS;
use crate::names::{Name, base_name, folder_of};

pub struct Evidence<'a> {
    pub function: FunctionId,
    pub frame: Option<FrameId>,
    pub name: &'a Name<'a>,
    /// As recorded: a whole path, its tail, or a bare file name.
    pub path: &'a str,
    pub line: u32,
    pub module_path: &'a str,
    pub module: &'a str,
    /// `Program` fills in the rest.
    pub is_go: bool,
    pub folder: Folder<'a>,
    pub matches: Matches,
}

impl<'a> Evidence<'a> {
    /// In the order of `Field`.
    pub fn fields(&self) -> [&'a str; FIELDS] {
        let Self { name, path, module, .. } = *self;
        let only = |applies: bool, text: &'a str| if applies { text } else { "" };
        let first_part = |path: &'a str| path.split('/').next().unwrap_or_default();
        // Go's assembly, such as `aeshashbody`, has no package.
        let go_package = self.is_go.then(|| first_part(go_package(name.whole))).filter(|it| !it.is_empty());
        let python_module = path.strip_suffix(".py").map(first_part).filter(|it| !it.starts_with("__"));
        [
            name.whole,
            &name.path,
            only(name.is_short(), if name.path.is_empty() { name.whole } else { &name.path }),
            name.last(),
            crates(name).next().unwrap_or_default(),
            implemented(name.whole).unwrap_or_default(),
            go_package.unwrap_or(only(self.is_go, "runtime")),
            python_module.unwrap_or_default(),
            module,
            path,
            only(name.is_short() && folder_of(path).is_empty(), path),
        ]
    }
}

/// `names` has one for each function. Placeholders, threads and the keys of tables are left out.
#[inline(never)]
pub fn gather<'a>(Document { symbols, sections, .. }: &'a Document, names: &'a [Name]) -> Vec<Evidence<'a>> {
    let threads = sections.iter().flat_map(|section| &section.threads).flat_map(|threads| &threads.list);
    let mut left_out: FxHashSet<_> = threads.map(|thread| thread.frame).collect();
    for section in sections {
        if let Shape::Table(table) = &section.shape {
            // A key with a module or a file is code. Any other may be a system call or a user's name.
            let is_text = |&key: &FrameId| {
                let Frame { function, file, .. } = symbols.frame(key);
                [file, symbols.function(function).module] == [StringId::EMPTY; 2]
            };
            left_out.extend(table.stacks.iter().map(|(.., key)| key).filter(is_text));
        }
    }
    let frames = (0..).map(FrameId).zip(symbols.frames()).filter(|(id, _)| !left_out.contains(id));
    let frames = frames.map(|(id, &frame)| (Some(id), frame));
    let has_graph = sections.iter().any(|section| matches!(section.shape, Shape::CallGraph(_)));
    let functions = (0..names.len() as u32).map(FunctionId).filter(|_| has_graph);
    let functions =
        functions.map(|function| (None, Frame { function, file: home_file(function, symbols), line: 0 }));

    let known =
        |id| Some(symbols.text(id)).filter(|&text| !matches!(text, "???" | "[unknown]")).unwrap_or("");
    let evidence = |(frame, Frame { function, file, line }): (_, Frame)| {
        let (name, module_path) = (&names[function.index()], known(symbols.function(function).module));
        let path = if file == StringId::EMPTY { python_file(name.whole) } else { known(file) };
        let (module, (is_go, folder, matches)) = (base_name(module_path), Default::default());
        Evidence { function, frame, name, path, line, module_path, module, is_go, folder, matches }
    };
    frames.chain(functions).filter(|(_, place)| !place.function.is_placeholder()).map(evidence).collect()
}

/// py-spy writes a frame as `load (shop/cart.py:12)`.
fn python_file(name: &str) -> &str {
    let place = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or("", |(_, place)| place);
    let file = place.rsplit_once(':').map_or(place, |(file, _)| file);
    if file.ends_with(".py") || file.starts_with('<') { file } else { "" }
}
