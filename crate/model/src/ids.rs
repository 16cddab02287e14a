//! Indices into the model's tables, one type a table.

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(StringId);
id!(FunctionId);
id!(FrameId);
id!(
    /// A node of one [`Stacks`](super::Stacks) table.
    StackId
);

impl StringId {
    /// Also stands for "not recorded".
    pub const EMPTY: Self = Self(0);
}

impl StackId {
    pub const EMPTY: Self = Self(0);
}
