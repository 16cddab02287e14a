use model::{Error, Result};

use super::{Choice, Context};
use crate::state::ViewState;

type Read = fn(&Context, &mut ViewState, &str) -> Result<()>;

/// An option of the command, which sets a part of the state.
pub struct Flag {
    pub name: &'static str,
    /// What the help calls its value. A switch has none.
    pub value: Option<&'static str>,
    pub repeats: bool,
    pub help: &'static str,
    pub read: Read,
}

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str, read: Read) -> Self {
        Self { name, value: None, repeats: false, help, read }
    }

    pub const fn new(name: &'static str, value: &'static str, help: &'static str, read: Read) -> Self {
        Self { value: Some(value), ..Self::switch(name, help, read) }
    }

    pub fn time(name: &str, text: &str) -> Result<f64> {
        let examples = "10000 (nanoseconds), 10us or 1.5ms";
        let refusal = || Error::new(format!("--{name} takes a time such as {examples}, not \"{text}\"."));
        parse_time(text).ok_or_else(refusal)
    }

    /// The choice that is called `text`.
    pub fn choose<'a, T>(
        name: &str,
        text: &str,
        choices: &'a [T],
        name_of: impl Fn(&T) -> String,
    ) -> Result<&'a T> {
        let all = || choices.iter().map(&name_of).collect::<Vec<_>>().join(", ");
        let refusal =
            || Error::new(format!("--{name} cannot be \"{text}\" here. The choices are: {}.", all()));
        choices.iter().find(|choice| name_of(choice) == text).ok_or_else(refusal)
    }

    /// `text`, if it is the value of one of a picker's choices.
    pub fn pick(name: &str, text: &str, choices: &[Choice]) -> Result<String> {
        Self::choose(name, text, choices, |choice| choice.value.clone()).map(|_| text.to_owned())
    }
}

/// Ends a flag's `read`.
pub fn set<T>(field: &mut Option<T>, value: T) -> Result<()> {
    *field = Some(value);
    Ok(())
}

/// "10,000", "10us" or "1.5 ms" in nanoseconds.
pub fn parse_time(text: &str) -> Option<f64> {
    let text = text.trim();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == '.');
    let number = &text[..text.len() - unit.len()];
    let power = match unit.strip_prefix(' ').unwrap_or(unit) {
        "" | "ns" => 0,
        "us" | "µs" | "μs" => 3,
        "ms" => 6,
        "s" => 9,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    // In "1,5ms" the comma may be a decimal one.
    let is_grouped = whole.split_once(',').is_none_or(|(first, rest)| {
        (1..=3).contains(&first.len()) && rest.split(',').all(|group| group.len() == 3)
    });
    // In whole numbers, since 1.1 * 1000 is not 1100.
    let digits: u64 = [&whole.replace(',', ""), fraction].concat().parse().ok()?;
    let time = (u128::from(digits) * 10_u128.pow(power)) as f64 / 10_f64.powi(fraction.len() as i32);
    (is_grouped && !whole.is_empty() && !fraction.is_empty() && time.is_finite()).then_some(time)
}
