//! How the tables with an index go into a [`transfer`](crate::transfer) buffer: rows are stored, and
//! indices are built again.

use std::hash::Hash;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{FrameId, Interner, StackId, Stacks, TextInterner};

/// A column that is copied in one piece, where serde would visit a `Vec<u8>` byte by byte.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(<&[u8]>::deserialize(deserializer)?.to_vec()))
    }
}

impl<T: Serialize + Hash + Eq> Serialize for Interner<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Hash + Eq> Deserialize<'de> for Interner<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut interner = Self::default();
        for row in Vec::<T>::deserialize(deserializer)? {
            interner.intern(row);
        }
        Ok(interner)
    }
}

struct Text<'a>(&'a [u8]);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for TextInterner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len() as u32).map(|row| Text(self.get(row))))
    }
}

impl<'de> Deserialize<'de> for TextInterner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut interner = Self::default();
        for text in Vec::<&[u8]>::deserialize(deserializer)? {
            interner.intern(text);
        }
        Ok(interner)
    }
}

/// A parent is stored as its distance, which is mostly 1 and then takes one byte.
impl Serialize for Stacks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(|(stack, parent, frame)| (stack.0 - parent.0, frame)))
    }
}

impl<'de> Deserialize<'de> for Stacks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut stacks = Self::default();
        for (distance, frame) in Vec::<(u32, FrameId)>::deserialize(deserializer)? {
            let parent = (stacks.count() as u32).checked_sub(distance).filter(|_| distance > 0);
            stacks.child(StackId(parent.ok_or_else(|| D::Error::custom("no such parent"))?), frame);
        }
        Ok(stacks)
    }
}

/// For a long column of numbers, which is copied as it is and not decoded one varint at a time.
pub(super) mod raw {
    use serde::{Deserialize, Deserializer, Serializer};

    pub trait Number: Copy {
        fn put(self, bytes: &mut Vec<u8>);
        fn column(bytes: &[u8]) -> Vec<Self>;
    }

    macro_rules! number {
        ($($type:ty),*) => {$(
            impl Number for $type {
                fn put(self, bytes: &mut Vec<u8>) {
                    bytes.extend_from_slice(&self.to_le_bytes());
                }

                fn column(bytes: &[u8]) -> Vec<Self> {
                    bytes.as_chunks().0.iter().map(|&number| Self::from_le_bytes(number)).collect()
                }
            }
        )*};
    }

    number!(i64, u32);

    pub fn serialize<T: Number, S: Serializer>(column: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::with_capacity(size_of_val(column));
        column.iter().for_each(|number| number.put(&mut bytes));
        serializer.serialize_bytes(&bytes)
    }

    pub fn deserialize<'de, T: Number, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(T::column)
    }
}
