//! What accesses can be grouped by.

use model::{Access, Error, Level, Result, Section, Snoop, StringId};

use super::accesses::Accesses;
use super::lines::Lines;
use crate::Choice;
use crate::findings::words::clipped;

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

const UNKNOWN: Value = (u64::MAX, u32::MAX);

const CHOICES: [Key; 8] =
    [Key::CacheLine, Key::Address, Key::Physical, Key::Code, Key::Pid, Key::Tid, Key::Level, Key::Snoop];

/// The keys that a section records, by their public names.
pub fn key_choices(section: &Section) -> Vec<Choice> {
    let keys = CHOICES.into_iter().filter(|key| key.is_recorded(section)).map(Key::names);
    keys.map(|(id, title)| Choice { value: id.to_owned(), text: title.to_owned() }).collect()
}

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
        let choices: Vec<_> = key_choices(section).into_iter().map(|choice| choice.value).collect();
        return Err(Error::new(format!("{fault} \"{name}\": choose from {}.", choices.join(", "))));
    }
    Ok(if keys.is_empty() { vec![Key::CacheLine] } else { keys })
}

impl Key {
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

    pub fn text(self, sample: usize, accesses: &Accesses, lines: &Lines) -> String {
        let (access, value) = (&accesses.all[sample], self.value(sample, accesses, lines));
        match self {
            Self::Level | Self::Snoop if value == UNKNOWN => "Not recorded".to_owned(),
            Self::CacheLine if value == UNKNOWN && accesses.is_report => "(other: not listed)".to_owned(),
            _ if value == UNKNOWN => {
                if accesses.is_report { "(other)" } else { "(other: not recorded)" }.to_owned()
            }
            Self::CacheLine => super::words::line_name(&lines.list[value.1 as usize], accesses),
            Self::Address | Self::Physical => format!("{:#x}", value.0),
            Self::Code if access.code == 0 => super::words::frame_name(accesses, accesses.site(sample)),
            Self::Code => {
                format!("{:#x} {}", access.code, super::words::frame_name(accesses, accesses.site(sample)))
            }
            Self::Pid => clipped(accesses.symbols.text(access.pid)),
            Self::Tid => accesses
                .named_thread(sample)
                .map(|it| super::words::thread_name(accesses, it))
                .unwrap_or_default(),
            Self::Level => {
                format!("{}{}", level_name(access.level), if access.is_miss { " miss" } else { "" })
            }
            Self::Snoop => snoop_name(access.snoop).to_owned(),
            Self::Offset => format!("{:#x}", value.1),
        }
    }
}

fn level_name(level: Level) -> &'static str {
    match level {
        Level::Unknown => "",
        Level::L1 => "L1",
        Level::FillBuffer => "Fill buffer",
        Level::L2 => "L2",
        Level::L3 => "L3",
        Level::L4 => "L4",
        Level::Cache => "Any cache",
        Level::RemoteCache => "Remote cache",
        Level::Ram => "Local RAM",
        Level::RemoteRam => "Remote RAM",
        Level::Persistent => "Persistent memory",
        Level::Cxl => "CXL",
        Level::Io => "I/O",
        Level::Uncached => "Uncached",
    }
}

fn snoop_name(snoop: Snoop) -> &'static str {
    match snoop {
        Snoop::Unknown => "",
        Snoop::None => "No snoop",
        Snoop::Miss => "Miss",
        Snoop::Hit => "Clean hit",
        Snoop::Forward => "Forward",
        Snoop::LocalHitm => "Local HITM",
        Snoop::RemoteHitm => "Remote HITM",
        Snoop::UncountedHitm => "HITM flag, not counted",
        Snoop::LocalPeer => "Local peer",
        Snoop::RemotePeer => "Remote peer",
        Snoop::UncountedPeer => "Peer flag, not counted",
    }
}
