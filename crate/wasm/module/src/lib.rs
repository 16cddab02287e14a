//! The last crate's optimization level is that of the link-time pass over all others. With this one last,
//! `proflens-wasm` can be compiled for size without slowing the parsers.

extern crate proflens_wasm;
