//! The byte operations that every line goes through. In wasm, `==` on slices goes byte by byte,
//! and a call to `memchr` costs more than a short line's search.

#[inline(always)]
pub fn is_same(a: &[u8], b: &[u8]) -> bool {
    let (Some(a_end), Some(b_end)) = (a.last_chunk::<8>(), b.last_chunk::<8>()) else { return a == b };
    let word = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
    if a.len() != b.len() || word(a_end) != word(b_end) {
        return false;
    }
    let (mut a, mut b) = (a, b);
    while let (Some((a_word, a_rest)), Some((b_word, b_rest))) =
        (a.split_first_chunk(), b.split_first_chunk())
    {
        if word(a_word) != word(b_word) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

/// One multiplication for eight bytes. The usual hashes need a 128-bit product, which wasm has to piece together.
#[inline(always)]
pub fn hash(text: &[u8]) -> u64 {
    const FACTOR: u64 = 0xf135_7aea_2e62_a9c5;
    let add = |sum: u64, word: u64| (sum.rotate_left(26) ^ word).wrapping_mul(FACTOR);
    let last = match text.last_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => text.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let words = text.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let sum = add(words.fold(text.len() as u64, add), last);
    // A product's low bits are poorly mixed, and tables use those.
    (sum ^ sum >> 32).wrapping_mul(FACTOR).rotate_left(32)
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
pub fn find_newline(text: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', text)
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
pub fn find_newline(text: &[u8]) -> Option<usize> {
    use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, u64x2};
    let mut rest = text;
    while let Some((sixteen, after)) = rest.split_first_chunk::<16>() {
        let sixteen = u128::from_le_bytes(*sixteen);
        let found =
            u8x16_bitmask(u8x16_eq(u64x2(sixteen as u64, (sixteen >> 64) as u64), u8x16_splat(b'\n')));
        if found != 0 {
            return Some(text.len() - rest.len() + found.trailing_zeros() as usize);
        }
        rest = after;
    }
    rest.iter().position(|&byte| byte == b'\n').map(|at| text.len() - rest.len() + at)
}
