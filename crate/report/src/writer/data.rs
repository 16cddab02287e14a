//! Results and tables for programs, with every digit of their numbers.

use model::{Measure, Unit};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::Listed;
use super::escape::csv_text;
use crate::text::{self, printable};
use crate::{Cells, Column};

/// Escapes more than JSON demands, so that the text is harmless in a terminal or a `<script>` too.
pub fn json(value: &impl Serialize) -> String {
    let mut escaped = String::new();
    for character in serde_json::to_string_pretty(value).unwrap_or_default().chars() {
        let is_plain = matches!(character, '\n' | ' '..='~')
            || printable(character.encode_utf8(&mut [0; 4])).chars().eq([character]);
        match is_plain && character != '<' {
            true => escaped.push(character),
            false => escaped += &format!("\\u{:04x}", u32::from(character)),
        }
    }
    escaped + "\n"
}

#[derive(Serialize)]
pub struct TableData<'a> {
    caption: &'a str,
    columns: Vec<Head<'a>>,
    rows: Vec<Fields>,
}

#[derive(Serialize)]
struct Head<'a> {
    id: &'static str,
    title: &'a str,
    unit: &'static str,
}

/// Each with its column's id.
struct Fields(Vec<(&'static str, Option<Value>)>);

#[derive(Serialize)]
#[serde(untagged)]
enum Value {
    Number(Box<RawValue>),
    Text(String),
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, value)| (id, value)))
    }
}

impl<'a> TableData<'a> {
    pub fn new(listed: &Listed<'a>) -> Self {
        let columns = listed.table.columns.iter().filter(|column| !matches!(column.cells, Cells::Sparks(_)));
        Self {
            caption: listed.table.caption.trim(),
            columns: columns.map(|it| Head { id: it.id, title: &it.title, unit: unit_of(it) }).collect(),
            rows: listed.rows().iter().map(|&row| fields(listed, row as usize)).collect(),
        }
    }
}

pub fn csv(listed: &Listed) -> String {
    let line = |cells: Vec<String>| cells.join(",") + "\r\n";
    let head = |(id, _): &(&str, _)| match listed.table.column(id).map_or("", unit_of) {
        "" => (*id).to_owned(),
        unit => format!("{id} ({unit})"),
    };
    let cell = |(_, value): &(_, Option<Value>)| match value {
        None => String::new(),
        Some(Value::Number(digits)) => digits.get().to_owned(),
        Some(Value::Text(text)) => csv_text(text),
    };
    let mut rows = listed.rows().iter().map(|&row| fields(listed, row as usize).0).peekable();
    let heads = line(rows.peek().into_iter().flatten().map(head).collect());
    rows.fold(heads, |text, fields| text + &line(fields.iter().map(cell).collect()))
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

fn fields(&Listed { table, symbols, .. }: &Listed, row: usize) -> Fields {
    let digits = |digits: String| RawValue::from_string(digits).ok().map(Value::Number);
    let number = |value, decimals| {
        digits(text::exact(value, Measure { unit: Unit::Count, decimals }).replace(',', ""))
    };
    let real = |value: f64, measure: Measure| match value.abs() < 1e15 {
        true => number((value * 1000.0).round() as i64, measure.decimals + 3),
        false => digits((value as i128 / 10_i128.pow(measure.decimals.into())).to_string()),
    };
    let words = |text: String| Some(Value::Text(text));
    let name = &table.rows[row];
    let mut fields =
        vec![("name", words(name.text(symbols).into_owned())), ("place", words(name.label(symbols).place))];
    fields.extend(table.branches.get(row).map(|branch| ("depth", number(branch.depth.into(), 0))));
    let mut approximate = Vec::new();
    for column in &table.columns {
        let value = match &column.cells {
            Cells::Amounts(amounts) => {
                approximate.extend(amounts.is_approximate(row).then_some(column.id));
                amounts.values[row].and_then(|value| number(value, amounts.measure.decimals))
            }
            Cells::Averages { values, measure } => values[row].and_then(|value| real(value, *measure)),
            Cells::Estimates(values) => {
                approximate.push(column.id);
                real(values[row], Measure::default())
            }
            Cells::Texts(texts) => words(texts[row].0.clone()),
            Cells::Relatives(values) => match values[row].percent() {
                Some(percent) => real(percent, Measure::default()),
                None => words(text::relative_text(values[row])),
            },
            Cells::Sparks(_) => continue,
        };
        fields.push((column.id, value));
    }
    fields.push(("approximate", words(approximate.join(" "))));
    Fields(fields)
}
