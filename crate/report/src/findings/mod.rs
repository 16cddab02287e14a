//! Plain sentences that say what is notable in a profile. `docs/findings.md` states the rules.

pub mod blocks;
mod causes;
pub mod compare;
mod contention;
mod costs;
mod finding;
mod heap;
mod limits;
mod misses;
mod tails;

use finding::MOST_FINDINGS;
pub use finding::{Finding, Link};
use model::{Document, Result, Shape};
use query::Scope;

/// At least one and at most five, most important first. Allocators are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let mut scope = scope.clone();
    scope.filter.fold_allocators = true;
    scope.snapshot = None;
    let mut findings = match &scope.section(document)?.shape {
        Shape::Snapshots(snapshots) => heap::findings(document, &scope, snapshots)?,
        _ => costs::findings(document, &scope)?,
    };
    findings.truncate(MOST_FINDINGS);
    Ok(findings)
}
