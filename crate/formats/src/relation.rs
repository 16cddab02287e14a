//! Tells what files that arrive together are, from their names and first bytes.

use model::Error;

use crate::callgrind::grammar::{Header, Statement, statement};
use crate::common::names::process_in_name;
use crate::common::{Format, Match};
use crate::input::{Decompressor, Lines, Transcoder};
use crate::lttng::listing::is_symbol;
use crate::{heaptrack, massif, memcheck, ms_print};

/// How much of a file's text is looked at.
const HEAD_SIZE: usize = 8 << 10;

/// A fork's process ids usually lie this close together. That proves nothing, and only picks the first answer.
const NEAR_PROCESSES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// One adds to another: an `nm` listing names its addresses, and Memcheck's output proves its leaks.
    Addition,
    /// They are dumps or threads of one Callgrind run, to be added up.
    OneRun,
    /// Three or more processes of one command.
    Processes,
    Runs,
    /// One program under several process ids, which may be its forks or its runs.
    Unsure {
        are_near: bool,
    },
}

/// Each file is its name and its first 64 KiB, which may be compressed.
pub fn relation(files: &[(&str, &[u8])]) -> Relation {
    let heads: Vec<_> = files.iter().map(|(_, bytes)| head(bytes)).collect();
    if heads.iter().any(|head| is_listing(head)) || is_checked_heap(&heads) {
        return Relation::Addition;
    }
    // Beside its threads' files, Callgrind leaves an empty one.
    let kept = files.iter().zip(&heads).filter(|((_, bytes), _)| files.len() <= 2 || !bytes.is_empty());
    let origins: Vec<_> = kept.map(|((name, _), head)| Origin::read(name, head)).collect();
    match origins.split_first() {
        Some((first, others)) if !others.iter().all(|other| first.is_part_like(other)) => {
            if origins.len() > 2 { of_processes(&origins) } else { Relation::Runs }
        }
        _ => Relation::OneRun,
    }
}

/// Valgrind names each process's file by its id. Several programs prove that they are processes of one command.
fn of_processes(origins: &[Origin]) -> Relation {
    let is_in_name = |origin: &Origin, id: u64| origin.name.contains(&id.to_string());
    let id = |it: &Origin| it.process.or_else(|| process_in_name(it.name)).filter(|&id| is_in_name(it, id));
    let Some(mut ids) =
        origins.iter().map(|it| id(it).filter(|_| !it.program.is_empty())).collect::<Option<Vec<_>>>()
    else {
        return Relation::Runs;
    };
    model::order::sort_by(&mut ids, Ord::cmp);
    // Builds may be named `app-1` and `app-2`, and a history `run-100` and `run-101`.
    let has_programs = origins.iter().any(|origin| origin.program != origins[0].program);
    let is_default_name = |origin: &Origin| origin.process.is_some() || origin.name.contains(".out.");
    match (has_programs, origins.iter().all(is_default_name)) {
        (true, _) => Relation::Processes,
        (_, true) => Relation::Unsure { are_near: ids.windows(2).all(|it| it[1] - it[0] <= NEAR_PROCESSES) },
        _ => Relation::Runs,
    }
}

/// Whether a file has a format's own marks. Any two columns of data may pass for folded stacks or a table.
pub fn is_surely_profile(bytes: &[u8]) -> bool {
    let head = head(bytes);
    crate::FORMATS.iter().any(|format| (format.detect)(&head) == Match::Certain)
}

/// As much text as is readable. Opening the file reports any damage.
fn head(bytes: &[u8]) -> Vec<u8> {
    let (mut decompressor, mut transcoder) = (Decompressor::default(), Transcoder::default());
    let mut head = Vec::new();
    let mut keep = |plain: &[u8]| {
        transcoder.push(plain, &mut |text| {
            head.extend(text.iter().take(HEAD_SIZE - head.len()));
            // An error is the only way to stop the decompressor.
            if head.len() < HEAD_SIZE { Ok(()) } else { Err(Error::new("")) }
        })
    };
    _ = decompressor.push(bytes, &mut keep).and_then(|()| decompressor.finish(&mut keep));
    head
}

