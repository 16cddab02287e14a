//! Two operations that every line goes through, and whose usual forms are slow in wasm.

/// In wasm `==` compares slices byte by byte. With it, opening Massif and DTrace files takes 40 to 50% longer.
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

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
pub fn find_newline(text: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', text)
}

/// A call to `memchr` costs more than searching a short line. With it, opening Callgrind and DTrace files
/// takes up to 12% longer.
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
