//! Cuts postcard's bytes into chunks, so that neither end holds a second copy of the document.
//!
//! A chunk is [`CONTENT`] bytes, or fewer in the last, and then a CRC-32 of all content so far. No byte
//! is decoded before its chunk has been checked.

use postcard::{Error, Result, de_flavors, ser_flavors};

const CHUNK: usize = 2 << 20;
const CONTENT: usize = CHUNK - size_of::<u32>();

fn continued(checksum: u32, content: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
    hasher.update(content);
    hasher.finalize()
}

pub struct Writer<'a> {
    put: &'a mut dyn FnMut(&[u8]) -> bool,
    chunk: Vec<u8>,
    checksum: u32,
}

impl<'a> Writer<'a> {
    pub fn new(put: &'a mut dyn FnMut(&[u8]) -> bool) -> Self {
        Self { put, chunk: Vec::new(), checksum: 0 }
    }

    #[inline(never)]
    fn end_chunk(&mut self) -> Result<()> {
        self.checksum = continued(self.checksum, &self.chunk);
        self.chunk.extend_from_slice(&self.checksum.to_le_bytes());
        let is_taken = (self.put)(&self.chunk);
        self.chunk.clear();
        is_taken.then_some(()).ok_or(Error::SerializeBufferFull)
    }

    #[inline(never)]
    fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        while bytes.len() > CONTENT - self.chunk.len() {
            let (fitting, rest) = bytes.split_at(CONTENT - self.chunk.len());
            self.chunk.extend_from_slice(fitting);
            self.end_chunk()?;
            bytes = rest;
        }
        self.chunk.extend_from_slice(bytes);
        Ok(())
    }
}

impl ser_flavors::Flavor for Writer<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> Result<()> {
        if self.chunk.len() == CONTENT {
            self.end_chunk()?;
        }
        self.chunk.push(byte);
        Ok(())
    }

    fn try_extend(&mut self, bytes: &[u8]) -> Result<()> {
        // Most numbers take one byte, for which a call to copy memory is slow.
        match bytes {
            &[byte] => self.try_push(byte),
            _ => self.append(bytes),
        }
    }

    fn finalize(mut self) -> Result<()> {
        self.end_chunk()
    }
}

pub struct Reader<'a> {
    fill: &'a mut dyn FnMut(&mut [u8]) -> bool,
    /// How many bytes `fill` has left.
    unfetched: usize,
    /// The content of the current chunk, and how much of it has been decoded.
    chunk: Vec<u8>,
    at: usize,
    checksum: u32,
    /// Holds a value that spans chunks.
    joined: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(size: usize, fill: &'a mut dyn FnMut(&mut [u8]) -> bool) -> Self {
        Self { fill, unfetched: size, chunk: Vec::new(), at: 0, checksum: 0, joined: Vec::new() }
    }

    /// Leaves at least one byte to decode.
    #[inline(never)]
    fn next_chunk(&mut self) -> Result<()> {
        let size = self.unfetched.min(CHUNK);
        self.unfetched -= size;
        self.chunk.resize(size, 0);
        if size <= size_of::<u32>() || !(self.fill)(&mut self.chunk) {
            return Err(Error::DeserializeUnexpectedEnd);
        }
        let (content, checksum) = self.chunk.split_at(size - size_of::<u32>());
        self.checksum = continued(self.checksum, content);
        if checksum != self.checksum.to_le_bytes() {
            return Err(Error::DeserializeBadCrc);
        }
        self.chunk.truncate(content.len());
        self.at = 0;
        Ok(())
    }

    #[inline(never)]
    fn join(&mut self, count: usize) -> Result<&[u8]> {
        self.joined.clear();
        loop {
            let end = self.at + (count - self.joined.len()).min(self.chunk.len() - self.at);
            self.joined.extend_from_slice(&self.chunk[self.at..end]);
            self.at = end;
            if self.joined.len() == count {
                return Ok(&self.joined);
            }
            self.next_chunk()?;
        }
    }
}

impl<'de> de_flavors::Flavor<'de> for Reader<'de> {
    type Remainder = ();
    type Source = ();

    #[inline]
    fn pop(&mut self) -> Result<u8> {
        if self.at == self.chunk.len() {
            self.next_chunk()?;
        }
        self.at += 1;
        Ok(self.chunk[self.at - 1])
    }

    /// Nothing can borrow from a chunk, which the next one replaces.
    fn try_take_n(&mut self, _count: usize) -> Result<&'de [u8]> {
        Err(Error::WontImplement)
    }

    fn try_take_n_temp<'a>(&'a mut self, count: usize) -> Result<&'a [u8]>
    where
        'de: 'a,
    {
        if count > self.chunk.len() - self.at {
            return self.join(count);
        }
        self.at += count;
        Ok(&self.chunk[self.at - count..self.at])
    }

    fn finalize(self) -> Result<()> {
        (self.unfetched == 0 && self.at == self.chunk.len())
            .then_some(())
            .ok_or(Error::DeserializeBadEncoding)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[test]
    fn values_may_end_anywhere_around_the_end_of_a_chunk() {
        for length in (CONTENT - 16..CONTENT + 2).chain(2 * CONTENT - 14..2 * CONTENT - 10) {
            let value = ("x".repeat(length), 300_u32, 0.5_f64);
            let mut bytes = Vec::new();
            let mut put = |chunk: &[u8]| {
                bytes.extend_from_slice(chunk);
                true
            };
            postcard::serialize_with_flavor(&value, Writer::new(&mut put)).unwrap();
            let mut rest = &bytes[..];
            let mut fill = |chunk: &mut [u8]| std::io::Read::read_exact(&mut rest, chunk).is_ok();
            let mut decoder = postcard::Deserializer::from_flavor(Reader::new(bytes.len(), &mut fill));
            assert!(<(String, u32, f64)>::deserialize(&mut decoder).unwrap() == value, "{length}");
            assert_eq!(decoder.finalize(), Ok(()), "{length}");
        }
    }
}
