//! The boundary to JavaScript. [`session`] holds the logic and runs natively too; the rest converts values.

/// Returns from the lean engine. As a constant condition it drops the code after it, which a call would not.
macro_rules! require_full {
    () => {
        require_full!(std::convert::identity)
    };
    ($convert:path) => {
        if !cfg!(feature = "full") {
            return Err($convert(proflens_core::Error::needs_full()));
        }
    };
}

mod canvas;
mod comparing;
mod engine;
mod saving;
pub mod session;
mod widths;
