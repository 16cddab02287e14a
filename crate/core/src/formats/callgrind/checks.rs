//! Notices where a file's figures contradict each other.

use super::syntax::{whole_number, words};
use crate::model::{Builder, CallGraph, Metric};

/// The first column in which `totals:` differs from the sum, with both figures. A stated 0 says nothing.
pub fn first_mismatch(totals: &[u8], sums: &[i64]) -> Option<(usize, i64, i64)> {
    words(totals).zip(sums).enumerate().find_map(|(column, (word, &sum))| {
        let size = word.strip_prefix(b"-").unwrap_or(word);
        let stated = i64::try_from(whole_number(size)?).ok()? * if size.len() < word.len() { -1 } else { 1 };
        (stated != 0 && stated != sum).then_some((column, stated, sum))
    })
}

/// Says so if a function that nobody calls costs more, with its calls, than the whole profile.
///
/// That is a warning only in the default metric of a file that is not Callgrind's own. Callgrind's calls
/// are a few events too high whenever it simulates caches, and Xdebug 3's memory hardly ever adds up.
pub fn compare_calls_with_total(graph: &CallGraph, metrics: &[Metric], is_foreign: bool, out: &mut Builder) {
    for (index, metric) in metrics.iter().enumerate() {
        // Less than this does not show in a percentage.
        let limit = metric.total.saturating_add(metric.total / 2000);
        if metric.total < 0 || dearest_root(graph, index, out.symbols.functions().len()) <= limit {
            continue;
        }
        let message = format!(
            "In {}, the file's calls cost more than all its functions together. They are shown as given, \
             so an inclusive share can pass 100%.",
            metric.name
        );
        if index == 0 && is_foreign {
            out.warn(None, &message);
        } else {
            out.add_detail("Note", message.as_bytes());
        }
    }
}

fn dearest_root(graph: &CallGraph, metric: usize, function_count: usize) -> i64 {
    // `None` once a function is known to have a caller.
    let mut costs = vec![Some(0_i64); function_count];
    let add = |sum: &mut Option<i64>, cost| *sum = sum.map(|sum| sum.saturating_add(cost));
    for part in &graph.parts {
        for (entry, own) in part.entries.iter().zip(part.own_in(metric)) {
            add(&mut costs[entry.function.index()], own);
        }
        for (&(from, to), cost) in part.edges.iter().zip(part.edge_costs_in(metric)) {
            let [caller, callee] = [from, to].map(|entry| part.entries[entry as usize].function.index());
            if caller != callee {
                add(&mut costs[caller], cost);
                costs[callee] = None;
            }
        }
    }
    costs.into_iter().flatten().max().unwrap_or(0)
}
