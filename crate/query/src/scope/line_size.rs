//! The size of a cache line.

use model::{Error, Result, Section};

/// The sizes that a section can be seen in; the first is the default.
pub fn line_sizes(section: &Section) -> Vec<u32> {
    match section.contention.as_ref().map(|contention| contention.report_line_size) {
        None => Vec::new(),
        Some(Some(128)) => vec![128],
        Some(_) => vec![64, 128],
    }
}

pub fn line_size(chosen: Option<u32>, section: &Section) -> Result<u32> {
    let least = section.contention.as_ref().and_then(|it| it.report_line_size).unwrap_or(64);
    match chosen.unwrap_or(least) {
        64 if least > 64 => {
            Err(Error::new("This report sums lines of 128 bytes, which cannot be split into 64: choose 128."))
        }
        size @ (64 | 128) => Ok(size),
        size => Err(Error::new(format!("There is no line size {size}: choose from 64, 128."))),
    }
}
