use serde::{Deserialize, Serialize};

use super::{StackId, Stacks, StringId};

/// Stacks with values, in columns of equal length, in the file's order. A stack may occur many times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    /// Outermost frame first.
    pub stacks: Stacks,
    pub stack: Vec<StackId>,
    /// The keys beside the stack, joined by a space.
    pub label: Vec<StringId>,
    /// One column for each of the section's metrics.
    pub values: Vec<Vec<i64>>,
    /// How often each stack was entered; empty unless the profile counts calls.
    pub calls: Vec<i64>,
}

impl Samples {
    pub fn new(metrics: usize) -> Self {
        Self { values: vec![Vec::new(); metrics], ..Self::default() }
    }

    /// Missing values are zero.
    pub fn push(&mut self, stack: StackId, label: StringId, values: &[i64]) {
        self.stack.push(stack);
        self.label.push(label);
        for (metric, column) in self.values.iter_mut().enumerate() {
            column.push(values.get(metric).copied().unwrap_or(0));
        }
    }
}
