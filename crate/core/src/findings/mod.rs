//! Plain sentences that say what is notable in a profile.

mod finding;

pub use finding::{Finding, Link};
