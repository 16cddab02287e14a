#![no_main]

use std::sync::LazyLock;

use binary::{Binary, add_binaries};
use model::transfer;

/// Saved, since each run changes its copy.
static PROFILES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    ["mail.massif", "mail.callgrind", "mail-plain.callgrind"].map(|name| {
        transfer::save(&formats::load(&testing::fixture(&format!("stripped/{name}.gz"))).unwrap())
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(binary) = Binary::open("mail", bytes) else { return };
    for saved in &*PROFILES {
        let mut document = transfer::restore(saved).unwrap();
        add_binaries(&mut document, std::slice::from_ref(&binary));
        testing::top(&document, &Default::default(), query::Grouping::Line).unwrap();
    }
});
