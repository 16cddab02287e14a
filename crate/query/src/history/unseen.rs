//! Memory that does not come from `malloc`, and that Massif therefore misses by default.

use model::{Document, Snapshots, Unit};

use crate::base_name;
use crate::ownership::is_listed;

/// Runtimes and allocators that map their own memory.
const MAPPING_PROGRAMS: &str = "node nodejs deno bun java dotnet ruby* php* guile* julia";
const MAPPING_MODULES: &str =
    "libnode* libv8* libjvm* libcoreclr* libruby* libphp* libgc.so* libjemalloc* libmimalloc*";
/// A run of this many instructions with less heap than a few buffers has its data elsewhere.
const LONG_RUN: (i64, i64) = (100_000_000, 128 << 10);

pub enum Unseen {
    PythonArenas,
    Mapped,
    /// Nothing shows a mapping, but the heap is too small for the work.
    PerhapsMapped,
}

pub fn unseen_memory(document: &Document, heap: &Snapshots) -> Option<Unseen> {
    if heap.counts_pages || heap.is_converted {
        return None;
    }
    let symbols = &document.symbols;
    let program =
        base_name(document.command.as_deref().unwrap_or_default().split(' ').next().unwrap_or_default());
    let has = |name| symbols.find_string(name).is_some();
    if is_listed("python python2* python3*", program) || has("_PyEval_EvalFrameDefault") {
        // With debug information, the arenas' allocator shows wherever it passes a large block on.
        return (has("_PyObject_Malloc") || !has("_PyMem_RawMalloc")).then_some(Unseen::PythonArenas);
    }
    let is_mapping =
        |function: &model::Function| is_listed(MAPPING_MODULES, base_name(symbols.text(function.module)));
    let (last, most) = (&heap.snapshots[heap.snapshots.len() - 1], heap.snapshots[heap.largest()].heap);
    let is_idle =
        most == 0 || heap.time.unit == Unit::Instructions && last.time >= LONG_RUN.0 && most < LONG_RUN.1;
    let is_mapped = is_listed(MAPPING_PROGRAMS, program)
        || *document.cache.value("mapping", &(), || symbols.functions().iter().any(is_mapping));
    is_mapped.then_some(Unseen::Mapped).or(is_idle.then_some(Unseen::PerhapsMapped))
}
