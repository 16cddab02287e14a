use model::{Document, Measure, Result, Section, Unit};
use query::blocks::{Kind, Quantity, Ranked, Ranking, Records, Row, TINY_BYTES, Tally, ranked, short_life};
use query::{Scope, Subject};

use super::block_callers::callers;
use crate::{Amounts, Cells, Column, RowName, Table, text};

const REST: &str = "(other: not in this ranking)";

/// One row for each stack that the ranking lists, and a last one for the rest. An empty `ranking` is the
/// default. The first column has the ranking's id.
pub fn table(document: &Document, scope: &Scope, ranking: &str) -> Result<Table> {
    let records = Records::new(document, scope)?;
    let ranking = Ranking::find(ranking, records.section)?;
    let ranked = ranked(&records, ranking);
    let name = |row: &Row| match row.frames.first() {
        Some(&site) => RowName::Subject(Subject::Frame(site)),
        None => RowName::Text(REST.into()),
    };
    let caption = ranking.by.metric(records.section).map(|metric| {
        let total = text::readable(ranked.total.get(ranking.by), metric.measure);
        format!("{}: {total}. Listed are stacks with {}.", metric.title, rule(ranking.kind, &records))
    });
    let table = Table::new("Site", ranked.rows.iter().map(name), caption.unwrap_or_default());
    Ok(Table { columns: columns(&records, ranking, &ranked), ..table })
}

fn columns(records: &Records, ranking: &Ranking, Ranked { rows, total }: &Ranked) -> Vec<Column> {
    let amounts = |quantity: Quantity| {
        let metric = quantity.metric(records.section)?;
        let is_ranked = quantity == ranking.by;
        let values = rows.iter().map(|row| Some(row.tally.get(quantity)));
        let amounts = Amounts::new(values, metric.measure, is_ranked.then(|| total.get(quantity)));
        let (title, help) = match quantity {
            Quantity::Bytes | Quantity::Blocks => {
                (metric.title.split(' ').next().unwrap_or_default(), "Summed over the whole run.")
            }
            Quantity::Peak => ("At the peak", "Live when the whole heap was largest."),
            Quantity::End => ("At exit", "Still live when the program ended."),
            Quantity::Read => ("Read", "Bytes read from these blocks."),
            Quantity::Written => ("Written", "Bytes written to these blocks."),
        };
        let id = if is_ranked { ranking.id } else { quantity.name() };
        Some(Column::new(id, title, help, amounts.additive()))
    };
    let averages = |id, title: &str, help: &str, measure, value: fn(&Tally) -> Option<f64>| {
        let values = rows.iter().map(|row| value(&row.tally)).collect();
        Column::new(id, title, help, Cells::Averages { values, measure })
    };
    let is_about_accesses = matches!(ranking.by, Quantity::Read | Quantity::Written)
        || matches!(ranking.kind, Kind::ZeroAccess | Kind::LowAccess);

    let others = [Quantity::Bytes, Quantity::Blocks].into_iter().filter(|&other| other != ranking.by);
    let mut columns: Vec<_> = [ranking.by].into_iter().chain(others).filter_map(amounts).collect();
    let size = Quantity::Bytes.metric(records.section).map(|metric| metric.measure).unwrap_or_default();
    columns.push(averages("size", "Avg. size", "The average size.", size, Tally::average_size));
    if is_about_accesses {
        let help = |verb| format!("How often the average byte was {verb}.");
        let read = |row: &Tally| row.per_byte(Quantity::Read);
        let written = |row: &Tally| row.per_byte(Quantity::Written);
        columns.push(averages("read_rate", "Reads/byte", &help("read"), Measure::default(), read));
        columns.push(averages("write_rate", "Writes/byte", &help("written"), Measure::default(), written));
    } else if records.has(Quantity::End) {
        let time = records.blocks.time;
        let title = if time.unit == Unit::Instructions { "Avg. life (instr.)" } else { "Avg. life" };
        let run = text::with_unit(records.blocks.end_time, time);
        let help = format!("The average time from allocation to release or exit. The run took {run}.");
        columns.push(averages("lifetime", title, &help, time, Tally::average_lifetime));
    }
    let callers = callers(rows, records.symbols).into_iter().zip((0..rows.len() as i64).rev()).collect();
    let help = "The caller and its line, then the first frame that tells this stack from a similar one.";
    columns.push(Column::new("callers", "Called from", help, Cells::Texts(callers)));
    columns
}

/// The id, the metric and the title of each ranking that the section has the data for.
pub fn rankings(section: &Section) -> Vec<(&'static str, &'static str, String)> {
    let titled = |ranking: &Ranking| {
        let words = match ranking.kind {
            Kind::Any => "",
            Kind::Tiny => ": tiny",
            Kind::ShortLived => ": short-lived",
            Kind::ZeroAccess => ": never read or never written",
            Kind::LowAccess => ": low access",
            Kind::HighAccess => ": high access",
        };
        Some((ranking.id, ranking.by.name(), format!("{}{words}", ranking.by.metric(section)?.title)))
    };
    Ranking::offered(section).filter_map(titled).collect()
}

/// The rule in words, to follow "Stacks with".
fn rule(kind: Kind, Records { section, blocks, .. }: &Records) -> String {
    let test = match kind {
        Kind::Any => return "at least 1% of it".to_owned(),
        Kind::Tiny => {
            let size = Quantity::Bytes.metric(section).map(|metric| metric.measure).unwrap_or_default();
            format!("an average size of at most {}", text::exact(TINY_BYTES as i64, size))
        }
        Kind::ShortLived => {
            format!("an average lifetime of at most {}", text::exact(short_life(blocks), blocks.time))
        }
        Kind::ZeroAccess => "no reads or no writes".to_owned(),
        Kind::LowAccess => "both reads and writes, but at most 0.4 of either per byte".to_owned(),
        Kind::HighAccess => "at least 1,000 reads or writes per byte".to_owned(),
    };
    format!("at least 0.5% of it and {test}")
}
