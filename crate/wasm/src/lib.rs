//! The boundary to JavaScript. [`session`] holds the logic and runs natively too; the rest converts values.

mod canvas;
mod comparing;
mod engine;
pub mod session;
