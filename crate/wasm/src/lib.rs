//! The boundary to JavaScript. It converts values and draws on the canvas, and decides nothing.

mod canvas;
mod checksum;
mod engine;
mod memory;
mod saving;
mod widths;
