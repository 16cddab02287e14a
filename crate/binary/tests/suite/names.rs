use query::{Scope, base_name};
use testing::questions::ask_everything;
use testing::{assert_warns, calls, costs, fixture, places};

use crate::{named, report};

#[test]
fn frames_agree_with_addr2line() {
    for program in ["mail", "mail-cc", "mail-rs"] {
        let document = named(&format!("{program}.massif"), &[program]);
        let (symbols, listed) = (&document.symbols, report(&format!("{program}.addr2line")));
        assert_eq!(document.warnings, []);
        let records: Vec<_> = listed.split("0x").skip(1).collect();
        assert!(records.len() > 1);
        for record in records {
            let lines: Vec<_> = record.lines().collect();
            let address = u64::from_str_radix(lines[0], 16).unwrap();
            let frames =
                symbols.addresses().iter().filter(|it| it.1 == address).map(|it| symbols.frame(it.0));
            let ours: Vec<_> = frames.filter(|frame| frame.line > 0).collect();
            assert_eq!(ours.len(), lines.len() / 2, "{program} {record}");
            for (frame, theirs) in ours.iter().zip(lines[1..].chunks(2)) {
                let place = format!("{}:{}", base_name(symbols.text(frame.file)), frame.line);
                assert_eq!(Some(place.as_str()), theirs[1].split(' ').next());
                // Demanglers differ in their spaces.
                assert_eq!(symbols.name(frame.function).replace(' ', ""), theirs[0].replace(' ', ""));
            }
        }
        ask_everything(&document, 4);
    }
}

#[test]
fn a_program_and_its_library_name_a_heap() {
    // Massif's last detailed snapshot comes a little before the end.
    for (profile, letters, shelved) in [("mail.massif", 285_000, 56_800), ("mail.dhat", 300_000, 60_000)] {
        let document = named(profile, &["libarchive.so", "mail"]);
        let found = costs(&document, &Scope::default());
        let inclusive =
            ["envelope", "post_letter", "load_routes", "shelve", "main"].map(|name| found[name].1);
        assert_eq!(inclusive, [letters, letters, 150_000, shelved, letters + 150_000 + shelved], "{profile}");
        // The profiler knew its name, but not its line.
        assert_eq!(places(&document, "archive"), [("/src/archive.c", 11)]);
    }
}

#[test]
fn instructions_give_the_costs_and_calls_of_an_unstripped_run() {
    let unstripped = formats::load(&fixture("stripped/mail-unstripped.callgrind.gz")).unwrap();
    for binary in ["mail", "mail.debug"] {
        let document = named("mail.callgrind", &[binary, "libarchive.so"]);
        let (ours, theirs) = (calls(&document), calls(&unstripped));
        for name in ["stir", "postcode", "post_letter", "claim", "load_routes", "shelve"] {
            assert_eq!((ours[name].0, ours[name].2), (theirs[name].0, theirs[name].2), "{binary}: {name}");
        }
        assert_eq!(ours["postcode"], theirs["postcode"]);
        let lines = |document| {
            let rows = testing::top(document, &Scope::default(), query::Grouping::Line).unwrap().rows;
            let own = rows.into_iter().filter(|row| row.name.starts_with("/src/mail.c"));
            own.map(|row| (row.name, row.self_cost.value)).collect::<Vec<_>>()
        };
        assert!(lines(&document).len() > 10);
        assert_eq!(lines(&document), lines(&unstripped));
        ask_everything(&document, 5);
    }
}

#[test]
fn without_instructions_a_call_by_a_jump_is_warned_of() {
    let document = named("mail-plain.callgrind", &["mail"]);
    assert!(calls(&document).contains_key("postcode") && !calls(&document).contains_key("stir"));
    assert_warns(&document, "called by a jump");
    assert!(!document.lost_data());
}
