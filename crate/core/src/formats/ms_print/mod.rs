use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "ms_print", title: "ms_print", detect: |_| Match::No, ..super::massif::FORMAT };
