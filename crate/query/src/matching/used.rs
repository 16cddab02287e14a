//! The symbols that one run uses.

use model::{Document, FunctionId, Interner, Result, Samples, Shape, Snapshots, StringId};

use crate::{Paged, Scope};

/// The functions that the scope's section or part names, in order, and the source files. A function keeps only
/// its first inlined files. The rest take a pass over its lines, and are listed only `with_lines`.
pub fn used_symbols(
    document: &Document,
    scope: &Scope,
    with_lines: bool,
) -> Result<(Vec<FunctionId>, Interner<StringId>)> {
    let symbols = &document.symbols;
    let (mut is_named, mut files) = (Paged::new(symbols.functions().len()), Interner::default());
    match &scope.section(document)?.shape {
        Shape::Samples(Samples { stacks, .. })
        | Shape::Table(Samples { stacks, .. })
        | Shape::Snapshots(Snapshots { paths: stacks, .. }) => {
            let mut is_used = Paged::new(symbols.frames().len());
            stacks.iter().for_each(|(_, _, frame)| is_used[frame.index()] = true);
            for frame in is_used.written().filter(|it| *it.1).map(|it| symbols.frames()[it.0]) {
                is_named[frame.function.index()] = true;
                files.intern(frame.file);
            }
        }
        Shape::CallGraph(graph) => {
            for part in graph.selected(scope.part(graph)?) {
                for function in part.entries.iter().map(|entry| entry.function) {
                    is_named[function.index()] = true;
                    symbols.inlined_files(function).iter().for_each(|&file| _ = files.intern(file));
                }
                if with_lines {
                    part.lines.replay(&|_| true, &mut |site, _, _| _ = files.intern(site.file));
                }
            }
        }
    }
    let named = is_named.written().filter(|it| *it.1).map(|it| FunctionId(it.0 as u32));
    Ok((named.filter(|function| !function.is_placeholder()).collect(), files))
}
