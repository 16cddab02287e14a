//! The times of events: of day, with a date, in seconds, or in cycles.

use nom::character::complete::{char, digit1, u32 as number, u64 as long};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::common::call_log::FURTHEST_TIME;

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400;

/// Follows one file, whose events are in order.
#[derive(Default)]
pub struct Clock {
    midnights: i128,
    last_time_of_day: i128,
    pub has_cycles: bool,
}

impl Clock {
    /// In nanoseconds.
    #[inline]
    pub fn read(&mut self, text: &[u8]) -> Option<i64> {
        let (whole, nanoseconds) = match memchr::memrchr(b'.', text) {
            Some(point) => (&text[..point], fraction(&text[point + 1..])?),
            None => {
                let (_, cycles) = all_consuming(long::<_, ()>).parse(text).ok()?;
                self.has_cycles = true;
                return within_range(cycles.into());
            }
        };
        let seconds = match all_consuming(long::<_, ()>).parse(whole) {
            Ok((_, seconds)) => seconds.into(),
            Err(_) => match all_consuming((opt(date), time_of_day)).parse(whole).ok()?.1 {
                (Some(days), time) => days * DAY + time,
                (None, time) => self.after_midnights(time),
            },
        };
        within_range(seconds * SECOND + nanoseconds)
    }

    fn after_midnights(&mut self, time: i128) -> i128 {
        if time + DAY / 2 < std::mem::replace(&mut self.last_time_of_day, time) {
            self.midnights += 1;
        }
        self.midnights * DAY + time
    }
}

fn within_range(time: i128) -> Option<i64> {
    time.try_into().ok().filter(|time| (0..=FURTHEST_TIME).contains(time))
}

#[inline]
fn fraction(digits: &[u8]) -> Option<i128> {
    all_consuming(digit1::<_, ()>).parse(digits).ok()?;
    let missing = 9_usize.checked_sub(digits.len())?;
    let value = digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
    Some((value * 10_u32.pow(missing as u32)).into())
}

/// In seconds.
#[inline]
fn time_of_day(input: &[u8]) -> IResult<&[u8], i128, ()> {
    let part = || preceded(char(':'), number);
    match (number, part(), part()).parse(input)? {
        (rest, (hours @ ..24, minutes @ ..60, seconds @ ..=60)) => {
            Ok((rest, (hours * 3600 + minutes * 60 + seconds).into()))
        }
        _ => Err(nom::Err::Error(())),
    }
}

/// In days since 1970.
#[inline]
fn date(input: &[u8]) -> IResult<&[u8], i128, ()> {
    let part = || preceded(char('-'), number);
    let (rest, (year, month, day)) = terminated((number, part(), part()), char(' ')).parse(input)?;
    // Counted from March, a year has its leap day last.
    let (year, month) = (i64::from(year) - i64::from(month < 3), (i64::from(month) + 9) % 12);
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(day);
    Ok((rest, (days - 719_469).into()))
}
