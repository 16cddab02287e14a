//! The files that would add to a profile.

use model::{Document, Shape, StringId};
use serde::Serialize;

use crate::ownership::is_library_file;

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct WantedFiles {
    /// Each as the profile names it, with whether it is a library's.
    pub sources: Vec<(String, bool)>,
    /// The modules that lack names, lines or the code of their instructions.
    pub binaries: Vec<String>,
}

pub fn wanted_files(document: &Document) -> WantedFiles {
    let symbols = &document.symbols;
    let (mut is_source, mut is_binary) =
        (vec![false; symbols.string_count()], vec![false; symbols.string_count()]);
    symbols.frames().iter().for_each(|frame| is_source[frame.file.index()] = true);
    for &(frame, _) in symbols.addresses().iter().filter(|&&(frame, _)| symbols.joined(frame) != frame) {
        is_binary[symbols.function(symbols.frame(frame).function).module.index()] = true;
    }
    for section in &document.sections {
        let Shape::CallGraph(graph) = &section.shape else { continue };
        for (part, entry) in graph.parts.iter().flat_map(|part| part.entries.iter().map(move |it| (part, it)))
        {
            let function = symbols.function(entry.function);
            let files = symbols.inlined_files(entry.function).iter().chain([&function.file]);
            files.for_each(|file| is_source[file.index()] = true);
            is_binary[function.module.index()] |=
                part.instructions.is_some() || symbols.bytes(function.name).starts_with(b"0x");
        }
    }
    let texts = |is_wanted: Vec<bool>| {
        (1..is_wanted.len()).filter(move |&id| is_wanted[id]).map(|id| symbols.text(StringId(id as u32)))
    };
    WantedFiles {
        sources: texts(is_source).map(|path| (path.to_owned(), is_library_file(path))).collect(),
        binaries: texts(is_binary).map(str::to_owned).collect(),
    }
}
