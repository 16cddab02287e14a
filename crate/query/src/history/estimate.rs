//! What the graph draws between two trees. Nothing is concluded from it.

use model::order;

/// Each row is a site. It comes with its sizes at the `trees`, and gets the others.
///
/// A site keeps the lesser of its sizes on either side. What the total has beyond that goes to the sites that grow, as far
/// as it lasts, then to those that shrink, and then to a sawtooth. What it lacks is taken from the sites that swing, and
/// then from those whose size is nearest to it.
#[inline(never)]
pub fn fill(rows: &mut [Vec<f64>], totals: &[f64], trees: &[usize], swings: &[Option<f64>]) {
    let ends: Vec<_> = [None].into_iter().chain(trees.iter().copied().map(Some)).chain([None]).collect();
    for pair in ends.windows(2) {
        let gap = pair[0].map_or(0, |tree| tree + 1)..pair[1].unwrap_or(totals.len());
        if gap.is_empty() {
            continue;
        }
        let before: Vec<_> = rows.iter().map(|row| pair[0].map_or(0.0, |tree| row[tree])).collect();
        let after: Vec<_> =
            rows.iter().zip(&before).map(|(row, &kept)| pair[1].map_or(kept, |tree| row[tree])).collect();
        let mut kept: Vec<_> = before.iter().zip(&after).map(|(a, b)| a.min(*b)).collect();
        let base: f64 = kept.iter().sum();
        let [lost, gained] = [&before, &after].map(|sizes| sizes.iter().sum::<f64>() - base);
        // 3, 8, 5 becomes 3, 5, 5.
        let mut lasting = vec![gained; gap.len() + 1];
        (0..gap.len())
            .rev()
            .for_each(|at| lasting[at] = lasting[at + 1].min(totals[gap.start + at] - base).max(0.0));
        let dip = base - totals[gap.clone()].iter().copied().fold(base, f64::min);
        let givers = order::sorted_indices(rows.len(), &mut |a, b| {
            let distance = |row: usize| (kept[row] - dip).abs();
            swings[b].is_some().cmp(&swings[a].is_some()).then(distance(a).total_cmp(&distance(b)))
        });
        let (floors, mut left) = (kept.clone(), lost);
        for (at, index) in gap.enumerate() {
            left = left.min(totals[index] - base - lasting[at]).max(0.0);
            for (row, floor) in floors.iter().enumerate() {
                let moved = (before[row] - floor) * left / lost.max(1.0)
                    + (after[row] - floor) * lasting[at] / gained.max(1.0);
                rows[row][index] = kept[row] + moved;
            }
            let mut rest = totals[index] - rows.iter().map(|row| row[index]).sum::<f64>();
            for row in givers.iter().map(|&row| row as usize) {
                let size = rows[row][index];
                let change = rest.clamp(-size, (swings[row].unwrap_or(0.0) - size).max(0.0));
                (rows[row][index], rest) = (size + change, rest - change);
                // After the last tree, what was freed stays freed.
                kept[row] += if pair[1].is_none() { change.min(0.0) } else { 0.0 };
            }
        }
    }
}
