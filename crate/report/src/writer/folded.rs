use model::{Error, Measure, Result, Symbols, Unit};
use query::{Analysis, Costs, Tree, TreeShape};

use crate::text;

/// The text repeats each stack whole, so deep stacks can make it far larger than the profile.
const LONGEST_TEXT: usize = 400 << 20;

/// One line a stack: its frames from the root, joined by `;`, and its self cost.
pub fn folded(analysis: &Analysis, symbols: &Symbols) -> Result<String> {
    if matches!(analysis.costs, Costs::Graph(_)) {
        return Err(Error::new("This profile records no stacks, so it cannot be written as folded stacks."));
    }
    let mut tree = Tree::new(analysis, TreeShape::default());
    let (mut folded, mut stack) = (String::new(), String::new());
    // Each node with the length of its parent's stack.
    let mut pending = vec![(0, 0)];
    while let Some((node, length)) = pending.pop() {
        stack.truncate(length);
        if let Some(subject) = tree.nodes[node].subject {
            stack += if length == 0 { "" } else { ";" };
            stack += &text::printable(&subject.name(symbols)).replace(';', ":");
        }
        if tree.nodes[node].self_cost != 0 {
            let count =
                text::exact(tree.nodes[node].self_cost, Measure { unit: Unit::Count, ..analysis.measure });
            folded += &format!("{stack} {}\n", count.replace(',', ""));
        }
        if folded.len() > LONGEST_TEXT {
            return Err(Error::new(format!(
                "The folded stacks would be over {} MiB. Filter them first.",
                LONGEST_TEXT >> 20
            )));
        }
        pending.extend(tree.children(node, analysis, symbols).rev().map(|child| (child, stack.len())));
    }
    Ok(folded)
}
