use binary::Binary;
use model::Document;
use query::Scope;
use testing::protobuf::{message, strings};
use testing::{assert_warns, costs, fixture};

use crate::{built, named, with_files};

fn has_names(document: &Document) -> bool {
    costs(document, &Scope::default()).contains_key("post_letter")
}

#[test]
fn another_build_gives_a_warning_and_no_names() {
    for profile in ["mail.massif", "mail.dhat", "mail.callgrind", "mail-plain.callgrind"] {
        for other in ["other-build", "other-build.debug", "mail-cc", "mail-arm"] {
            let document = with_files(&fixture(&format!("stripped/{profile}.gz")), &[("mail", built(other))]);
            assert!(!has_names(&document), "{profile} takes {other}");
            assert_warns(&document, "mail does not fit");
        }
    }
}

#[test]
fn of_two_builds_the_one_that_fits_is_taken() {
    let files = [("mail", built("other-build")), ("mail", built("mail"))];
    let document = with_files(&fixture("stripped/mail.massif.gz"), &files);
    assert!(has_names(&document) && document.warnings.is_empty());
}

#[test]
fn a_file_of_any_name_is_found_by_its_content() {
    let document = with_files(&fixture("stripped/mail.massif.gz"), &[("3fa9c1.debug", built("mail.debug"))]);
    assert!(has_names(&document) && document.warnings.is_empty());
    assert_warns(&named("mail.massif", &["mail-rs"]), "No code in this profile");
}

#[test]
fn a_stripped_file_says_so_and_lends_its_code_to_a_debug_file() {
    assert_warns(&named("mail.massif", &["mail.stripped"]), "is stripped");
    let both = named("mail.callgrind", &["mail.stripped", "mail.debug"]);
    assert!(has_names(&both) && !both.code.is_empty());
}

#[test]
fn a_program_is_found_at_any_page() {
    let profile = String::from_utf8(fixture("stripped/mail.massif.gz")).unwrap();
    for base in ["0x4001", "0x55D3A7C9B"] {
        let moved = profile.replace("0x109", base);
        assert!(has_names(&with_files(moved.as_bytes(), &[("mail", built("mail"))])), "{base}");
    }
}

#[test]
fn what_is_no_program_is_refused_by_name() {
    let whole = built("mail");
    for (bytes, cause) in
        [(&b"int main;"[..], "a is no ELF file"), (&whole[..whole.len() / 2], "a is damaged or cut off")]
    {
        let message = Binary::open("a", bytes).err().unwrap().message;
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn a_section_that_unpacks_to_far_more_than_the_file_is_refused() {
    let mut bytes = built("mail.debug");
    // A compressed section starts with its format, its size and its alignment, and then zstd's magic bytes.
    let data = bytes.windows(4).position(|it| it == b"\x28\xb5\x2f\xfd").unwrap();
    bytes[data - 16..data - 8].copy_from_slice(&(2_u64 << 20).to_le_bytes());
    assert!(Binary::open("a", &bytes).err().unwrap().message.contains("40 times its size"));
}

#[test]
fn damage_anywhere_changes_no_total() {
    let (whole, profiles) =
        (built("mail"), ["stripped/mail.massif.gz", "stripped/mail.callgrind.gz"].map(fixture));
    let total = |document: &Document| costs(document, &Scope::default()).values().map(|it| it.0).sum::<i64>();
    let totals = profiles.each_ref().map(|profile| total(&formats::load(profile).unwrap()));
    for at in (0..whole.len()).step_by(61) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0xff;
        let which = usize::from(at % 8 == 0);
        if Binary::open("mail", &bytes).is_ok() {
            assert_eq!(total(&with_files(&profiles[which], &[("mail", bytes)])), totals[which], "at {at}");
        }
    }
}

/// A pprof profile without names, of `post_letter` allocating. The offsets are in the program's file.
fn unsymbolized(offsets: [u64; 3], build_id: &str) -> Vec<u8> {
    let start = 0x55d3_a7c9_b000;
    let location = |(id, offset): (u64, u64)| message(4, &[(1, id), (2, 1), (3, start - 0x1000 + offset)]);
    [
        message(1, &[(1, 1), (2, 2)]),
        message(2, &[(1, 1), (1, 2), (1, 3), (2, 7)]),
        message(3, &[(1, 1), (2, start), (4, 0x1000), (5, 3), (6, 4)]),
        (1..).zip(offsets).flat_map(location).collect(),
        strings(6, &["", "samples", "count", "/srv/mail", build_id]),
    ]
    .concat()
}

#[test]
fn pprof_is_named_through_its_mappings_if_the_build_id_is_the_same() {
    let build_id = "62f5cbb2dca5ab1769d11805e4d514ca03db1319";
    // Callers are given by the last byte of the call, or by where it returns to.
    for offsets in [[0x1234, 0x128d, 0x10ac], [0x1234, 0x128e, 0x10ad]] {
        let document = with_files(&unsymbolized(offsets, build_id), &[("mail", built("mail"))]);
        let costs = costs(&document, &Scope::default());
        assert_eq!((costs["post_letter"], costs["main"], &document.warnings), ((0, 7), (0, 7), &vec![]));
    }
    let other = with_files(&unsymbolized([0x1234, 0x128d, 0x10ac], "00ff"), &[("mail", built("mail"))]);
    assert!(!has_names(&other));
    assert_warns(&other, "mail does not fit");
}
