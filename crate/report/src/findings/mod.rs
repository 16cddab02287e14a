//! Plain sentences that say what is notable in a profile. `docs/findings.md` states the rules.

pub mod blocks;
mod causes;
pub mod compare;
mod contention;
mod costs;
mod finding;
mod functions;
mod heap;
mod heap_changes;
mod leaks;
mod limits;
mod misses;
pub(crate) mod phrase;
mod shares;
mod spending;
mod tails;

pub use finding::MOST_FINDINGS;
pub use finding::{Finding, Link};
use model::{Document, Result};
use query::Scope;
use query::ownership::Owners;

/// At least one and at most five, most important first. Allocators and libraries are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let owners = Owners::new(document, &scope.filter);
    let filter = owners.folding(scope.section(document)?, &scope.filter);
    let scope = Scope { snapshot: None, filter, ..scope.clone() };
    let mut findings = match scope.heap(document) {
        Ok(snapshots) => heap::findings(document, &scope, snapshots)?,
        Err(_) if scope.section(document)?.is_leak_check => leaks::findings(document, &scope)?,
        Err(_) => costs::findings(document, &scope, &owners)?,
    };
    findings.truncate(MOST_FINDINGS);
    Ok(findings)
}
