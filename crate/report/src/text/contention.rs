//! What cache lines, and those who access them, are called.

use model::{Count, FrameId, Level, Snoop};
use query::contention::{Accesses, Key, Line, Lines, Tally, UNKNOWN, Verdict};

use super::words::{clipped, name};
use super::{grouped, mark};

/// "≈ 12,400"
pub fn count_text(tally: &Tally, count: Count) -> String {
    format!("{}{}", mark(tally.is_estimated(count)), grouped(tally.counts[count]))
}

pub fn frame_name(accesses: &Accesses, frame: FrameId) -> String {
    name(accesses.symbols.frame(frame).function, accesses.symbols)
}

pub fn thread_name(accesses: &Accesses, frame: FrameId) -> String {
    clipped(accesses.symbols.name(accesses.symbols.frame(frame).function))
}

pub fn line_name(line: &Line, accesses: &Accesses) -> String {
    match accesses.symbols.text(line.pid) {
        pid if pid.is_empty() || line.namesake == 0 => line.id(),
        pid => format!("{} (pid {})", line.id(), clipped(pid)),
    }
}

pub fn verdict_phrase(verdict: Verdict) -> String {
    let is_likeness =
        !matches!(verdict, Verdict::OneThread | Verdict::ReadOnly | Verdict::Quiet | Verdict::Unknown);
    format!("{}{}", if is_likeness { "looks like " } else { "" }, verdict_title(verdict).to_ascii_lowercase())
}

pub fn verdict_title(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::OneThread => "One thread",
        Verdict::ReadOnly => "Read-only",
        Verdict::Quiet => "Not contended",
        Verdict::Unknown => "Cannot tell",
        Verdict::True => "True sharing",
        Verdict::MostlyTrue => "Mostly true sharing",
        Verdict::MostlyFalse => "Mostly false sharing",
        Verdict::False => "False sharing",
    }
}

pub fn key_text(key: Key, sample: usize, accesses: &Accesses, lines: &Lines) -> String {
    let (access, value) = (&accesses.all[sample], key.value(sample, accesses, lines));
    match key {
        Key::Level | Key::Snoop if value == UNKNOWN => "Not recorded".to_owned(),
        Key::CacheLine if value == UNKNOWN && accesses.is_report => "(other: not listed)".to_owned(),
        _ if value == UNKNOWN => {
            if accesses.is_report { "(other)" } else { "(other: not recorded)" }.to_owned()
        }
        Key::CacheLine => line_name(&lines.list[value.1 as usize], accesses),
        Key::Address | Key::Physical => format!("{:#x}", value.0),
        Key::Code if access.code == 0 => frame_name(accesses, accesses.site(sample)),
        Key::Code => format!("{:#x} {}", access.code, frame_name(accesses, accesses.site(sample))),
        Key::Pid => clipped(accesses.symbols.text(access.pid)),
        Key::Tid => accesses.named_thread(sample).map(|it| thread_name(accesses, it)).unwrap_or_default(),
        Key::Level => format!("{}{}", level_name(access.level), if access.is_miss { " miss" } else { "" }),
        Key::Snoop => snoop_name(access.snoop).to_owned(),
        Key::Offset => format!("{:#x}", value.1),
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
