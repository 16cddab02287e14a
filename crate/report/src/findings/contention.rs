//! Sentences about the most contended lines.

use model::{Count, Counts, Document, Result, StringId, order};
use query::contention::{Accesses, Line, Lines, Sharing, Verdict, busiest_offsets, judge};
use query::{Analysis, is_at_least};

use super::phrase::{name, share};
use super::sentence::{Sentence, say};
use super::{Finding, Kind, Link};
use crate::text::contention::{line_name, thread_name};
use crate::text::grouped;

const MOST_LINES: usize = 3;
/// Percent of all HITMs that a line after the first needs.
const NOTABLE: u8 = 10;
const MOST_OFFSETS: usize = 3;

pub fn findings(document: &Document, analysis: &Analysis) -> Result<Vec<Finding>> {
    let accesses = Accesses::new(document, analysis)?;
    let lines = Lines::new(&accesses).list;
    let mut all = Counts::default();
    accesses.kept().for_each(|sample| all.add(&accesses.tally(sample).counts));
    let transfers: Vec<_> = lines.iter().map(|line| accesses.sum(&line.samples).counts.transfers()).collect();
    let mut worst: Vec<_> = (0..lines.len() as u32).filter(|&line| transfers[line as usize] > 0).collect();
    order::sort_indices(&mut worst, &mut |a, b| transfers[b].cmp(&transfers[a]));
    if worst.is_empty() {
        return Ok(vec![no_line(&accesses, &all)]);
    }
    let worst = worst.iter().map(|&line| line as usize).take(MOST_LINES).enumerate();
    let notable =
        worst.filter(|&(place, line)| place == 0 || is_at_least(transfers[line], NOTABLE, all.transfers()));
    Ok(notable.map(|(place, line)| finding(&accesses, &lines[line], &all, place == 0)).collect())
}

/// What [`Counts::transfers`] are called in this profile.
fn noun(all: &Counts) -> &'static str {
    match (all[Count::Hitm], all[Count::Peer]) {
        (_, 0) => "HITM",
        (0, _) => "peer snoops",
        _ => "HITM and peer snoops",
    }
}

fn no_line(accesses: &Accesses, all: &Counts) -> Finding {
    let unknown = |text: Sentence| Finding::new(Kind::UnknownSharing, text, Link::default());
    if all.transfers() > 0 {
        let (count, noun) = (grouped(all.transfers()), noun(all));
        return unknown(say!("The report counts {} {}, but lists no cache line for them.", count, noun));
    }
    if !accesses.is_report && accesses.all.iter().all(|access| access.address == 0) {
        return unknown(say!("No sample has a data address, so sharing cannot be judged."));
    }
    if all[Count::Loads] == 0 {
        return unknown(say!("No load was sampled, and only loads show contention."));
    }
    let loads = grouped(all[Count::Loads]);
    let text = say!("No contention: no sampled load, of {}, found its line modified by another core.", loads);
    Finding::new(Kind::NoContention, text, Link::default())
}

/// What applies to the whole file is said once, in the first finding.
fn finding(accesses: &Accesses, line: &Line, all: &Counts, is_first: bool) -> Finding {
    let (sharing, tally) = (judge(accesses, &line.samples), accesses.sum_of_lines(&line.samples));
    let shown = if sharing.verdict == Verdict::True { sharing.shared } else { u128::MAX };
    let with_uses = |claim: &str| say!("{}: {}", claim, uses(accesses, line, &sharing, shown));
    let (kind, claim) = match sharing.verdict {
        Verdict::False => (Kind::FalseSharing, with_uses("looks like false sharing")),
        Verdict::MostlyFalse => {
            (Kind::FalseSharing, with_uses("looks like false sharing, with some true sharing"))
        }
        Verdict::True => (Kind::TrueSharing, with_uses("looks like true sharing")),
        Verdict::MostlyTrue => {
            (Kind::TrueSharing, with_uses("looks like true sharing, with some false sharing"))
        }
        Verdict::OneThread => {
            let claim = "was sampled in one thread only, which moved between cores or has an unseen partner";
            (Kind::UnknownSharing, with_uses(claim))
        }
        _ => (Kind::UnknownSharing, say!("is contended, but the file does not tell at which offsets")),
    };
    let transfers = tally.counts.transfers();
    let about =
        if tally.is_estimated(Count::Hitm) || tally.is_estimated(Count::Peer) { "about " } else { "" };
    let (name, share) = (line_name(line, accesses), share(transfers, all.transfers(), "all"));
    let mut text =
        say!("Cache line {} {}. It has {}{} {}{}.", name, claim, about, grouped(transfers), noun(all), share);
    if kind != Kind::UnknownSharing {
        text = say!("{}{}", text, advice(sharing.verdict, is_first));
        text = say!("{}{}", text, limits(accesses, line, &sharing, is_first));
    }
    let functions = accesses.functions(&mut line.samples.iter().map(|&sample| sample as usize));
    let metric = accesses.analysis.scope.metric.clone();
    let link = Link { cacheline: Some(line.id()), metric, ..Link::to("contention") };
    let function = functions.first().map(|&function| accesses.symbols.name(function).to_owned());
    Finding { function, ..Finding::new(kind, text, link) }
}

