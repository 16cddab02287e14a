//! The times of events: of day, with a date, in seconds, or in cycles.

use crate::call_log::FURTHEST_TIME;
use crate::common::parsing::*;
use crate::common::text::rsplit_once;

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
        let Some((whole, decimals)) = rsplit_once(text, b'.') else {
            let cycles = parse_all(u64, text)?;
            self.has_cycles = true;
            return within_range(cycles.into());
        };
        let nanoseconds = fraction(decimals)?;
        let seconds = match parse_all(u64, whole) {
            Some(seconds) => seconds.into(),
            None => match parse_all((opt(date), time_of_day), whole)? {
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
    let value = parse_all(u32, digits)?;
    let missing = 9_usize.checked_sub(digits.len())?;
    Some((value * 10_u32.pow(missing as u32)).into())
}

/// In seconds.
#[inline]
fn time_of_day(input: &[u8]) -> Parsed<'_, i128> {
    let part = || preceded(char(':'), u32);
    match (u32, part(), part()).parse(input)? {
        (rest, (hours @ ..24, minutes @ ..60, seconds @ ..=60)) => {
            Ok((rest, (hours * 3600 + minutes * 60 + seconds).into()))
        }
        _ => Err(nom::Err::Error(())),
    }
}

/// In days since 1970.
#[inline]
fn date(input: &[u8]) -> Parsed<'_, i128> {
    let part = || preceded(char('-'), u32);
    let (rest, (year, month, day)) = terminated((u32, part(), part()), char(' ')).parse(input)?;
    // Counted from March, a year has its leap day last.
    let (year, month) = (i64::from(year) - i64::from(month < 3), (i64::from(month) + 9) % 12);
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(day);
    Ok((rest, (days - 719_469).into()))
}
