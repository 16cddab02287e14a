//! What accesses can be grouped by.

use model::{Access, Error, Level, Result, Section, Snoop, StringId};

use super::accesses::Accesses;
use super::lines::Lines;

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    CacheLine,
    Address,
    Physical,
    Code,
    Pid,
    Tid,
    Level,
    Snoop,
    /// Only within one line.
    Offset,
}

/// An access' value for a key, which also orders groups of equal cost. Code needs the second half, since
/// two programs can have different functions at one address.
pub type Value = (u64, u32);

pub const UNKNOWN: Value = (u64::MAX, u32::MAX);

const CHOICES: [Key; 8] =
    [Key::CacheLine, Key::Address, Key::Physical, Key::Code, Key::Pid, Key::Tid, Key::Level, Key::Snoop];

/// No names mean the cache line.
pub fn read_keys(names: &[String], section: &Section) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    for name in names {
        let fault = match CHOICES.into_iter().find(|key| key.names().0 == name) {
            Some(key) if keys.contains(&key) => continue,
            Some(key) if key.is_recorded(section) => {
                keys.push(key);
                continue;
            }
            Some(_) => "This profile does not record",
            None => "There is no grouping key",
        };
        let choices: Vec<_> = Key::recorded(section).map(|key| key.names().0).collect();
        return Err(Error::new(format!("{fault} \"{name}\": choose from {}.", choices.join(", "))));
    }
    Ok(if keys.is_empty() { vec![Key::CacheLine] } else { keys })
}

impl Key {
    pub fn recorded(section: &Section) -> impl Iterator<Item = Self> {
        CHOICES.into_iter().filter(|key| key.is_recorded(section))
    }

    /// The public name and the title.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::CacheLine => ("cacheline", "Cache line"),
            Self::Address => ("address", "Data address"),
            Self::Physical => ("physical", "Physical address"),
            Self::Code => ("code", "Code address"),
            Self::Pid => ("pid", "Process"),
            Self::Tid => ("tid", "Thread"),
            Self::Level => ("level", "Memory level"),
            Self::Snoop => ("snoop", "Snoop result"),
            Self::Offset => ("offset", "Offset"),
        }
    }

    pub fn is_recorded(self, section: &Section) -> bool {
        let Some(contention) = &section.contention else { return false };
        let any = |has: fn(&Access) -> bool| contention.accesses.iter().any(has);
        match self {
            Self::Physical => any(|access| access.physical != 0),
            Self::Pid => any(|access| access.pid != StringId::EMPTY),
            Self::Tid => section.threads.iter().flat_map(|it| &it.list).any(|it| it.tid != StringId::EMPTY),
            _ => true,
        }
    }

    pub fn value(self, sample: usize, accesses: &Accesses, lines: &Lines) -> Value {
        let access = &accesses.all[sample];
        let known = |address: u64| (address != 0 && !access.is_rest).then_some((address, 0));
        let value = match self {
            Self::CacheLine => lines.of_sample[sample].map(|line| (lines.list[line as usize].address, line)),
            Self::Address => known(access.address),
            Self::Physical => known(access.physical),
            Self::Code => (!access.is_rest).then(|| (access.code, accesses.function(sample).0)),
            Self::Pid => (access.pid != StringId::EMPTY).then_some((0, access.pid.0)),
            Self::Tid => accesses.named_thread(sample).map(|frame| (0, frame.0)),
            Self::Level => {
                (access.level != Level::Unknown).then_some((access.level as u64, access.is_miss.into()))
            }
            Self::Snoop => (access.snoop != Snoop::Unknown).then_some((access.snoop as u64, 0)),
            Self::Offset => accesses.offset(sample).map(|offset| (0, offset)),
        };
        value.unwrap_or(UNKNOWN)
    }
}
