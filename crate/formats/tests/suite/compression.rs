use formats::load;
use testing::{assert_refused, assert_warns, fixture, gzip, load_in_chunks, zstd};

const HEADER: &str = "# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n";
const MIB: usize = 1 << 20;

fn skippable(content: &[u8]) -> Vec<u8> {
    [&[0x5e, 0x2a, 0x4d, 0x18], &(content.len() as u32).to_le_bytes(), content].concat()
}

#[test]
fn zstd_with_one_frame_or_several() {
    let text = fixture("massif/default.out");
    let (start, end) = text.split_at(1001);
    let several = [skippable(b"index"), zstd(start), zstd(b""), skippable(b""), zstd(end), vec![0; 100]];
    for packed in [zstd(&text), several.concat()] {
        for size in [1, 50, packed.len()] {
            assert!(load_in_chunks(&packed, &[size]) == load(&text), "differs in chunks of {size}");
        }
    }
}

#[test]
fn cut_zstd_keeps_its_whole_blocks() {
    let lines: String = (0..60_000).map(|line| format!("{line} 1\n")).collect();
    let packed = zstd(format!("{HEADER}{lines}").as_bytes());
    let document = load(&packed[..packed.len() * 3 / 4]).unwrap();
    assert_warns(&document, "zstd data is cut off");
    assert!(document.truncated && (30_000..60_000).contains(&document.sections[0].metrics[0].total));
    assert_refused(load(&packed[..5]), "nothing could be read");
}

#[test]
fn damaged_zstd_warns() {
    let mut packed = zstd(&fixture("massif/default.out"));
    assert_warns(&load(&[&packed[..], b"not a frame"].concat()).unwrap(), "zstd data is damaged");
    *packed.last_mut().unwrap() ^= 1;
    assert_warns(&load(&packed).unwrap(), "checksum");
}

#[test]
fn zstd_that_needs_too_much_is_refused() {
    assert_refused(load(&[0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, 1, 0, 0]), "window of more than 128 MiB");
    assert_refused(load(&[0x28, 0xb5, 0x2f, 0xfd, 1, 0, 7, 1, 0, 0]), "dictionary");
}

/// A gibibyte of `unit`, after `start`.
fn bomb(pack: fn(&[u8]) -> Vec<u8>, start: &str, unit: &str) -> Vec<u8> {
    [pack(start.as_bytes()), pack(unit.repeat(MIB / unit.len()).as_bytes()).repeat(1024)].concat()
}

#[test]
fn bombs_are_refused() {
    for pack in [gzip, zstd] {
        assert_refused(load(&bomb(pack, "", "\0")), "binary file");
        assert_refused(load(&bomb(pack, HEADER, "\0")), "Line 5: this line is longer than 32 MiB");
        assert_refused(load(&bomb(pack, HEADER, "\n")), "compression bomb");
    }
    assert_refused(load(&bomb(gzip, "", "\n")), "compression bomb");
    assert_refused(load(&bomb(gzip, HEADER, "1 10\n")), "compression bomb");
    assert_refused(load(&bomb(gzip, "", "x")), "Line 1: this line is longer than 32 MiB");
}

#[test]
fn a_bomb_that_repeats_a_long_text_is_refused() {
    for lines in [60, 20_000] {
        let unit: String = (0..lines).map(|line| format!("# {line:97}\n")).collect();
        let packed = gzip(unit.repeat(20_000 / lines).as_bytes()).repeat(200);
        assert_refused(load(&[gzip(HEADER.as_bytes()), packed].concat()), "compression bomb");
    }
}

#[test]
fn a_repetitive_profile_is_no_bomb() {
    let part = gzip(format!("{}1 1\n", "\n".repeat(2 * MIB)).as_bytes());
    let document = load(&[gzip(HEADER.as_bytes()), part.repeat(10)].concat()).unwrap();
    assert_eq!(document.sections[0].metrics[0].total, 10);
}
