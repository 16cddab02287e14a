//! What the fuzz targets share. An input is a file as a user would open it, so any profile is a seed.

use std::io::Write;

use formats::Loader;
use model::{Document, Result};
use query::{Grouping, Scope};
use testing::questions;

fn load(mut loader: Loader, bytes: &[u8], chunk_size: usize) -> Result<Document> {
    bytes.chunks(chunk_size).try_for_each(|chunk| loader.push(chunk))?;
    loader.end_file()?;
    loader.finish()
}

fn query(loaded: &Result<Document>, choice: usize) {
    match loaded {
        // Reading takes far less time than asking everything, and most faults are in reading.
        Ok(document) if choice % 16 == 1 => questions::ask_everything(document, choice / 16),
        Ok(document) => drop(testing::top(document, &Scope::default(), Grouping::Function).unwrap()),
        Err(error) => assert!(error.message.ends_with('.'), "{error}"),
    }
}

/// Opens the bytes as what they are detected to be, then as one of the family whatever they look like.
pub fn fuzz_family(bytes: &[u8], formats: &[&str]) {
    let detected = load(Loader::default(), bytes, usize::MAX);
    query(&detected, bytes.len());
    let format = formats[bytes.len() % formats.len()];
    if !detected.is_ok_and(|document| document.format == format) {
        query(&load(Loader::with_format(format).unwrap(), bytes, usize::MAX), bytes.len() / formats.len());
    }
}

/// Neither chunks nor compression may change a result.
pub fn fuzz_raw(bytes: &[u8]) {
    let whole = load(Loader::default(), bytes, usize::MAX);
    assert!(load(Loader::default(), bytes, 1 + bytes.len() % 61) == whole, "chunks changed the result");
    query(&whole, bytes.len());
    if bytes.first().is_some_and(|&first| first != 0x1f && !matches!(first, 0x28 | 0x50..=0x5f)) {
        let packed = if bytes.len().is_multiple_of(2) { gzip(bytes) } else { zstd(bytes) };
        assert!(load(Loader::default(), &packed, 100) == whole, "compression changed the result");
    }
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

fn zstd(plain: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Uncompressed)
}
