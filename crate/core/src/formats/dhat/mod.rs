use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "dhat", title: "DHAT", detect: |_| Match::No, ..super::massif::FORMAT };
