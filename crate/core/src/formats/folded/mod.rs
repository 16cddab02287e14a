use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "folded", title: "folded stacks", detect: |_| Match::No, ..super::massif::FORMAT };
