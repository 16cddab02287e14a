use super::{Format, Match};

/// Not read yet: no file matches.
pub const FORMAT: Format = Format {
    name: "massif-legacy",
    title: "Massif before 3.3",
    detect: |_| Match::No,
    ..super::massif::FORMAT
};
