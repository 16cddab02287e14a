//! Tells what two files that arrive together are, from their names and first bytes.

use model::Error;

use crate::callgrind::grammar::{Header, Statement, statement};
use crate::input::{Decompressor, Lines, Transcoder};
use crate::lttng::listing::is_symbol;

/// How much of a file's text is looked at.
const HEAD_SIZE: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// One of them is an `nm` listing, which names the addresses in the other.
    Listing,
    /// They are dumps or threads of one Callgrind run, to be added up.
    OneRun,
    TwoRuns,
}

/// Each file is its name and its first 64 KiB, which may be compressed.
pub fn are_one_run(files: [(&str, &[u8]); 2]) -> Relation {
    let [first_name, second_name] = files.map(|(name, _)| name);
    let heads = files.map(|(_, bytes)| head(bytes));
    if heads.iter().any(|head| is_listing(head)) {
        return Relation::Listing;
    }
    let [first, second] = heads.each_ref().map(|head| Origin::read(head));
    // In a container every run may get the same pid, so that alone says nothing.
    let are_parts = first.process.is_some() && (first.dump, first.thread) != (second.dump, second.thread);
    // zstd gives no text before its first block is whole, and that may take more than 64 KiB.
    let may_be_callgrind = first.is_callgrind || heads[0].is_empty() && first_name.ends_with(".zst");
    let are_named_as_parts = first_name != second_name && stem(first_name) == stem(second_name);
    let is_one_run = first.process == second.process && (are_parts || may_be_callgrind && are_named_as_parts);
    if is_one_run { Relation::OneRun } else { Relation::TwoRuns }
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

fn is_listing(head: &[u8]) -> bool {
    let lines = Lines::new(head).filter(|line| !line.text.is_empty());
    2 * lines.clone().filter(|line| is_symbol(line.text)).count() >= lines.count().max(1)
}

/// What a Callgrind file says about its first part.
#[derive(Default)]
struct Origin {
    is_callgrind: bool,
    process: Option<u64>,
    dump: Option<u64>,
    thread: Option<u64>,
}

impl Origin {
    fn read(head: &[u8]) -> Self {
        let mut origin = Self::default();
        for line in Lines::new(head) {
            match statement(line.text) {
                Statement::Mark | Statement::Header(Header::Events(_)) => origin.is_callgrind = true,
                Statement::Header(Header::Process(pid)) => origin.process = origin.process.or(pid),
                Statement::Header(Header::Part(dump)) => origin.dump = origin.dump.or(dump),
                Statement::Header(Header::Thread(thread)) => origin.thread = origin.thread.or(thread),
                _ => {}
            }
        }
        origin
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
