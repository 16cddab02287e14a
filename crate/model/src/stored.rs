//! How the tables with an index go into a [`transfer`](crate::transfer) buffer: rows are stored, and
//! indices are built again.

use std::fmt;
use std::hash::Hash;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::Bytes;

use super::{FrameId, Interner, StackId, Stacks, TextInterner};

/// Lends each byte string of a sequence to a function. It is gone afterwards, since the input is read a chunk at a time.
struct EachByteString<'a>(&'a mut dyn FnMut(&[u8]));

impl<'de> Visitor<'de> for EachByteString<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("byte strings")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.0(bytes);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut strings: A) -> Result<(), A::Error> {
        while strings.next_element_seed(EachByteString(self.0))?.is_some() {}
        Ok(())
    }
}

/// Reads one string of the sequence.
impl<'de> DeserializeSeed<'de> for EachByteString<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_byte_buf(self)
    }
}

impl<'de, T: Deserialize<'de> + Hash + Eq + Copy> Deserialize<'de> for Interner<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut interner = Self::default();
        for row in Vec::<T>::deserialize(deserializer)? {
            // A row may repeat, and the later ones must keep their numbers.
            let count = interner.rows().len();
            if (interner.intern(row) as usize) < count {
                interner.push(row);
            }
        }
        Ok(interner)
    }
}

impl Serialize for TextInterner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len() as u32).map(|row| Bytes::new(self.get(row))))
    }
}

impl<'de> Deserialize<'de> for TextInterner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut interner = Self::default();
        deserializer.deserialize_seq(EachByteString(&mut |text| _ = interner.intern(text)))?;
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

/// For a long column of numbers, in a fixed width, which decodes much faster than varints. It goes in short
/// batches, so that it is never in memory twice.
pub(super) mod raw {
    use serde::{Deserializer, Serializer};
    use serde_bytes::ByteBuf;

    use super::EachByteString;

    const BATCH: usize = 8 << 10;

    pub trait Number: Copy + Default + Ord + Into<i64> + TryFrom<i64> {}
    impl Number for i64 {}
    impl Number for u32 {}

    /// A batch is its least number, a width in bytes, and each number's excess in that width.
    fn encode<T: Number>(batch: &[T]) -> Vec<u8> {
        fn put<T: Number, const WIDTH: usize>(batch: &[T], least: i64) -> Vec<u8> {
            let mut bytes = [&least.to_le_bytes()[..], &[WIDTH as u8]].concat();
            let start = bytes.len();
            bytes.resize(start + batch.len() * WIDTH, 0);
            for (to, &number) in bytes[start..].as_chunks_mut::<WIDTH>().0.iter_mut().zip(batch) {
                to.copy_from_slice(&number.into().wrapping_sub(least).to_le_bytes()[..WIDTH]);
            }
            bytes
        }
        let [least, most] =
            [batch.iter().min(), batch.iter().max()].map(|end| end.map_or(0, |&end| end.into()));
        match most.abs_diff(least) {
            ..=0xffff => put::<T, 2>(batch, least),
            0x1_0000..=0xffff_ffff => put::<T, 4>(batch, least),
            _ => put::<T, 8>(batch, least),
        }
    }

    #[inline(never)]
    fn decode<T: Number>(bytes: &[u8], column: &mut Vec<T>) {
        let Some((&least, [width, excesses @ ..])) = bytes.split_first_chunk() else { return };
        let number =
            |excess: i64| T::try_from(i64::from_le_bytes(least).wrapping_add(excess)).unwrap_or_default();
        match width {
            2 => {
                column.extend(excesses.as_chunks().0.iter().map(|&it| number(u16::from_le_bytes(it).into())))
            }
            4 => {
                column.extend(excesses.as_chunks().0.iter().map(|&it| number(u32::from_le_bytes(it).into())))
            }
            _ => column.extend(excesses.as_chunks().0.iter().map(|&it| number(i64::from_le_bytes(it)))),
        }
    }

    #[test]
    fn batches_of_every_width_come_back_whole() {
        for batch in
            [[7, 7], [-1, 0xfffe], [-1, 0xffff], [5, 0x1_0000_0004], [5, 0x1_0000_0005], [i64::MAX, i64::MIN]]
        {
            let mut column = Vec::<i64>::new();
            decode(&encode(&batch), &mut column);
            assert_eq!(column, batch);
        }
    }

    /// The first batch is the column's length.
    pub fn serialize<T: Number, S: Serializer>(column: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        let length = (column.len() as u64).to_le_bytes().to_vec();
        serializer
            .collect_seq([length].into_iter().chain(column.chunks(BATCH).map(encode)).map(ByteBuf::from))
    }

    pub fn deserialize<'de, T: Number, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        let (mut column, mut is_first) = (Vec::new(), true);
        deserializer.deserialize_seq(EachByteString(&mut |bytes| {
            if !std::mem::take(&mut is_first) {
                decode(bytes, &mut column);
            } else if let Ok(length) = bytes.try_into() {
                // Only a hint, and from a chunk that has been checked.
                _ = column.try_reserve_exact(u64::from_le_bytes(length) as usize);
            }
        }))?;
        Ok(column)
    }
}
