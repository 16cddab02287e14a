//! Which cache lines are fought over, and by whom.

use crate::Result;
use crate::findings::Finding;
use crate::model::Document;
use crate::query::{Analysis, Row};

/// One row for each cache line, in any order.
pub fn rows(_: &Document, _: &Analysis) -> Vec<Row> {
    Vec::new()
}

pub fn findings(_: &Document, _: &Analysis) -> Result<Vec<Finding>> {
    Ok(Vec::new())
}
