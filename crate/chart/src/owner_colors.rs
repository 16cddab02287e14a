//! Colours code by whose it is. The user's own stands out, and each large library has a quiet colour.

use std::rc::Rc;

use model::{FunctionId, StringId, Symbols};
use query::ownership::{Owner, Owners};
use query::{Subject, base_name};

use crate::{LegendItem, Palette, Rgb, Theme};

/// The palette's slots for modules. Blue is the user's, and the colours near it are left out.
const MODULE_SLOTS: [usize; 4] = [1, 3, 5, 6];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Own,
    /// By its rank.
    Module(usize),
    Standard,
    Dependency,
    Allocator,
    Runtime,
}

pub struct OwnerColors {
    pub owners: Rc<Owners>,
    pub is_folded: bool,
    /// Those of the program itself, in which a library's code is inlined or linked statically.
    own_modules: Vec<StringId>,
    modules: Vec<StringId>,
}

impl OwnerColors {
    /// `ranked` has the costliest functions first. Their modules get the colours.
    pub fn new(owners: Rc<Owners>, is_folded: bool, ranked: &[FunctionId], symbols: &Symbols) -> Self {
        let (mut own_modules, mut modules) = (vec![StringId::EMPTY], Vec::new());
        for &function in ranked.iter().filter(|it| owners.is_mixed && owners.of(**it).is_own()) {
            let module = symbols.function(function).module;
            own_modules.extend((!own_modules.contains(&module)).then_some(module));
        }
        for &function in ranked {
            let module = symbols.function(function).module;
            let has_group =
                owners.is_mixed && matches!(owners.of(function).owner, Owner::Allocator | Owner::Runtime);
            let is_known = own_modules.contains(&module) || modules.contains(&module);
            if !has_group && !is_known && modules.len() < MODULE_SLOTS.len() && symbols.text(module) != "???"
            {
                modules.push(module);
            }
        }
        Self { owners, is_folded, own_modules, modules }
    }

    /// None for what is no function.
    pub fn group(&self, subject: Subject, symbols: &Symbols) -> Option<Group> {
        let function = subject.function(symbols)?;
        let module = symbols.function(function).module;
        let rank = self.modules.iter().position(|&known| known == module).map(Group::Module);
        Some(match self.owners.reason(function, self.is_folded)?.owner {
            // With nothing to set apart, modules are all there is to tell.
            _ if !self.owners.is_mixed && self.modules.len() < 2 => Group::Own,
            _ if !self.owners.is_mixed => rank.unwrap_or(Group::Dependency),
            Owner::Own => Group::Own,
            Owner::Allocator => Group::Allocator,
            Owner::Runtime => Group::Runtime,
            Owner::Standard if self.own_modules.contains(&module) => Group::Standard,
            Owner::Standard | Owner::Dependency => rank.unwrap_or(Group::Dependency),
        })
    }

    pub fn color(&self, subject: Subject, symbols: &Symbols, theme: &Theme) -> Rgb {
        match self.group(subject, symbols) {
            Some(group) => self.color_of(group, theme),
            None if subject.is_other() => theme.other(),
            None => Palette::nth(0, theme),
        }
    }

    fn color_of(&self, group: Group, theme: &Theme) -> Rgb {
        let quiet = |slot| {
            let color = Palette::nth(slot, theme);
            if self.owners.is_mixed { color.mix(theme.grey(0.25), 0.5) } else { color }
        };
        match group {
            Group::Own => Palette::nth(0, theme),
            Group::Module(rank) => quiet(MODULE_SLOTS[rank]),
            Group::Standard => quiet(2),
            Group::Allocator => quiet(8),
            Group::Dependency => quiet(7),
            Group::Runtime => theme.grey(0.4),
        }
    }

    /// Of the groups of these subjects. `tint` gives a colour as it is drawn.
    pub fn legend(
        &self,
        subjects: &mut dyn Iterator<Item = Subject>,
        symbols: &Symbols,
        theme: &Theme,
        tint: &dyn Fn(Rgb) -> Rgb,
    ) -> Vec<LegendItem> {
        let mut groups = Vec::new();
        for group in subjects.filter_map(|subject| self.group(subject, symbols)) {
            if let Err(place) = groups.binary_search(&group) {
                groups.insert(place, group);
            }
        }
        let name = |group| match group {
            Group::Own => self.owners.is_mixed.then_some("your code"),
            Group::Module(rank) => Some(base_name(symbols.text(self.modules[rank]))),
            Group::Standard => Some("standard library"),
            Group::Dependency if !self.owners.is_mixed => Some("other modules"),
            Group::Dependency if self.modules.is_empty() => Some("libraries"),
            Group::Dependency => Some("other libraries"),
            Group::Allocator => Some("allocator"),
            Group::Runtime => Some("runtime and kernel"),
        };
        let item = |group| Some(LegendItem::plain(name(group)?, tint(self.color_of(group, theme))));
        groups.into_iter().filter_map(item).collect()
    }
}
