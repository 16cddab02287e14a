//! How exactly a profile says where its code is.

use model::{Document, StringId};

/// Whether any function or frame has each.
#[derive(Clone, Copy)]
pub struct Located {
    pub modules: bool,
    pub files: bool,
    pub lines: bool,
}

pub fn located(Document { symbols, cache, .. }: &Document) -> Located {
    *cache.value("located", &(), || Located {
        modules: symbols.functions().iter().any(|function| function.module != StringId::EMPTY),
        files: symbols.frames().iter().any(|frame| frame.file != StringId::EMPTY)
            || symbols.functions().iter().any(|function| function.file != StringId::EMPTY),
        lines: symbols.frames().iter().any(|frame| frame.line != 0),
    })
}
