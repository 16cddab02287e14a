//! Everything that a profile says about one frame, or about one function of a call graph.

use model::{FrameId, FunctionId, StringId};

use super::folders::Folder;
use super::name::Name;

pub struct Evidence<'a> {
    pub function: FunctionId,
    pub frame: Option<FrameId>,
    pub name: &'a Name<'a>,
    /// As recorded: a whole path, its tail, or a bare file name.
    pub path: &'a str,
    pub file: &'a str,
    pub folder: Folder<'a>,
    pub line: u32,
    pub module_id: StringId,
    /// Without its folder.
    pub module: &'a str,
}
