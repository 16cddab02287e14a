//! Allocation sites over the whole run, and between two snapshots.

use model::{Snapshots, Unit, order, sum};
use query::history::Histories;
use query::{Site, Subject};

use super::{Amounts, Cells, RowName, Table};
use crate::text;

/// Bars in a sparkline.
pub const SPARK_BARS: usize = 40;
pub(super) const UNATTRIBUTED: &str = "(other: site not recorded)";

fn bytes(values: impl Iterator<Item = i64>, whole: Option<i64>) -> Amounts {
    Amounts::new(values.map(Some), Unit::Bytes.into(), whole).additive()
}

fn names<'a>(sites: impl Iterator<Item = &'a Site>) -> impl Iterator<Item = RowName> {
    sites.map(|site| RowName::Subject(Subject::Function(site.function)))
}

/// Each bar is the most that the site holds in its time.
fn sparkline(site: usize, histories: &Histories, heap: &Snapshots) -> Vec<u8> {
    let bar_of = |index: usize| ((heap.elapsed(index) * SPARK_BARS as f64) as usize).min(SPARK_BARS - 1);
    let largest = histories.sites[site].largest.max(1) as f64;
    let mut bars = vec![0; SPARK_BARS];
    for ends in histories.stretches(site) {
        let heights =
            ends.map(|index| (histories.estimate(site, index) / largest * 100.0).ceil().min(100.0) as u8);
        let [first, last] = ends.map(bar_of);
        let between = (first + 1..last).map(|bar| (bar, heights[0].min(heights[1])));
        for (bar, height) in between.chain([(first, heights[0]), (last, heights[1])]) {
            bars[bar] = bars[bar].max(height);
        }
    }
    bars
}

pub fn site_table(heap: &Snapshots, histories: &Histories) -> Table {
    let (sites, end, peak) = (&histories.sites, histories.end, heap.fullest());
    let Some(first) = histories.detailed_around(0)[1] else { return Table::default() };
    let [first_number, end_number, peak_number] =
        [first, end, peak].map(|index| heap.snapshots[index].number);
    // The last row holds what the snapshot at the end gives to no site.
    let unattributed = Some(histories.unknown_at_end()).filter(|&bytes| bytes > 0);
    let rows = || (0..sites.len()).map(Some).chain(unattributed.map(|_| None));
    let is_measured = heap.snapshots[end].is_detailed();
    let at_end =
        |site: Option<usize>| site.map_or(unattributed.unwrap_or(0), |site| histories.known_at_end(site));
    let measured = |site: Option<usize>, index| site.map_or(0, |site| sites[site].bytes_at(index));
    let estimated = |amounts| Amounts { approximate: rows().map(|_| !is_measured).collect(), ..amounts };
    let trend = |site: Option<usize>| {
        let named = site.filter(|&site| !sites[site].function.is_placeholder());
        match named.and_then(|site| histories.shape(site)) {
            Some(episode) => (episode.shape.name().to_owned(), 4 - episode.shape as i64),
            None => ("–".to_owned(), 0),
        }
    };
    let time_unit = match heap.time.unit {
        Unit::Instructions => "instructions",
        Unit::Bytes => "bytes allocated and freed",
        Unit::Calls => "calls of the allocator",
        Unit::Seconds => "seconds",
        _ => "milliseconds",
    };
    let spark = |site: Option<usize>| {
        site.map_or((Vec::new(), 0), |it| (sparkline(it, histories, heap), sites[it].largest))
    };
    let caption = format!(
        "The end is snapshot {end_number}, the last before the teardown{}. Percentages are of the heap at that time, \
         or of all spacetime. A site reads 0 where it is below the profiler's threshold.",
        if is_measured { "" } else { "; it has no tree, so ≈ marks an estimate" }
    );
    let names = names(sites.iter()).chain(unattributed.map(|_| RowName::Text(UNATTRIBUTED.into())));
    let mut table = Table::new("Site", names, caption);
    let help =
        "Its size over the run, scaled to its own maximum. Between detailed snapshots it is an estimate.";
    table.add("history", "History", help, Cells::Sparks(rows().map(spark).collect()));
    table.add("trend", "Trend", "The shape of its history.", Cells::Texts(rows().map(trend).collect()));
    let help = |number| format!("Its bytes at snapshot {number}, and their share of that heap.");
    let whole = |index: usize| Some(histories.totals[index].round() as i64);
    table.add(
        "peak",
        "At the peak",
        &help(peak_number),
        bytes(rows().map(|site| measured(site, peak)), whole(peak)),
    );
    table.add("end", "At the end", &help(end_number), estimated(bytes(rows().map(at_end), whole(end))));
    let help = format!("The change from snapshot {first_number}, the first detailed one, to {end_number}.");
    let growth = rows().map(|site| at_end(site).saturating_sub(measured(site, first)));
    table.add("growth", "Growth", &help, estimated(bytes(growth, None).signed()));
    let help = format!(
        "Bytes × {time_unit}, which is the area of its band in the graph, and its share of all sites' spacetime."
    );
    let areas = rows().map(|site| site.map_or(0.0, |site| histories.spacetime(site, heap)));
    table.add("spacetime", "Spacetime", &help, Cells::Estimates(areas.collect()));
    table
}

/// What changed from one detailed snapshot to another, largest change first.
pub fn change_table(heap: &Snapshots, sites: &[Site], from: usize, to: usize) -> Table {
    let change = |site: &Site| site.bytes_at(to).saturating_sub(site.bytes_at(from));
    let mut changed: Vec<_> = sites.iter().filter(|site| change(site) != 0).collect();
    order::sort_by(&mut changed, |a, b| order::by_magnitude(change(a), change(b)));
    let [from_number, to_number] = [from, to].map(|index| heap.snapshots[index].number);
    let total = sum(changed.iter().map(|site| change(site)));
    let verb = if total < 0 { "shrank" } else { "grew" };
    let size = text::size(total.saturating_abs());
    let caption = format!("From snapshot {from_number} to {to_number} these sites {verb} by {size} in all.");
    let mut table = Table::new("Site", names(changed.iter().copied()), caption);
    for (id, index, number) in [("before", from, from_number), ("after", to, to_number)] {
        let sizes = bytes(changed.iter().map(|site| site.bytes_at(index)), None);
        table.add(id, &format!("Snapshot {number}"), "Its bytes at that snapshot.", sizes);
    }
    let changes = bytes(changed.iter().map(|site| change(site)), None);
    table.add("change", "Change", "The second less the first.", changes.signed());
    table
}
