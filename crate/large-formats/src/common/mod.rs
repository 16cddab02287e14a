//! What a format is, and the parts that several formats share. Nothing here uses a format.

pub mod access_log;
pub mod caches;
pub mod closures;
pub mod detector;
mod format;
pub mod frame_cache;
pub mod label;
pub mod names;
pub mod numbers;
pub mod other_text;
pub mod parsing;
pub mod sections;
pub mod terminal;
pub mod text;

pub use format::{Format, Layout, Match, Parser};

/// The result of a nom parser. A line either fits or does not, so an error has no detail.
pub type Parsed<'a, T = ()> = nom::IResult<&'a [u8], T, ()>;
