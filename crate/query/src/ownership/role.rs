//! What ownership says of one function or frame.

use model::Placeholder;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    #[default]
    Own,
    Dependency,
    Standard,
    /// Start-up, threads, the loader and the kernel.
    Runtime,
    Allocator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Role {
    pub owner: Owner,
    /// It only passes an allocation on, as `xmalloc` and a container do.
    pub is_wrapper: bool,
    /// The profile has an address or `???` in place of its name.
    pub is_nameless: bool,
    /// It starts the program or a thread, and so says nothing of the work under it.
    pub is_starter: bool,
    pub chores: Chores,
    /// Its place among the reasons, counted from 1. What is no code has none.
    pub(super) reason: u32,
    pub(super) inlined_reason: u32,
}

impl Role {
    pub fn is_own(self) -> bool {
        self.owner == Owner::Own
    }

    /// A library's function of a call graph, into which lines of the user's were inlined.
    pub fn has_own_lines(self) -> bool {
        self.inlined_reason != 0
    }

    /// It stands between an allocation and the code that wanted it.
    pub fn is_plumbing(self) -> bool {
        match self.owner {
            // A nameless frame is folded too, since the exported function that called it has a name to show.
            Owner::Own | Owner::Dependency => self.is_wrapper || self.is_nameless,
            Owner::Standard | Owner::Runtime | Owner::Allocator => true,
        }
    }

    /// Whether this function is worth naming for cost that has none of the user's functions above it.
    pub fn is_telling(self) -> bool {
        !self.is_nameless && !self.is_starter && !self.chores.is_profiler
    }
}

/// Signs that a stack allocates what every program does. Those of its frames add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chores {
    pub is_loader: bool,
    pub is_libstdcxx: bool,
    pub is_stdio: bool,
    pub is_profiler: bool,
    pub is_dependency: bool,
}

impl Chores {
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            is_loader: self.is_loader | other.is_loader,
            is_libstdcxx: self.is_libstdcxx | other.is_libstdcxx,
            is_stdio: self.is_stdio | other.is_stdio,
            is_profiler: self.is_profiler | other.is_profiler,
            is_dependency: self.is_dependency | other.is_dependency,
        }
    }

    /// The name of a stack that has nothing but plumbing.
    pub fn name(self) -> Option<Placeholder> {
        match self {
            Self { is_profiler: true, .. } => Some(Placeholder::ProfilerBuffers),
            Self { is_stdio: true, .. } => Some(Placeholder::StdioBuffers),
            Self { is_loader: true, is_libstdcxx: true, is_dependency: false, .. } => {
                Some(Placeholder::EmergencyPool)
            }
            Self { is_loader: true, .. } => Some(Placeholder::LoadedLibraries),
            _ => None,
        }
    }
}
