//! pprof profiles without names.

use binary::build_id_in;
use model::Document;
use testing::protobuf::{message, numbers, strings};
use testing::{assert_warns, samples};

use crate::{built, with_files};

const START: u64 = 0x7f3a_1c00_0000;
/// In `claim`, `post_letter` and `main`.
const MAIL_CALLS: [u64; 3] = [0x1238, 0x128d, 0x10ac];

/// One stack, innermost first, in a mapping from `start` to `limit` that has the id of the first binary.
fn named(addresses: &[u64], (start, limit): (u64, u64), drop: &str, files: &[(&str, Vec<u8>)]) -> Document {
    let places = || (1..).zip(addresses);
    let sample: Vec<_> = places().map(|(id, _)| (1, id)).chain([(2, 7)]).collect();
    let profile = [
        message(1, &[(1, 1)]),
        message(2, &sample),
        message(3, &[(1, 1), (2, start), (3, limit), (5, 2), (6, 3)]),
        places().flat_map(|(id, address)| message(4, &[(1, id), (2, 1), (3, start + address)])).collect(),
        strings(6, &["", "cost", "/srv/app", &build_id_in(&files[0].1).unwrap(), drop]),
        numbers(&[(7, 4)]),
    ];
    with_files(&profile.concat(), files)
}

#[test]
fn a_mapping_over_all_addresses_holds_virtual_addresses() {
    for limit in [0, u64::MAX] {
        let document = named(&[0x40_11e4, 0x40_10c6], (0, limit), "", &[("app", built("mail-cc"))]);
        assert!(samples(&document, 0)[0].starts_with("main;mail::fill("), "{:?}", samples(&document, 0));
        assert_eq!(document.warnings, []);
    }
}

#[test]
fn frames_are_dropped_by_the_names_that_a_binary_gives() {
    let document = named(&MAIL_CALLS, (START, u64::MAX), "envelope", &[("app", built("mail"))]);
    assert_eq!(samples(&document, 0), ["main;post_letter 7"]);
}

#[test]
fn a_debug_file_s_offsets_follow_from_its_size_of_page() {
    // With pages of 2 KiB, the code at 0x1000 lies at 0x800, after a first segment of 0x6d8 bytes.
    let mut debug = built("mail.debug");
    let count = usize::from(debug[56]);
    for header in debug[64..].chunks_mut(56).take(count).filter(|header| header[..4] == [1, 0, 0, 0]) {
        header[48..].copy_from_slice(&0x800_u64.to_le_bytes());
    }
    let document =
        named(&MAIL_CALLS.map(|address| address - 0x800), (START, u64::MAX), "", &[("app", debug)]);
    assert_eq!(samples(&document, 0), ["main;post_letter;envelope;claim 7"]);
}

#[test]
fn a_stripped_library_names_what_it_exports_and_nothing_else() {
    let stripped = [("app", built("libarchive.so.stripped"))];
    // In `shelve`, which is static, and in `archive`.
    let document = named(&[0x111b, 0x1138], (START, u64::MAX), "", &stripped);
    assert_eq!(samples(&document, 0), ["archive;app 0x111b 7"]);
    assert_warns(&document, "only the functions that it exports");
    assert_eq!(named(&[0x1138], (START, u64::MAX), "", &stripped).warnings, []);
    assert_warns(&named(&[0x111b], (START, u64::MAX), "", &stripped), "gives no names");
}

#[test]
fn the_build_id_is_read_from_the_first_page() {
    for name in ["mail", "mail.stripped", "mail.debug"] {
        assert_eq!(build_id_in(&built(name)[..4096]).unwrap(), "62f5cbb2dca5ab1769d11805e4d514ca03db1319");
    }
    assert_eq!(build_id_in(&built("mail")[..100]), None);
}
