//! Whether a program is the one that was recorded.

pub mod callers;
pub mod executed;
pub mod mapped;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    OtherBuild,
    TooFewAddresses,
    Stripped,
}

/// How many of these addresses may contradict a program. Signal handlers, `longjmp` and a profiler's own
/// mistakes in unwinding give a few; none of them gets a name.
fn tolerance(addresses: usize) -> usize {
    addresses / 50
}
