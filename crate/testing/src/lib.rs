//! Opening fixtures and reading results, for the tests that go through the public functions.

pub mod protobuf;
pub mod questions;
pub mod wrappers;

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use formats::Loader;
use model::{Document, Result, Shape, Symbols};
use query::{Analysis, Grouping, Scope};
use report::findings::Finding;
use report::writer::{Listed, Report, TextFormat};
use report::{Table, api};

pub fn fixtures_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

/// A fixture's bytes, unpacked if it is stored with gzip or zstd.
pub fn fixture(name: &str) -> Vec<u8> {
    let stored =
        std::fs::read(fixtures_folder().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut plain = Vec::new();
    match name.rsplit('.').next() {
        Some("gz") => MultiGzDecoder::new(&stored[..]).read_to_end(&mut plain).unwrap(),
        Some("zst") => {
            ruzstd::decoding::StreamingDecoder::new(&stored[..]).unwrap().read_to_end(&mut plain).unwrap()
        }
        _ => return stored,
    };
    plain
}

/// Every profile and report in the folders under `fixtures/`, unpacked. Only what records them is left out.
pub fn fixtures() -> Vec<(String, Vec<u8>)> {
    let (mut folders, mut names) = (vec![fixtures_folder()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            let is_source = ["md", "sh", "d", "bt", "c", "cc", "rs", "toml", "mjs", "py"]
                .iter()
                .any(|end| path.extension() == Some(end.as_ref()));
            if path.is_dir() {
                folders.extend((!path.ends_with("programs")).then_some(path));
            } else if !is_source && folder != fixtures_folder() {
                names.push(path.strip_prefix(fixtures_folder()).unwrap().display().to_string());
            }
        }
    }
    // The reports of other tools, which results are compared with, and the names for a trace.
    names.retain(|name| !name.ends_with(".report.txt") && !name.ends_with(".nm.txt"));
    names.sort();
    assert!(names.len() > 15);
    names.into_iter().map(|name| (name.clone(), fixture(&name))).collect()
}

/// One frame, with a checksum.
pub fn zstd(plain: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Pushes chunks of these sizes, over and over.
pub fn load_in_chunks(mut bytes: &[u8], sizes: &[usize]) -> Result<Document> {
    let mut loader = Loader::default();
    for &size in sizes.iter().cycle() {
        let (chunk, rest) = bytes.split_at(size.min(bytes.len()));
        loader.push(chunk)?;
        bytes = rest;
        if bytes.is_empty() {
            break;
        }
    }
    loader.end_file()?;
    loader.finish()
}

pub fn load_together(files: &[(&str, &[u8])]) -> Result<Document> {
    let mut loader = Loader::default();
    for (name, bytes) in files {
        loader.name_file(name);
        loader.push(bytes)?;
        loader.end_file()?;
    }
    loader.finish()
}

/// Every row of a scope, by self cost.
pub fn top(document: &Document, scope: &Scope, by: Grouping) -> Result<api::Top> {
    by.check(scope.section(document)?)?;
    let analysis = Analysis::new(document, scope)?;
    let rows = query::rows(document, &analysis, by);
    Ok(api::top_of(document, &analysis, &rows.iter().collect::<Vec<_>>()))
}

/// A finding's kind, as JSON names it.
pub fn kind(finding: &Finding) -> &'static str {
    serde_json::to_value(finding.kind).unwrap().as_str().unwrap().to_owned().leak()
}

/// These rows of a table, written.
pub fn export(table: &Table, symbols: &Symbols, shown: &[u32], format: TextFormat) -> String {
    Report { tables: vec![Listed { table, symbols, shown, limit: usize::MAX }], ..Report::default() }
        .write(format)
}

/// Self and inclusive cost by function name, without the placeholders.
pub fn costs(document: &Document, scope: &Scope) -> BTreeMap<String, (i64, i64)> {
    let mut costs = BTreeMap::<_, (i64, i64)>::new();
    for row in top(document, scope, Grouping::Function).unwrap().rows {
        if !row.placeholder {
            let (self_cost, inclusive) = costs.entry(row.name).or_default();
            *self_cost += row.self_cost.value;
            *inclusive += row.inclusive.map_or(0, |amount| amount.value);
        }
    }
    costs
}

/// Self time, inclusive time and calls by function name.
pub fn calls(document: &Document) -> BTreeMap<String, (i64, i64, i64)> {
    let rows = top(document, &Scope::default(), Grouping::Function).unwrap().rows;
    let figures = |row: api::TopRow| {
        (row.name, (row.self_cost.value, row.inclusive.unwrap().value, row.calls.unwrap().value))
    };
    rows.into_iter().filter(|row| !row.placeholder).map(figures).collect()
}

pub fn thread_names(document: &Document, section: usize) -> Vec<&str> {
    let (threads, symbols) = (document.sections[section].threads.as_ref().unwrap(), &document.symbols);
    threads.list.iter().map(|thread| symbols.name(symbols.frame(thread.frame).function)).collect()
}

/// Each file and line at which a function has a frame.
pub fn places<'a>(document: &'a Document, name: &str) -> Vec<(&'a str, u32)> {
    let symbols = &document.symbols;
    let frames =
        symbols.frames().iter().filter(|frame| frame.line > 0 && symbols.name(frame.function) == name);
    frames.map(|frame| (symbols.text(frame.file), frame.line)).collect()
}

pub fn in_metric(name: &str) -> Scope {
    Scope { metric: Some(name.to_owned()), ..Scope::default() }
}

#[track_caller]
pub fn assert_warns(document: &Document, words: &str) {
    let warnings = &document.warnings;
    assert!(warnings.iter().any(|warning| warning.message.contains(words)), "no {words:?} in {warnings:?}");
}

#[track_caller]
pub fn assert_refused(result: Result<Document>, words: &str) {
    let message = result.map(|document| document.format).expect_err("the input was accepted").message;
    assert!(message.contains(words), "no {words:?} in {message:?}");
}

/// Each sample as `label: root;leaf values`.
pub fn samples(document: &Document, section: usize) -> Vec<String> {
    let (Shape::Samples(samples) | Shape::Table(samples)) = &document.sections[section].shape else {
        panic!("no samples")
    };
    let symbols = &document.symbols;
    let describe = |row: usize| {
        let frames = samples.stacks.walk_back(samples.stack[row]);
        let mut names: Vec<_> = frames.map(|frame| symbols.name(symbols.frame(frame).function)).collect();
        names.reverse();
        let values: String = samples.values.iter().map(|column| format!(" {}", column[row])).collect();
        let label = symbols.text(samples.label[row]);
        format!("{label}{}{}{values}", if label.is_empty() { "" } else { ": " }, names.join(";"))
    };
    (0..samples.stack.len()).map(describe).collect()
}
