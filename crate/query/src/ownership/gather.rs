//! Collects the evidence on each frame, and on each function of a call graph.

use model::{Document, Frame, FrameId, FunctionId, Shape, StringId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::folders::Folder;
use super::home::home_file;
use super::name::Name;
use super::python;
use crate::base_name;

/// `names` has one for each function. Placeholders and threads are left out.
pub fn gather<'a>(Document { symbols, sections, .. }: &'a Document, names: &'a [Name]) -> Vec<Evidence<'a>> {
    let threads = sections.iter().flat_map(|section| &section.threads).flat_map(|threads| &threads.list);
    let threads: FxHashSet<_> = threads.map(|thread| thread.frame).collect();
    let frames = (0..).map(FrameId).zip(symbols.frames()).filter(|(id, _)| !threads.contains(id));
    let frames = frames.map(|(id, &frame)| (Some(id), frame));
    let has_graph = sections.iter().any(|section| matches!(section.shape, Shape::CallGraph(_)));
    let functions = (0..names.len() as u32).map(FunctionId).filter(|_| has_graph);
    let functions =
        functions.map(|function| (None, Frame { function, file: home_file(function, symbols), line: 0 }));
    let known =
        |id| Some(symbols.text(id)).filter(|&text| !matches!(text, "???" | "[unknown]")).unwrap_or("");
    let mut folders = FxHashMap::default();
    let places = frames.chain(functions).filter(|(_, place)| !place.function.is_placeholder());
    let evidence = |(frame, Frame { function, file, line }): (_, Frame)| {
        let (name, module_id) = (&names[function.index()], symbols.function(function).module);
        let path = if file == StringId::EMPTY { python::file_in(name.whole) } else { known(file) };
        let folder = *folders.entry(path).or_insert_with(|| Folder::of(path));
        let (file, module) = (base_name(path), base_name(known(module_id)));
        Evidence { function, frame, name, path, file, folder, line, module_id, module }
    };
    places.map(evidence).collect()
}
