//! Tells allocator and standard-library plumbing from the code that wanted the memory.

use crate::model::{FrameId, Symbols};

/// `wrappers` are further function names that the user counts as plumbing.
pub fn is_plumbing(frame: FrameId, symbols: &Symbols, wrappers: &[String]) -> bool {
    let name = symbols.name(symbols.frame(frame).function);
    wrappers.iter().any(|wrapper| wrapper == name)
}
