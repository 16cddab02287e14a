//! A document survives the buffer that carries it to another instance.

mod profiles;

use profiles::{assert_refused, fixture, fixtures};
use proflens_core::load;
use proflens_core::transfer::{restore, save};

#[test]
fn every_fixture_comes_back_the_same() {
    for (name, bytes) in fixtures() {
        let document = load(&bytes).unwrap();
        let restored = restore(&save(&document)).unwrap();
        assert!(restored == document, "{name}");
        let last = document.symbols.functions().last().unwrap().name;
        assert_eq!(restored.symbols.find_string(document.symbols.text(last)), Some(last), "{name}");
    }
}

#[test]
fn a_cut_off_profile_keeps_its_warnings() {
    let bytes = fixture("callgrind/calls.out");
    let document = load(&bytes[..bytes.len() / 2]).unwrap();
    assert!(document.truncated && !document.warnings.is_empty());
    assert!(restore(&save(&document)).unwrap() == document);
}

#[test]
fn a_damaged_buffer_is_refused() {
    let buffer = save(&load(&fixture("massif/default.out")).unwrap());
    for at in 0..buffer.len() {
        let mut changed = buffer.clone();
        changed[at] ^= 1 << (at % 8);
        assert_refused(restore(&changed), "damaged");
        assert_refused(restore(&buffer[..at]), "damaged");
    }
    assert_refused(restore(&[&buffer[..], b"\0"].concat()), "damaged");
}
