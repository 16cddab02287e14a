//! Gathers the fields of one event, which come in any order, in buffers that are used again.

use crate::call_log::FURTHEST_TIME;
use crate::common::parsing::*;
use crate::input::json::Token;

#[derive(Clone, Copy, Default, PartialEq)]
enum Field {
    #[default]
    Other,
    Phase,
    Name,
    Pid,
    Tid,
    Start,
    Duration,
    ThreadDuration,
    Arguments,
    /// Within `args`.
    GivenName,
    OtherArgument,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Time {
    #[default]
    Missing,
    Unreadable,
    Valid(i64),
}

#[derive(Default)]
pub struct Event {
    field: Field,
    /// 0 if there is none.
    pub phase: u8,
    pub name: Vec<u8>,
    pub pid: Vec<u8>,
    pub tid: Vec<u8>,
    pub start: Time,
    pub duration: Time,
    pub thread_duration: Time,
    /// `args.name`, by which metadata names a thread or process.
    pub given_name: Vec<u8>,
    /// Has the argument that only clang's sums have.
    pub has_average: bool,
}

impl Event {
    #[inline]
    pub fn clear(&mut self) {
        (self.field, self.phase, self.has_average) = Default::default();
        (self.start, self.duration, self.thread_duration) = Default::default();
        self.name.clear();
        self.pid.clear();
        self.tid.clear();
        self.given_name.clear();
    }

    /// `depth` is 1 for the event's own keys and values.
    #[inline(always)]
    pub fn read(&mut self, token: Token, depth: usize) {
        use Field::{Arguments, GivenName, OtherArgument};
        match (depth, token) {
            (1, Token::Key(key)) => self.field = field(key),
            (1, Token::Text(value) | Token::Number(value)) => self.set(value),
            (2, Token::Key(key)) if matches!(self.field, Arguments | GivenName | OtherArgument) => {
                self.has_average |= matches!(key, b"avg ms");
                self.field = if matches!(key, b"name") { GivenName } else { OtherArgument };
            }
            (2, Token::Text(value)) if self.field == GivenName => value.clone_into(&mut self.given_name),
            _ => {}
        }
    }

    #[inline]
    fn set(&mut self, value: &[u8]) {
        let time = || nanoseconds(value).map_or(Time::Unreadable, Time::Valid);
        match self.field {
            Field::Phase => self.phase = if let [phase] = value { *phase } else { 0 },
            Field::Name => value.clone_into(&mut self.name),
            Field::Pid => value.clone_into(&mut self.pid),
            Field::Tid => value.clone_into(&mut self.tid),
            Field::Start => self.start = time(),
            Field::Duration => self.duration = time(),
            Field::ThreadDuration => self.thread_duration = time(),
            _ => {}
        }
    }
}

#[inline(always)]
fn field(key: &[u8]) -> Field {
    match key {
        b"ph" => Field::Phase,
        b"ts" => Field::Start,
        b"pid" => Field::Pid,
        b"tid" => Field::Tid,
        b"dur" => Field::Duration,
        b"name" => Field::Name,
        b"tdur" => Field::ThreadDuration,
        b"args" => Field::Arguments,
        _ => Field::Other,
    }
}

/// Decimal microseconds to whole nanoseconds. A double would lose up to 125 ns of a date.
/// Rounds to the nearest. `None` for what is no number, or too far from zero.
#[inline]
fn nanoseconds(text: &[u8]) -> Option<i64> {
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
