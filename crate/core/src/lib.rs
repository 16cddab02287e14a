//! Bytes go through [`input`] and one of the [`formats`] into the [`model`], which [`query`] reads.

pub mod allocators;
pub mod api;
pub mod blocks;
mod bytes;
pub mod compare;
pub mod contention;
mod error;
pub mod findings;
pub mod formats;
pub mod input;
mod loader;
pub mod model;
pub mod order;
pub mod query;
pub mod report;
pub mod text;
pub mod transfer;

pub use error::{Error, Result};
pub use loader::{Loader, load};
