use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "annotate", title: "callgrind_annotate", detect: |_| Match::No, ..super::massif::FORMAT };
