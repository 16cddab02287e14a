//! The rows of the table of lines and of the Pareto table.

use model::{Count, Counts, FrameId, StringId, Symbols};

use super::columns::{Class, Column, address, count, fields, percentage};
use crate::common::text::{file_and_line, words};

impl Class {
    pub const ALL: [Self; 7] = [
        Self::LocalHitm,
        Self::RemoteHitm,
        Self::LocalPeer,
        Self::RemotePeer,
        Self::StoreHit,
        Self::StoreMiss,
        Self::OtherStore,
    ];

    pub fn count(self) -> Count {
        match self {
            Self::LocalHitm => Count::LocalHitm,
            Self::RemoteHitm => Count::RemoteHitm,
            Self::LocalPeer => Count::LocalPeer,
            Self::RemotePeer => Count::RemotePeer,
            Self::StoreHit | Self::StoreMiss | Self::OtherStore => Count::Stores,
        }
    }
}

/// A value for each [`Class`].
pub type ByClass = [i64; Class::ALL.len()];

#[derive(Default)]
pub struct CacheLine {
    pub index: i64,
    pub address: u64,
    /// Exact, as printed.
    pub counts: Counts,
    /// What the percentages of its rows are of. `None` until the Pareto table comes to it.
    pub wholes: Option<ByClass>,
    pub rows: Vec<AccessRow>,
}

#[derive(Default)]
pub struct AccessRow {
    /// In hundredths of a percent.
    pub shares: ByClass,
    pub offset: u64,
    pub code: u64,
    /// Its loads and stores together.
    pub records: Option<i64>,
    pub pid: StringId,
    /// With the thread's name.
    pub tid: Option<(StringId, StringId)>,
    pub frame: FrameId,
}

pub fn table_row(columns: &[Column], text: &[u8]) -> Option<CacheLine> {
    let (mut line, mut words) = (CacheLine::default(), words(text));
    for &column in columns {
        let word = words.next()?;
        match column {
            Column::Index => line.index = count(word)?,
            Column::Address => line.address = address(word)?,
            Column::Loads => line.counts[Count::Loads] = count(word)?,
            Column::Stores => line.counts[Count::Stores] = count(word)?,
            Column::Class(class) if class.count() != Count::Stores => {
                line.counts[class.count()] = count(word)?
            }
            _ => {}
        }
    }
    words.next().is_none().then_some(line)
}

/// The row between dashes that starts a line's part of the Pareto table.
pub fn pareto_head(columns: &[Column], text: &[u8]) -> Option<CacheLine> {
    let mut words = words(text);
    let mut line = CacheLine { index: count(words.next()?)?, ..CacheLine::default() };
    let mut wholes = ByClass::default();
    for column in columns {
        if let Column::Class(class) = *column {
            let value = count(words.next()?)?;
            wholes[class as usize] = value;
            let load = (class.count() != Count::Stores).then_some(Count::Loads);
            for count in [class.count()].into_iter().chain(load) {
                line.counts[count] = line.counts[count].saturating_add(value);
            }
        }
    }
    (line.address, line.wholes) = (address(words.next()?)?, Some(wholes));
    words.next().is_none().then_some(line)
}

/// Tells the rows of accesses from the call graphs between them.
pub fn starts_with_percentage(text: &[u8]) -> bool {
    words(text).next().is_some_and(|word| word.ends_with(b"%"))
}

pub fn access_row(columns: &[Column], text: &[u8], symbols: &mut Symbols) -> Option<AccessRow> {
    let (mut row, mut fields) = (AccessRow::default(), fields(text).peekable());
    let [mut name, mut module, mut source]: [&[u8]; 3] = [&[]; 3];
    for &column in columns.iter().filter(|&&column| column != Column::Index) {
        let mut span = match fields.next() {
            Some(span) => span,
            // The list of nodes comes last, and may be empty.
            None if column == Column::Unused => continue,
            None => return None,
        };
        let field = &text[span.clone()];
        match column {
            Column::Class(class) => row.shares[class as usize] = percentage(field)?,
            Column::Offset => row.offset = address(field)?,
            Column::Code => row.code = address(field)?,
            Column::Records => row.records = Some(count(field)?),
            Column::Pid => row.pid = symbols.add_string(field),
            Column::Tid => {
                // A name can hold two spaces too. A number always follows it.
                let is_number = |field: &[u8]| count(field).is_some() || address(field).is_some();
                while let Some(more) = fields.next_if(|next| !is_number(&text[next.clone()])) {
                    span.end = more.end;
                }
                let mut parts = text[span].splitn(2, |&byte| byte == b':');
                let mut part = || symbols.add_string(parts.next().unwrap_or_default());
                row.tid = Some((part(), part()));
            }
            Column::Symbol => name = if let [b'[', _, b']', b' ', name @ ..] = field { name } else { field },
            Column::Object => module = field,
            Column::Source => source = field,
            _ => {}
        }
    }
    let code = if row.code == 0 { "[unknown]".to_owned() } else { format!("{:#x}", row.code) };
    // Without debug information perf prints `??:0` or `name+12`.
    let (file, line) = file_and_line(source).filter(|&(_, line)| line > 0).unwrap_or_default();
    row.frame =
        symbols.add_stack_frame(if name.is_empty() { code.as_bytes() } else { name }, module, file, line);
    Some(row)
}
