mod assembly;
mod fitting;
mod inlined;
mod mapped;
mod names;

use binary::{Binary, add_binaries};
use model::Document;
use testing::fixture;

fn built(name: &str) -> Vec<u8> {
    fixture(&format!("programs/built/{name}.gz"))
}

fn report(name: &str) -> String {
    String::from_utf8(fixture(&format!("programs/built/{name}.txt"))).unwrap()
}

/// Each binary is a name to give it, and its bytes.
fn with_files(profile: &[u8], files: &[(&str, Vec<u8>)]) -> Document {
    let mut document = formats::load(profile).unwrap();
    let binaries: Vec<_> = files.iter().map(|(name, bytes)| Binary::open(name, bytes).unwrap()).collect();
    add_binaries(&mut document, &binaries);
    // It reaches the engine as bytes.
    model::transfer::restore(&model::transfer::save(&document)).unwrap()
}

fn named(profile: &str, binaries: &[&str]) -> Document {
    let files: Vec<_> = binaries.iter().map(|&name| (name, built(name))).collect();
    with_files(&fixture(&format!("stripped/{profile}.gz")), &files)
}
