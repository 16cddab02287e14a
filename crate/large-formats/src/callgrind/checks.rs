//! Notices where a file's figures contradict each other.

use model::{Builder, CallGraph, FunctionId, Loss, Metric, Part, add_to};
use rustc_hash::FxHashMap;

use super::number::number;
use crate::common::parsing::parse_all;
use crate::common::text::words;

/// The first column in which `totals:` differs from the sum, with both figures. A stated 0 says nothing.
pub fn first_mismatch(totals: &[u8], sums: &[i64]) -> Option<(usize, i64, i64)> {
    words(totals).zip(sums).enumerate().find_map(|(column, (word, &sum))| {
        let size = word.strip_prefix(b"-").unwrap_or(word);
        let stated = i64::try_from(parse_all(number, size)?).ok()?;
        let stated = if size.len() < word.len() { -stated } else { stated };
        (stated != 0 && stated != sum).then_some((column, stated, sum))
    })
}

/// Where its clock steps back, Xdebug 2.0 writes the negative time plus 2^32.
pub fn compare_time_with_summary(sum: i64, summary: &[u8], line: u64, out: &mut Builder) {
    if let Some((_, stated, sum)) = first_mismatch(summary, &[sum])
        && sum.saturating_sub(stated) >= 1 << 31
    {
        let message = format!(
            "The run took {stated} µs, but its cost lines add up to {sum}. Xdebug wrote a negative time as a \
             huge one, so the largest costs are wrong. Record again."
        );
        out.warn(Loss::Data, Some(line), &message);
    }
}

/// Says so if a function that nobody calls costs more, with its calls, than the whole profile.
///
/// That is a warning only in the default metric of a file that is not Callgrind's own. Callgrind's calls
/// are a few events too high whenever it simulates caches, and Xdebug 3's memory hardly ever adds up.
pub fn compare_calls_with_total(graph: &CallGraph, metrics: &[Metric], is_foreign: bool, out: &mut Builder) {
    if graph.parts.iter().all(|part| part.edges.is_empty()) {
        return;
    }
    let largest = largest_root_costs(graph, metrics.len(), out.symbols.functions().len());
    for (index, metric) in metrics.iter().enumerate() {
        // Less than this does not show in a percentage.
        let limit = metric.total.saturating_add(metric.total / 2000);
        if metric.total < 0 || largest[index] <= limit {
            continue;
        }
        let message = format!(
            "In {}, the file's calls cost more than all its functions together. They are shown as given, \
             so an inclusive share can pass 100%.",
            metric.name
        );
        if index == 0 && is_foreign {
            out.warn(Loss::None, None, &message);
        } else {
            out.add_detail("Note", message.as_bytes());
        }
    }
}

/// For each metric, the largest inclusive cost of a function that has no caller.
#[inline(never)] // Or a browser optimizes all of `finish` for this loop.
fn largest_root_costs(graph: &CallGraph, metrics: usize, functions: usize) -> Vec<i64> {
    let ends =
        |part: &Part, &(from, to): &(u32, u32)| [from, to].map(|entry| part.entries[entry as usize].function);
    let mut is_called = vec![false; functions];
    for part in &graph.parts {
        for [caller, callee] in part.edges.iter().map(|edge| ends(part, edge)) {
            is_called[callee.index()] |= caller != callee;
        }
    }
    let mut sums = FxHashMap::<(FunctionId, usize), i64>::default();
    for part in &graph.parts {
        let width = part.metrics.len();
        let self_costs =
            part.entries.iter().map(|entry| entry.function).zip(part.self_costs.chunks_exact(width));
        let calls = part.edges.iter().map(|edge| ends(part, edge)).zip(part.edge_costs.chunks_exact(width));
        let calls =
            calls.filter_map(|([caller, callee], costs)| (caller != callee).then_some((caller, costs)));
        for (root, costs) in self_costs.chain(calls).filter(|(function, _)| !is_called[function.index()]) {
            for (&metric, &cost) in part.metrics.iter().zip(costs) {
                add_to(sums.entry((root, metric)).or_default(), cost);
            }
        }
    }
    let mut largest = vec![0; metrics];
    sums.into_iter().for_each(|((_, metric), sum)| largest[metric] = largest[metric].max(sum));
    largest
}
