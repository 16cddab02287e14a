//! Says in a few words what tells a row from the others of its site.

use model::{FrameId, Symbols, order};
use query::Subject;
use query::blocks::Row;

use crate::{Label, text};

const LONGEST_NAME: usize = 28;

/// For each row its caller, and the first frame in which it differs from the most similar row.
pub fn callers(rows: &[Row], symbols: &Symbols) -> Vec<String> {
    // In this order, the most similar stack is a neighbour.
    let sorted = order::sorted_indices(rows.len(), &mut |a, b| rows[a].frames.cmp(&rows[b].frames));
    let mut shared = vec![0; rows.len()];
    for pair in sorted.windows(2) {
        let [a, b] = [pair[0], pair[1]].map(|row| row as usize);
        let length = rows[a].frames.iter().zip(&rows[b].frames).take_while(|(a, b)| a == b).count();
        (shared[a], shared[b]) = (shared[a].max(length), shared[b].max(length));
    }
    let describe = |(row, &shared): (&Row, &usize)| {
        if row.stacks > 1 || row.frames.is_empty() {
            return text::counted(row.stacks, "other stack");
        }
        let at = |depth: usize| row.frames.get(depth).map(|&frame| brief(frame, symbols));
        match (at(1), at(shared).filter(|_| shared > 1)) {
            (None, _) => "–".to_owned(),
            (Some(caller), None) => caller,
            (Some(caller), Some(far)) => format!("{caller} ← {}{far}", if shared > 2 { "… " } else { "" }),
        }
    };
    rows.iter().zip(&shared).map(describe).collect()
}

/// `main:71`
fn brief(frame: FrameId, symbols: &Symbols) -> String {
    let short = Label::of(Subject::Frame(frame), symbols).short;
    let name = match short.char_indices().nth_back(LONGEST_NAME - 1) {
        Some((at @ 1.., _)) => format!("…{}", &short[at..]),
        _ => short,
    };
    match symbols.frame(frame).line {
        0 => name,
        line => format!("{name}:{line}"),
    }
}
