//! Reads a profile's fields one at a time, so that the limits apply before memory is taken.

use model::{Error, Result};
use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};
use rustc_hash::FxHashMap;

use super::limits;
use super::proto::{Function, Location, Mapping, Sample, ValueType};

/// A field of the type `i64` that names something is an index into `strings`.
#[derive(Default)]
pub struct Profile<'a> {
    pub sample_types: Vec<ValueType>,
    pub mappings: Table<Mapping>,
    pub locations: Table<Location>,
    pub functions: Table<Function>,
    pub strings: Vec<&'a [u8]>,
    pub drop_frames: i64,
    pub keep_frames: i64,
    time_nanos: i64,
    pub duration_nanos: i64,
    /// How much lies between two samples.
    pub period: i64,
    pub comments: Vec<i64>,
    pub default_sample_type: i64,
    /// The fields before any fault.
    pub readable: &'a [u8],
}

/// Entries in the file's order, which are found by their ids.
#[derive(Default)]
pub struct Table<T> {
    pub rows: Vec<T>,
    row_of: FxHashMap<u64, usize>,
}

impl<T> Table<T> {
    fn add(&mut self, id: u64, row: T) -> Result<()> {
        if self.row_of.insert(id, self.rows.len()).is_some() {
            return Err(joined("two entries with one id"));
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn row_of(&self, id: u64) -> Option<usize> {
        self.row_of.get(&id).copied()
    }

    pub fn get(&self, id: u64) -> Option<&T> {
        Some(&self.rows[self.row_of(id)?])
    }
}

/// Two profiles in a row are a valid message, in which the second refers to the names of the first.
fn joined(sign: &str) -> Error {
    Error::new(format!(
        "This pprof file has {sign}, as several profiles in one file do. Write each to a file of its own, and \
         open those together."
    ))
}

enum Value<'a> {
    Number(i64),
    Bytes(&'a [u8]),
}

/// The next field with its tag. None at the end, or at a fault.
fn field<'a>(bytes: &mut &'a [u8]) -> Option<(u32, Value<'a>)> {
    let (tag, wire_type) = decode_key(bytes).ok()?;
    let length = match wire_type {
        WireType::Varint => return Some((tag, Value::Number(decode_varint(bytes).ok()? as i64))),
        WireType::LengthDelimited => usize::try_from(decode_varint(bytes).ok()?).ok()?,
        WireType::ThirtyTwoBit if tag > LAST_TAG => 4,
        WireType::SixtyFourBit if tag > LAST_TAG => 8,
        _ => return None,
    };
    Some((tag, Value::Bytes(bytes.split_off(..length)?)))
}

const SAMPLE_TAG: u32 = 2;
const LAST_TAG: u32 = 15;

impl<'a> Profile<'a> {
    /// Reads all but the samples. What precedes a fault is kept.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        let (mut profile, mut rest, mut places) = (Self::default(), bytes, 0);
        while let Some((tag, value)) = field(&mut rest)
            && profile.add(tag, value, &mut places).transpose()?.is_some()
        {
            let Self { sample_types, mappings, functions, strings, comments, .. } = &profile;
            let named = mappings.rows.len() + functions.rows.len();
            limits::ENTRIES.check(sample_types.len() + named + strings.len() + comments.len())?;
            profile.readable = &bytes[..bytes.len() - rest.len()];
        }
        Ok(profile)
    }

    /// None if the field is damaged.
    fn add(&mut self, tag: u32, value: Value<'a>, places: &mut usize) -> Option<Result<()>> {
        match (tag, value) {
            (1..=LAST_TAG, Value::Bytes(bytes)) if let Err(error) = limits::RECORD.check(bytes.len()) => {
                return Some(Err(error));
            }
            (1, Value::Bytes(bytes)) => self.sample_types.push(Message::decode(bytes).ok()?),
            (3, Value::Bytes(bytes)) => {
                return Mapping::decode(bytes).ok().map(|it| self.mappings.add(it.id, it));
            }
            (4, Value::Bytes(bytes)) => {
                let location = Location::decode(bytes).ok()?;
                let counted = limits::PLACES.add(places, location.lines.len().max(1));
                return Some(counted.and_then(|()| self.locations.add(location.id, location)));
            }
            (5, Value::Bytes(bytes)) => {
                return Function::decode(bytes).ok().map(|it| self.functions.add(it.id, it));
            }
            (6, Value::Bytes(bytes)) => self.strings.push(bytes),
            (7, Value::Number(index)) => self.drop_frames = index,
            (8, Value::Number(index)) => self.keep_frames = index,
            (9, Value::Number(_)) if self.time_nanos != 0 => return Some(Err(joined("two start times"))),
            (9, Value::Number(time)) => self.time_nanos = time,
            (10, Value::Number(time)) => self.duration_nanos = time,
            (12, Value::Number(period)) => self.period = period,
            (13, Value::Number(index)) => self.comments.push(index),
            (13, Value::Bytes(mut packed)) => {
                while !packed.is_empty() {
                    self.comments.push(decode_varint(&mut packed).ok()? as i64);
                }
            }
            (14, Value::Number(index)) => self.default_sample_type = index,
            (1..=6, Value::Number(_)) | (7..=10 | 14, Value::Bytes(_)) => return None,
            _ => {}
        }
        Some(Ok(()))
    }

    /// None for one that is damaged.
    pub fn samples(&self) -> impl Iterator<Item = Option<Sample>> {
        let mut rest = self.readable;
        std::iter::from_fn(move || field(&mut rest)).filter_map(|field| match field {
            (SAMPLE_TAG, Value::Bytes(bytes)) => Some(Sample::decode(bytes).ok()),
            _ => None,
        })
    }
}
