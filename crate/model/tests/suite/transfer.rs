//! A document survives the buffer that carries it to another instance.

use formats::load;
use model::transfer::{restore, restore_from, save, save_to};
use model::{Builder, Document, Span, ThreadTable, TraceBuilder};
use testing::{assert_refused, fixture, fixtures};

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

/// A document that takes several chunks.
fn large_trace() -> Document {
    let mut document = load(&fixture("massif/default.out")).unwrap();
    let frame = document.symbols.add_named_frame(b"tick", b"");
    let spans: Vec<_> =
        (0..900_000).map(|at| Span { start: at * 9, end: at * 9 + at % 7, frame, depth: 0 }).collect();
    let (mut trace, mut threads) = (TraceBuilder::default(), ThreadTable::default());
    trace.add_track(threads.add(Default::default(), Default::default()), &spans);
    let threads = threads.finish(&mut document.symbols);
    document.sections.push(trace.finish("Calls", threads, &mut Builder::default()));
    document
}

fn chunks_of(document: &Document) -> Vec<Vec<u8>> {
    let mut chunks = Vec::new();
    assert!(save_to(document, &mut |chunk| {
        chunks.push(chunk.to_vec());
        true
    }));
    chunks
}

#[test]
fn a_large_document_goes_in_chunks_that_must_all_come_in_order() {
    let document = large_trace();
    let chunks = chunks_of(&document);
    assert!(chunks.len() > 3);
    assert!(restore(&chunks.concat()).unwrap() == document);
    for at in 0..chunks.len() {
        let (mut short, mut swapped, mut changed) = (chunks.clone(), chunks.clone(), chunks.clone());
        short.remove(at);
        swapped.swap(at, (at + 1) % chunks.len());
        changed[at][1000] ^= 1;
        for damaged in [short, swapped, changed] {
            assert_refused(restore(&damaged.concat()), "damaged");
        }
    }
}

#[test]
fn either_end_can_stop_the_transfer() {
    let mut offered = 0;
    assert!(!save_to(&large_trace(), &mut |_| {
        offered += 1;
        false
    }));
    assert_eq!(offered, 1);
    assert_refused(restore_from(1000, &mut |_| false), "damaged");
}
