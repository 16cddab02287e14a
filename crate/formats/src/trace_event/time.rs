//! Decimal microseconds to whole nanoseconds. A double would lose up to 125 ns of a date.

use crate::common::call_log::FURTHEST_TIME;
use crate::common::parsing::*;

/// Rounds to the nearest. `None` for what is no number, or too far from zero.
#[inline]
pub fn nanoseconds(text: &[u8]) -> Option<i64> {
    let fraction = opt(preceded(char('.'), digit0));
    let exponent = opt(preceded(one_of("eE"), i32));
    let (sign, whole, fraction, exponent) = parse_all((opt(char('-')), digit1, fraction, exponent), text)?;
    let mut digits = whole.iter().chain(fraction.unwrap_or_default()).map(|digit| u64::from(digit - b'0'));
    // How many of the digits stand before the point, once the unit is the nanosecond.
    let places = whole.len() as i64 + 3 + i64::from(exponent.unwrap_or(0));
    let mut value = 0_u64;
    for _ in 0..places {
        let digit = digits.next();
        if value > FURTHEST_TIME as u64 / 10 {
            return None;
        } else if digit.is_none() && value == 0 {
            break;
        }
        value = value * 10 + digit.unwrap_or(0);
    }
    let value = (value + u64::from(places >= 0 && digits.next() >= Some(5))) as i64;
    (value <= FURTHEST_TIME).then_some(if sign.is_some() { -value } else { value })
}
