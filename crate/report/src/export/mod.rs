//! Tables and stacks as text for other programs. Whatever a name contains, it stays text in each of them.

mod escape;
mod folded;

pub use escape::markdown_text;
use escape::{csv_text, json_text, markdown_cell};
use model::{Measure, Symbols, Unit};
use serde::Deserialize;

use crate::tables::cell;
use crate::text;
use crate::{Cells, Column, Table};
pub use folded::folded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum TextFormat {
    #[default]
    Csv,
    Json,
    Markdown,
}

enum Value {
    Empty,
    /// With every digit, and no separators.
    Number(String),
    Text(String),
}

/// `shown` are the rows to write, in order.
pub fn export(table: &Table, symbols: &Symbols, shown: &[u32], format: TextFormat) -> String {
    let columns: Vec<_> =
        table.columns.iter().filter(|column| !matches!(column.cells, Cells::Sparks(_))).collect();
    if format == TextFormat::Markdown {
        return markdown(table, &columns, symbols, shown);
    }
    let mut lines = Vec::new();
    for (index, row) in shown.iter().enumerate() {
        let fields = fields(table, &columns, symbols, *row as usize);
        let list = |field: &dyn Fn(&str, &Value) -> String| {
            fields.iter().map(|(id, value)| field(id, value)).collect::<Vec<_>>().join(",")
        };
        if format == TextFormat::Json {
            let members = list(&|id, value| format!("\"{id}\":{}", write(value, json_text, "null")));
            lines.push(format!("{{{members}}}"));
            continue;
        }
        if index == 0 {
            let unit = |id: &str| table.column(id).map_or("", unit_of);
            lines.push(list(&|id, _| {
                if unit(id).is_empty() { id.to_owned() } else { format!("{id} ({})", unit(id)) }
            }));
        }
        lines.push(list(&|_, value| write(value, csv_text, "")));
    }
    if format == TextFormat::Csv {
        return lines.join("\r\n") + "\r\n";
    }
    let head = |column: &&Column| {
        let (id, title, unit) = (column.id, json_text(&column.title), unit_of(column));
        format!(r#"{{"id":"{id}","title":{title},"unit":"{unit}"}}"#)
    };
    let heads = columns.iter().map(head).collect::<Vec<_>>().join(",");
    let (caption, rows) = (json_text(table.caption.trim()), lines.join(",\n"));
    format!("{{\"caption\":{caption},\n\"columns\":[{heads}],\n\"rows\":[\n{rows}\n]}}\n")
}

fn write(value: &Value, escape: fn(&str) -> String, empty: &str) -> String {
    match value {
        Value::Empty => empty.to_owned(),
        Value::Number(digits) => digits.clone(),
        Value::Text(text) => escape(text),
    }
}

fn unit_of(column: &Column) -> &'static str {
    let unit = match &column.cells {
        Cells::Relatives(_) => Unit::Percent,
        Cells::Amounts(crate::Amounts { measure, .. }) | Cells::Averages { measure, .. } => measure.unit,
        _ => return "",
    };
    match unit {
        Unit::Bytes => "bytes",
        Unit::Percent => "percent",
        Unit::Seconds => "s",
        Unit::Milliseconds => "ms",
        Unit::Microseconds => "us",
        Unit::TenNanoseconds => "10ns",
        Unit::Nanoseconds => "ns",
        Unit::Calls => "",
        unit => text::noun(unit),
    }
}

fn fields(table: &Table, columns: &[&Column], symbols: &Symbols, row: usize) -> Vec<(&'static str, Value)> {
    let number = |value, decimals| {
        Value::Number(text::exact(value, Measure { unit: Unit::Count, decimals }).replace(',', ""))
    };
    let real = |value: f64, measure: Measure| match value.abs() < 1e15 {
        true => number((value * 1000.0).round() as i64, measure.decimals + 3),
        false => Value::Number((value as i128 / 10_i128.pow(measure.decimals.into())).to_string()),
    };
    let label = table.rows[row].label(symbols);
    let mut fields = vec![
        ("name", Value::Text(table.rows[row].text(symbols).into_owned())),
        ("place", Value::Text(label.place)),
    ];
    fields.extend(table.branches.get(row).map(|branch| ("depth", number(branch.depth.into(), 0))));
    let mut approximate = Vec::new();
    for column in columns {
        let value = match &column.cells {
            Cells::Amounts(amounts) => {
                approximate.extend(amounts.is_approximate(row).then_some(column.id));
                amounts.values[row].map(|value| number(value, amounts.measure.decimals))
            }
            Cells::Averages { values, measure } => values[row].map(|value| real(value, *measure)),
            Cells::Estimates(values) => {
                approximate.push(column.id);
                Some(real(values[row], Measure::default()))
            }
            Cells::Texts(texts) => Some(Value::Text(texts[row].0.clone())),
            Cells::Relatives(values) => Some(match values[row].percent() {
                Some(percent) => real(percent, Measure::default()),
                None => Value::Text(text::relative_text(values[row])),
            }),
            Cells::Sparks(_) => None,
        };
        fields.push((column.id, value.unwrap_or(Value::Empty)));
    }
    fields.push(("approximate", Value::Text(approximate.join(" "))));
    fields
}

fn markdown(table: &Table, columns: &[&Column], symbols: &Symbols, shown: &[u32]) -> String {
    let mut text = format!("| {} |", table.name_title);
    columns.iter().for_each(|column| text += &format!(" {} |", markdown_cell(&column.title)));
    text += &format!("\n| --- |{}\n", " ---: |".repeat(columns.len()));
    let wholes: Vec<_> = columns.iter().map(|column| column.estimated_whole()).collect();
    for row in shown.iter().map(|&row| row as usize) {
        let label = table.rows[row].label(symbols);
        let indent = "· ".repeat(table.branches.get(row).map_or(0, |branch| branch.depth.min(40) as usize));
        let line = table.rows[row].code().map(|line| format!("{}: ", line.gutter)).unwrap_or_default();
        let place =
            if label.short_place.is_empty() { String::new() } else { format!(" ({})", label.short_place) };
        text += &format!("| {indent}{line}{} |", markdown_cell(&(label.short + &place)));
        for (column, &whole) in columns.iter().zip(&wholes) {
            let cell = cell(column, row, whole);
            let share = cell.share.map(|share| format!(" ({share})")).unwrap_or_default();
            text += &format!(" {} |", markdown_cell(&(cell.text + &share)));
        }
        text.push('\n');
    }
    text + &format!("\n{}\n", markdown_text(table.caption.trim()))
}
