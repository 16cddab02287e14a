//! Plain sentences that say what is notable in a profile.

pub mod blocks;
mod causes;
pub mod compare;
mod contention;
mod costs;
mod finding;
mod frames;
mod functions;
mod heap;
mod heap_changes;
mod kind;
mod leaks;
mod limits;
mod misses;
pub(crate) mod phrase;
mod recording;
pub(crate) mod route;
pub(crate) mod sentence;
mod shares;
mod spending;
mod tails;

pub(crate) use finding::chosen;
pub use finding::{Finding, Link, MOST_FINDINGS};
pub use frames::RouteFrame;
pub use kind::Kind;
use model::{Document, Result};
use query::Scope;
use query::ownership::Owners;
pub use recording::fatal as fatal_flaw;

/// At least one and at most five, most important first. Allocators and libraries are always folded.
pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    if let Some(flaw) = recording::fatal(document, scope.section(document)?) {
        return Ok(vec![flaw]);
    }
    let owners = Owners::new(document, &scope.filter);
    let filter = owners.folding(scope.section(document)?, &scope.filter);
    let scope = Scope { snapshot: None, filter, ..scope.clone() };
    let mut findings = match scope.heap(document) {
        Ok(snapshots) => heap::findings(document, &scope, snapshots)?,
        Err(_) if scope.section(document)?.is_leak_check => leaks::findings(document, &scope)?,
        Err(_) => costs::findings(document, &scope, &owners)?,
    };
    recording::add_flaws(document, &scope, &mut findings)?;
    Ok(chosen(findings))
}
