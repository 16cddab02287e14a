//! Memory accesses and the cache lines that they touch.

use serde::{Deserialize, Serialize};

/// Belongs to a section whose shape is [`Shape::Samples`](super::Shape::Samples).
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contention {}
