//! What the command asks for: a state from its options, and its reports.

mod choices;
mod flags;
mod print;
mod runs;

pub use flags::{Applied, FlagRequest, GivenFlag, Output, apply_flags, flags};
pub use print::{Command, PrintRequest, Printed, print};
pub use runs::{RunReader, RunsRequest};
