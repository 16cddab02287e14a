//! What a heap recording cannot tell, and how to record one that can.

use model::{Placeholder, Snapshots};
use query::history::ENOUGH_DETAILED;
use query::{Site, is_at_least};

use super::phrase::{share, size};
use super::{Finding, Link};

/// Percentages of the heap.
const MOST_BELOW_THRESHOLD: u8 = 20;
const MOST_ABOVE_PEAK: u8 = 105;

pub fn findings(heap: &Snapshots, sites: &[Site]) -> Vec<Finding> {
    let snapshots = &heap.snapshots;
    let mut findings = Vec::new();
    if snapshots.iter().all(|snapshot| snapshot.heap == 0) {
        return findings;
    }
    let mut add = |index: usize, fact: String, option: &str| {
        let text = if heap.is_converted { fact } else { format!("{fact} Record with {option}.") };
        findings.push(Finding::new("limits", text, Link::to_snapshot(index)));
    };
    let (peak, largest) = (heap.peak(), heap.largest());
    let detailed = snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    if detailed < ENOUGH_DETAILED {
        let fact = match detailed {
            0 => "No snapshot is detailed, so no function can be named.".to_owned(),
            1 => "Only one snapshot is detailed, too few to tell which site grows.".to_owned(),
            _ => format!("Only {detailed} snapshots are detailed, too few to be sure which site grows."),
        };
        add(peak, fact, "--detailed-freq=1");
    } else if !snapshots[largest].is_detailed()
        && is_at_least(snapshots[largest].heap, MOST_ABOVE_PEAK, snapshots[peak].heap.max(1))
    {
        let fact = format!(
            "The heap is largest at snapshot {} ({}), which names no functions; the largest that does has {}.",
            snapshots[largest].number,
            size(snapshots[largest].heap),
            size(snapshots[peak].heap)
        );
        add(largest, fact, "--detailed-freq=1");
    }
    let hidden = sites.iter().find(|site| site.function == Placeholder::BelowThreshold.function());
    let (hidden, total) = (hidden.map_or(0, |site| site.bytes_at(peak)), snapshots[peak].heap);
    if hidden > 0 && is_at_least(hidden, MOST_BELOW_THRESHOLD, total) {
        let share = share(hidden, total, "the heap at the peak");
        let fact = format!("Stacks below the profiler's threshold hide {}{share}.", size(hidden));
        add(peak, fact, "a lower --threshold, such as 0.1");
    }
    findings
}
