use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "cachegrind", title: "Cachegrind", detect: |_| Match::No, ..super::massif::FORMAT };
