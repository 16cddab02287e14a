//! Writes the fields of a protocol buffer, independently of the library that reads them.

fn varint(value: u64) -> Vec<u8> {
    if value < 0x80 { vec![value as u8] } else { [vec![value as u8 | 0x80], varint(value >> 7)].concat() }
}

pub fn numbers(fields: &[(u64, u64)]) -> Vec<u8> {
    fields.iter().flat_map(|&(tag, value)| [varint(tag << 3), varint(value)].concat()).collect()
}

pub fn nested(tag: u64, bytes: &[u8]) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(bytes.len() as u64), bytes].concat()
}

/// A message that has only numbers.
pub fn message(tag: u64, fields: &[(u64, u64)]) -> Vec<u8> {
    nested(tag, &numbers(fields))
}

pub fn strings(tag: u64, texts: &[&str]) -> Vec<u8> {
    texts.iter().flat_map(|text| nested(tag, text.as_bytes())).collect()
}
