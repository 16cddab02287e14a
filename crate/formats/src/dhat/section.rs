//! Makes a section of a profile that has been read.

use model::{Blocks, Builder, FrameId, Metric, Samples, Section, Shape, StackId, StringId, Unit};

use super::header::Header;
use super::records::{Records, VALUES};
use crate::common::sections::add_command;

/// `nth` counts the profiles of the file from 1.
pub fn section(
    header: Header,
    records: Records,
    frames: &[FrameId],
    nth: usize,
    out: &mut Builder,
) -> Section {
    let Records { stacks, stack, values, lives, access_ends, access_runs, is_given, .. } = records;
    let is_old = header.version == Some(1);
    let has_lifetimes = header.has_lifetimes.unwrap_or(is_old || is_given[2]);
    let has_accesses = header.has_accesses.unwrap_or(is_old || is_given[4]);

    let mut samples = Samples::new(0);
    let mut named = vec![StackId::EMPTY];
    for (_, parent, index) in stacks.iter() {
        let frame =
            frames.get(index.index()).copied().unwrap_or_else(|| out.symbols.add_named_frame(b"???", b""));
        named.push(samples.stacks.child(named[parent.index()], frame));
    }
    samples.stack = stack.iter().map(|stack| named[stack.index()]).collect();
    samples.label = vec![StringId::EMPTY; stack.len()];

    let mut metrics = Vec::new();
    let is_recorded = [true, true, has_lifetimes, has_lifetimes, has_accesses, has_accesses];
    for ((mut metric, column), is_recorded) in all_metrics(&header).into_iter().zip(values).zip(is_recorded) {
        if is_recorded {
            metric.total = out.total(&column);
            metrics.push(metric);
            samples.values.push(column);
        }
    }

    let command = header.command.as_ref().map(|command| add_command(command.as_bytes(), out));
    add_details(&header, has_lifetimes, out);
    let blocks = Blocks {
        time: header.time_unit.into(),
        short_lived: header.short_lived,
        peak_time: header.peak_time,
        end_time: header.end_time,
        lives: if has_lifetimes { lives } else { Vec::new() },
        access_ends,
        access_runs,
    };
    let is_allocation = !header.mode.contains("ad-hoc");
    let kind = match header.mode.as_str() {
        "copy" => "Copies",
        _ if is_allocation => "Heap",
        _ => "Events",
    };
    let title = match (out.file_prefix.strip_suffix(": "), nth) {
        (file, 1) => file.unwrap_or(kind).to_owned(),
        (file, nth) => format!("{}, run {nth}", file.unwrap_or(kind)),
    };
    Section {
        command,
        process: header.process.and_then(|id| id.try_into().ok()),
        is_allocation,
        blocks: Some(blocks),
        ..Section::new(title, metrics, Shape::Samples(samples))
    }
}

/// In the order of a record's values.
fn all_metrics(header: &Header) -> [Metric; VALUES] {
    let is_bytes = header.bytes_word == "bytes";
    let size = if is_bytes { Unit::Bytes } else { Unit::Count };
    let count = if header.blocks_word == "blocks" { Unit::Blocks } else { Unit::Count };
    let [bytes, blocks] = [&header.bytes_word, &header.blocks_word].map(|word| {
        let mut word = word.clone();
        if let Some(initial) = word.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        word
    });
    // The Rust crate says "Allocated" even of events.
    let verb = if is_bytes { format!(" {}", header.verb.to_ascii_lowercase()) } else { String::new() };
    [
        Metric::new("total_bytes", format!("{bytes}{verb}"), size, 0),
        Metric::new("total_blocks", format!("{blocks}{verb}"), count, 0),
        Metric::new("peak_bytes", format!("{bytes} at the peak"), size, 0),
        Metric::new("end_bytes", format!("{bytes} at exit"), size, 0),
        Metric::new("read_bytes", format!("{bytes} read"), size, 0),
        Metric::new("written_bytes", format!("{bytes} written"), size, 0),
    ]
}

fn add_details(header: &Header, has_lifetimes: bool, out: &mut Builder) {
    out.add_detail("Mode", header.mode.as_bytes());
    out.add_setting(&format!("--mode={}", header.mode), &[]);
    if let Some(process) = header.process {
        out.add_detail("Process", process.to_string().as_bytes());
    }
    if header.end_time > 0 {
        out.add_amount("Run time", header.end_time, header.time_unit.into());
        if has_lifetimes {
            out.add_amount("Peak after", header.peak_time, header.time_unit.into());
        }
    }
}