/// A heap profile and Memcheck's output, unless they name different programs.
fn is_checked_heap(heads: &[Vec<u8>]) -> bool {
    let is = |format: &Format, head: &[u8]| (format.detect)(head) == Match::Certain;
    let program = |head: &[u8]| {
        let after = |key: &&str| Some(memchr::memmem::find(head, key.as_bytes())? + key.len());
        let command = &head[["cmd: ", "Command: ", "\nX "].iter().find_map(after)?..];
        let path = command.split(|byte| b" <\r\n".contains(byte)).next()?;
        path.rsplit(|&byte| byte == b'/').next().map(<[u8]>::to_vec)
    };
    let is_heap =
        |head| [massif::FORMAT, ms_print::FORMAT, heaptrack::FORMAT].iter().any(|format| is(format, head));
    let [a, b] = heads else { return false };
    let (leaks, other) = if is(&memcheck::FORMAT, a) { (a, b) } else { (b, a) };
    // zstd may give no text yet, and heaptrack uses it.
    is(&memcheck::FORMAT, leaks)
        && (other.is_empty() || is_heap(other))
        && program(a).zip(program(b)).is_none_or(|(a, b)| a == b)
}

fn is_listing(head: &[u8]) -> bool {
    let lines = Lines::new(head).filter(|line| !line.text.is_empty());
    2 * lines.clone().filter(|line| is_symbol(line.text)).count() >= lines.count().max(1)
}

/// What a file of Valgrind's says about its first part.
#[derive(Default)]
struct Origin<'a> {
    name: &'a str,
    may_be_callgrind: bool,
    /// The letters of its name.
    program: Vec<u8>,
    process: Option<u64>,
    dump: Option<u64>,
    thread: Option<u64>,
}

impl<'a> Origin<'a> {
    fn read(name: &'a str, head: &[u8]) -> Self {
        // zstd gives no text before its first block is whole, and that may take more than 64 KiB.
        let mut origin =
            Self { name, may_be_callgrind: head.is_empty() && name.ends_with(".zst"), ..Self::default() };
        for line in Lines::new(head) {
            // DHAT writes its command as JSON.
            let command = line.text.strip_prefix(b",\"cmd\":\"").map(Header::Command).map(Statement::Header);
            match command.unwrap_or_else(|| statement(line.text)) {
                Statement::Mark | Statement::Header(Header::Events(_)) => origin.may_be_callgrind = true,
                Statement::Header(Header::Command(command)) if origin.program.is_empty() => {
                    let path = command.split(|byte| b" \"".contains(byte)).next().unwrap_or_default();
                    let name = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
                    origin.program = name.iter().copied().filter(u8::is_ascii_alphabetic).collect();
                }
                Statement::Header(Header::Process(pid)) => origin.process = origin.process.or(pid),
                Statement::Header(Header::Part(dump)) => origin.dump = origin.dump.or(dump),
                Statement::Header(Header::Thread(thread)) => origin.thread = origin.thread.or(thread),
                _ => {}
            }
        }
        origin
    }

    fn is_part_like(&self, other: &Self) -> bool {
        // In a container every run may get the same pid, so that alone says nothing.
        let are_parts = self.process.is_some() && (self.dump, self.thread) != (other.dump, other.thread);
        let are_named_as_parts = self.name != other.name && stem(self.name) == stem(other.name);
        self.process == other.process && (are_parts || self.may_be_callgrind && are_named_as_parts)
    }
}

/// Callgrind adds `.N` to the name for a dump and `-NN` for a thread. A longer number is a process id.
fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(name);
    [('-', 2..=3), ('.', 1..=2)].into_iter().fold(name, |name, (separator, digits)| {
        let before = name.trim_end_matches(|last: char| last.is_ascii_digit());
        before
            .strip_suffix(separator)
            .filter(|_| digits.contains(&(name.len() - before.len())))
            .unwrap_or(name)
    })
}
