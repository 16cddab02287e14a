use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format =
    Format { name: "bpftrace", title: "bpftrace", detect: |_| Match::No, ..super::massif::FORMAT };
