//! The part of `formats` that is compiled for speed: what every byte passes, and the formats whose files grow large.

pub mod callgrind;
pub mod common;
pub mod dtrace;
pub mod folded;
pub mod heaptrack;
pub mod input;
pub mod massif;
pub mod perf_script;