fn advice(verdict: Verdict, is_first: bool) -> &'static str {
    match verdict {
        Verdict::False | Verdict::MostlyFalse if is_first => {
            " Try giving each written field a line of its own."
        }
        Verdict::True if is_first => " Padding would not help.",
        _ => "",
    }
}

fn limits(accesses: &Accesses, line: &Line, sharing: &Sharing, is_first: bool) -> &'static str {
    let has_process = line.physical != 0 || accesses.all[line.samples[0] as usize].pid != StringId::EMPTY;
    match (is_first, accesses.is_report) {
        (true, true) if !sharing.has_threads => {
            " The report gives offsets but no threads, so it cannot tell who uses which: report with -c tid,iaddr."
        }
        (true, false) if !sharing.has_threads => {
            " The file gives offsets but no threads, so it cannot tell who uses which: print pid and tid too."
        }
        _ if !sharing.has_sampled_write => " No store to it was sampled, so the writers are inferred.",
        (true, false) if !has_process => " The file has no pids, so all threads are taken for one process.",
        _ => "",
    }
}

/// "offset 0x0 is written by add in 2 threads; offset 0x8 is read by sum in …", for the busiest of `offsets`.
fn uses(accesses: &Accesses, line: &Line, sharing: &Sharing, offsets: u128) -> Sentence {
    let mut busiest = busiest_offsets(accesses, line, sharing, offsets);
    let more = busiest.len().saturating_sub(MOST_OFFSETS);
    busiest.truncate(MOST_OFFSETS);
    order::sort_by(&mut busiest, |a, b| a.0.cmp(&b.0));
    let clause = |(offset, samples): &(u32, Vec<u32>)| {
        let verb = match sharing.has_sampled_write {
            true if sharing.written >> offset & 1 != 0 => "written",
            true => "read",
            false => "used",
        };
        say!("offset {} is {}", format!("{offset:#x}"), users(accesses, samples, verb))
    };
    let mut clauses: Vec<_> = busiest.iter().map(clause).collect();
    if more > 0 {
        clauses.push(say!("{} more {} in use", more, if more == 1 { "offset is" } else { "offsets are" }));
    }
    Sentence::joined(&clauses, "; ")
}

/// "written by push and read by pop in 2 threads"
fn users(accesses: &Accesses, samples: &[u32], verb: &str) -> Sentence {
    let samples = || samples.iter().map(|&sample| sample as usize);
    let list = |functions: &[_]| match *functions {
        [] => say!("unnamed code"),
        [one] => name(one, accesses.symbols),
        [one, two] => say!("{} and {}", name(one, accesses.symbols), name(two, accesses.symbols)),
        [one, ..] => say!("{} and {} more functions", name(one, accesses.symbols), functions.len() - 1),
    };
    let mut functions = accesses.functions(&mut samples());
    let mut text = say!("{} by {}", verb, list(&functions));
    if verb == "written" {
        let writers = accesses.functions(&mut samples().filter(|&sample| accesses.is_write(sample)));
        let is_writer: rustc_hash::FxHashSet<_> = writers.iter().collect();
        functions.retain(|function| !is_writer.contains(function));
        text = say!("written by {}", list(&writers));
        if !functions.is_empty() {
            text = say!("{} and read by {}", text, list(&functions));
        }
    }
    let threads: rustc_hash::FxHashSet<_> = samples().filter_map(|it| accesses.named_thread(it)).collect();
    match threads.iter().next() {
        None => text,
        Some(&thread) if threads.len() == 1 => say!("{} in {}", text, thread_name(accesses, thread)),
        Some(_) => say!("{} in {} threads", text, grouped(threads.len() as i64)),
    }
}
