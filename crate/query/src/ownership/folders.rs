//! What the path of a source file says.

use super::role::Owner;
use super::rules::{NO_FILES, OWNERS};
use super::signs::{Sign, is_listed, segment_starts, under};
use crate::names::{folder_of, is_absolute};

#[derive(Clone, Copy, Default)]
pub struct Folder<'a> {
    /// `None` where the path is too short to tell.
    pub owner: Option<Owner>,
    /// The rule that names a part of the path, and that part.
    pub rule: Option<(usize, &'a str)>,
    /// A library's top folder, or else the file's own. It ends with a separator.
    pub package: &'a str,
}

impl<'a> Folder<'a> {
    /// The folders that a file shares with `main` are the user's, whatever they are called. With `main` in
    /// `/home/vendor/shop/`, only a second `vendor` further down holds a library.
    pub fn of(path: &'a str, main_folder: &str) -> Self {
        let (folder, starts) = (folder_of(path), segment_starts(path));
        let shared =
            folder.bytes().zip(main_folder.bytes()).take_while(|(ours, mains)| ours == mains).count();
        let named = OWNERS.iter().enumerate().find_map(|(rule, &(owner, signs))| {
            let Sign::Under(words) = signs[0] else { return None };
            let (start, end, has_wildcard) = under(words, path, &starts)?;
            let end = Some(end.min(folder.len())).filter(|&end| end > shared)?;
            // Each library has a folder of its own in `vendor`.
            let next = folder[end..].find(['/', '\\']).filter(|_| !has_wildcard).map_or(0, |at| at + 1);
            Some(Self {
                owner: Some(owner),
                rule: Some((rule, &path[start..end])),
                package: &path[..end + next],
            })
        });
        // Rust's tools cut paths, and `src/map.rs` may be in any crate.
        let is_whole = !folder.is_empty() && (is_absolute(path) || !path.ends_with(".rs"));
        named.unwrap_or(Self { owner: is_whole.then_some(Owner::Own), rule: None, package: folder })
    }
}

/// Whether a path alone says that its file is the standard library's or a dependency's.
pub fn is_library_file(path: &str) -> bool {
    Folder::of(path, "").rule.is_some() || is_listed(NO_FILES, path)
}
