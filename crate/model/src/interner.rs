//! Tables that store each distinct value once, numbered in order of first appearance.

use std::hash::{BuildHasher, Hash};

use educe::Educe;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::bytes::is_same;

/// Cannot fail in wasm, where sizes have 32 bits. Elsewhere, stopping is better than a wrong name.
#[inline]
fn offset(length: usize) -> u32 {
    u32::try_from(length).expect("a table holds less than 4 GiB")
}

#[derive(Clone, Debug, Educe, Serialize)]
#[educe(Default(bound(false)), PartialEq)]
pub struct Interner<T> {
    rows: Vec<T>,
    #[educe(PartialEq(ignore))]
    #[serde(skip)]
    lookup: HashTable<u32>,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn with_capacity(rows: usize) -> Self {
        Self { rows: Vec::with_capacity(rows), lookup: HashTable::with_capacity(rows) }
    }

    #[inline]
    pub fn intern(&mut self, value: T) -> u32 {
        let Self { rows, lookup } = self;
        let is_same = |&row: &u32| rows[row as usize] == value;
        let rehash = |&row: &u32| FxBuildHasher.hash_one(&rows[row as usize]);
        let new = offset(rows.len());
        let row = *lookup.entry(FxBuildHasher.hash_one(&value), is_same, rehash).or_insert(new).get();
        if row == new {
            rows.push(value);
        }
        row
    }

    /// Adds a row that is not found by its value.
    pub fn push(&mut self, value: T) -> u32 {
        self.rows.push(value);
        offset(self.rows.len() - 1)
    }

    /// The row is no longer found by its value.
    pub fn replace(&mut self, row: u32, value: T) {
        self.rows[row as usize] = value;
    }

    #[inline]
    pub fn rows(&self) -> &[T] {
        &self.rows
    }
}

/// Byte strings, end to end in one buffer. Parsers also use it to remember lines they have seen.
#[derive(Clone, Debug, Default, Educe)]
#[educe(PartialEq)]
pub struct TextInterner {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    #[educe(PartialEq(ignore))]
    lookup: HashTable<u32>,
}

#[inline]
fn slice<'a>(bytes: &'a [u8], ends: &[u32], row: u32) -> &'a [u8] {
    let start = row.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &bytes[start as usize..ends[row as usize] as usize]
}

impl TextInterner {
    /// A new text gets the number that [`len`](Self::len) gave before the call.
    pub fn intern(&mut self, text: &[u8]) -> u32 {
        let Self { bytes, ends, lookup } = self;
        let is_same = |&row: &u32| is_same(slice(bytes, ends, row), text);
        let rehash = |&row: &u32| FxBuildHasher.hash_one(slice(bytes, ends, row));
        let new = ends.len() as u32;
        let row = *lookup.entry(FxBuildHasher.hash_one(text), is_same, rehash).or_insert(new).get();
        if row == new {
            bytes.extend_from_slice(text);
            ends.push(offset(bytes.len()));
        }
        row
    }

    pub fn find(&self, text: &[u8]) -> Option<u32> {
        self.lookup.find(FxBuildHasher.hash_one(text), |&row| is_same(self.get(row), text)).copied()
    }

    #[inline]
    pub fn get(&self, row: u32) -> &[u8] {
        slice(&self.bytes, &self.ends, row)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}
