use formats::{Loader, load};
use model::Document;
use query::Scope;
use testing::{assert_refused, assert_warns, costs, fixture, gzip, load_in_chunks, load_together, utf16};

/// A real profile, with a name that takes several bytes in UTF-8 and a surrogate pair in UTF-16.
fn text() -> String {
    String::from_utf8(fixture("massif/default.out")).unwrap().replace("add_row", "größe_𝔽")
}

#[track_caller]
fn assert_reads_as_text(bytes: &[u8]) {
    let expected = load(text().as_bytes()).unwrap();
    assert_eq!(costs(&expected, &Scope::default())["größe_𝔽"], (0, 30_000));
    for size in [1, 3, bytes.len()] {
        assert!(load_in_chunks(bytes, &[size]).unwrap() == expected, "differs in chunks of {size}");
    }
}

fn snapshot_count(document: &Document) -> usize {
    Scope::default().heap(document).unwrap().snapshots.len()
}

#[test]
fn gzip_with_one_member_or_several() {
    let text = text();
    assert_reads_as_text(&gzip(text.as_bytes()));
    let (start, end) = text.as_bytes().split_at(1001);
    assert_reads_as_text(&[gzip(start), gzip(b""), gzip(end)].concat());
}

#[test]
fn gzip_padded_with_zeros_as_tape_archivers_do() {
    assert_reads_as_text(&[gzip(text().as_bytes()), vec![0; 512]].concat());
}

#[test]
fn cut_gzip_keeps_what_is_readable() {
    let packed = gzip(text().as_bytes());
    let whole = snapshot_count(&load(&packed).unwrap());
    let half = load(&packed[..packed.len() / 2]).unwrap();
    assert!(half.truncated && (1..whole).contains(&snapshot_count(&half)));
    assert_warns(&half, "gzip data is cut off");
    let without_checksum = load(&packed[..packed.len() - 8]).unwrap();
    assert!(without_checksum.truncated && snapshot_count(&without_checksum) == whole);
    assert_refused(load(&packed[..6]), "nothing could be read");
}

#[test]
fn damaged_gzip_keeps_what_comes_before_the_damage() {
    let text = text();
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    std::io::Write::flush(&mut encoder).unwrap();
    // No deflate block starts with these bits.
    let damaged = [encoder.get_ref(), &[0xff; 20][..]].concat();
    for size in [1, 100, damaged.len()] {
        let document = load_in_chunks(&damaged, &[size]).unwrap();
        assert_warns(&document, "gzip data is damaged");
        assert_eq!(document.sections, load(text.as_bytes()).unwrap().sections);
    }
}

#[test]
fn gzip_with_a_wrong_checksum_warns() {
    let mut packed = gzip(text().as_bytes());
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert_warns(&load(&packed).unwrap(), "checksum");
}

#[test]
fn crlf_byte_order_mark_and_blank_lines() {
    assert_reads_as_text(text().replace('\n', "\r\n").as_bytes());
    assert_reads_as_text(format!("\u{feff}{}", text()).as_bytes());
    assert_reads_as_text(format!("\n\n{}\n\n  ", text()).as_bytes());
}

#[test]
fn utf16_is_read_in_both_orders_and_refused_without_a_mark() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked = utf16(&format!("\u{feff}{}", text()), order);
        assert_reads_as_text(&marked);
        assert_refused(load_in_chunks(&marked[2..], &[1]), "UTF-16 text without a byte-order mark");
        assert_reads_as_text(&gzip(&marked));
    }
}

#[test]
fn invalid_utf8_is_replaced_in_names() {
    let latin1: Vec<u8> = text().replace("größe_𝔽", "größe").chars().map(|letter| letter as u8).collect();
    assert_eq!(costs(&load(&latin1).unwrap(), &Scope::default())["gr\u{fffd}\u{fffd}e"], (0, 30_000));
}

#[test]
fn empty_files_are_refused_alone_and_skipped_among_others() {
    for empty in [&b""[..], b" \r\n\n", b"\xef\xbb\xbf", b"\xff\xfe", &gzip(b"")] {
        assert_refused(load(empty), "is empty");
    }
    let document = load_together(&[("a", b""), ("b", text().as_bytes())]).unwrap();
    assert!(document.details.contains(&("Empty files skipped".into(), model::Detail::Text("1".into()))));
}

#[test]
fn other_files_are_refused_with_what_to_do() {
    assert_refused(load(b"PERFILE2\x68\0\0\0\0\0\0\0"), "perf script");
    assert_refused(load(&gzip(b"PERFILE2\x68\0\0\0\0\0\0\0")), "perf script");
    assert_refused(load(b"\x7fELF\x02\x01\x01"), "a program");
    assert_refused(load(&gzip(&gzip(text().as_bytes()))), "gzip twice");
    assert_refused(load(b"\n<!DOCTYPE html>\n<html></html>\n"), "web page");
    assert_refused(load(b"==7== Massif, a heap profiler\n==7== Using Valgrind-3.19.0\n"), "Valgrind's log");
    assert_refused(load(b"Dear all,\nmy program is slow.\n"), "No profile was recognised");
    assert_refused(load(&[7, 0, 0, 0, 200, 1, 0, 9]), "binary file");
}

#[test]
fn files_of_different_formats_are_refused_by_name() {
    let files = [("heap", &fixture("massif/default.out")[..]), ("calls", &fixture("callgrind/calls.out"))];
    assert_refused(
        load_together(&files),
        "calls: This is Callgrind output, but the file before it is Massif",
    );
}

#[test]
fn an_endless_line_is_refused() {
    let mut loader = Loader::default();
    loader.push(text().as_bytes()).unwrap();
    let chunk = vec![b'x'; 1 << 20];
    let error = (0..64).find_map(|_| loader.push(&chunk).err()).unwrap();
    assert!(error.message.contains("longer than"));
    assert_eq!(error.line, Some(text().lines().count() as u64 + 1));
}
