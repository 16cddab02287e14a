//! Allocation sites over the whole run, and between two snapshots.

use model::{Snapshots, Unit, order, sum};
use query::history::{classify, spacetime};
use query::{Site, Subject};

use super::{Amounts, Cells, RowName, Table};
use crate::text;

/// Bars in a sparkline.
pub const SPARK_BARS: usize = 40;

fn bytes(values: impl Iterator<Item = i64>, whole: Option<i64>) -> Amounts {
    Amounts::new(values.map(Some), Unit::Bytes.into(), whole).additive()
}

fn names<'a>(sites: impl Iterator<Item = &'a Site>) -> impl Iterator<Item = RowName> {
    sites.map(|site| RowName::Subject(Subject::Function(site.function)))
}

/// Each bar is the most that was measured in its time, or else the lower of the measurements around it.
fn sparkline(site: &Site, heap: &Snapshots, detailed: &[usize]) -> Vec<u8> {
    let time = |index: usize| heap.snapshots[index].time as f64;
    let (start, end) = (time(detailed[0]), time(detailed[detailed.len() - 1]));
    let bar_of = |index: usize| {
        (((time(index) - start) / (end - start).max(1.0) * SPARK_BARS as f64) as usize).min(SPARK_BARS - 1)
    };
    let mut bars = vec![0; SPARK_BARS];
    for &(index, bytes) in &site.points {
        let height = |bytes: i64| (bytes as f64 / site.largest.max(1) as f64 * 100.0).ceil() as u8;
        let bar = bar_of(index as usize);
        bars[bar] = bars[bar].max(height(bytes));
        if let Some(&next) = detailed.get(detailed.partition_point(|&other| other <= index as usize)) {
            let gap = bars.iter_mut().take(bar_of(next)).skip(bar + 1);
            gap.for_each(|level| *level = height(bytes.min(site.bytes_at(next))));
        }
    }
    bars
}

pub fn site_table(heap: &Snapshots, sites: &[Site]) -> Table {
    let detailed: Vec<_> =
        (0..heap.snapshots.len()).filter(|&index| heap.snapshots[index].is_detailed()).collect();
    let (Some(&first), Some(&last)) = (detailed.first(), detailed.last()) else { return Table::default() };
    let peak = heap.peak();
    let [first_number, last_number, peak_number] =
        [first, last, peak].map(|index| heap.snapshots[index].number);
    let at =
        |index: usize| bytes(sites.iter().map(|site| site.bytes_at(index)), Some(heap.snapshots[index].heap));
    let trend = |site: &Site| match classify(site, heap).filter(|_| !site.function.is_placeholder()) {
        Some(trend) => (trend.name().to_owned(), 4 - trend as i64),
        None => ("–".to_owned(), 0),
    };
    let areas: Vec<_> = sites.iter().map(|site| spacetime(site, heap, &detailed)).collect();
    let time_unit = match heap.time.unit {
        Unit::Instructions => "instructions",
        Unit::Bytes => "bytes allocated and freed",
        Unit::Seconds => "seconds",
        _ => "milliseconds",
    };
    let growth = sites.iter().map(|site| site.bytes_at(last).saturating_sub(site.bytes_at(first)));
    let sparks =
        Cells::Sparks(sites.iter().map(|site| (sparkline(site, heap, &detailed), site.largest)).collect());
    let caption = format!(
        "The end is snapshot {last_number}, the last detailed one; growth is since snapshot {first_number}, the first. \
         Percentages are of the heap at that time, or of all spacetime (bytes × {time_unit}). \
         A site reads 0 where it is below the profiler's threshold."
    );
    let mut table = Table::new("Site", names(sites.iter()), caption);
    let help = "Its size from the first detailed snapshot to the last, scaled to its own maximum.";
    table.add("history", "History", help, sparks);
    table.add("trend", "Trend", "The shape of its history.", Cells::Texts(sites.iter().map(trend).collect()));
    let help = |number| format!("Its bytes at snapshot {number}, and their share of that heap.");
    table.add("peak", "At the peak", &help(peak_number), at(peak));
    table.add("end", "At the end", &help(last_number), at(last));
    let help = format!("The change from snapshot {first_number} to {last_number}.");
    table.add("growth", "Growth", &help, bytes(growth, None).signed());
    let help = format!(
        "Bytes × {time_unit}, counting each gap between detailed snapshots with its lower end, and its share of all sites' spacetime."
    );
    table.add("spacetime", "Spacetime", &help, Cells::Estimates(areas));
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
