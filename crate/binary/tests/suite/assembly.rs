use model::Document;
use query::{Analysis, FunctionKey, Scope};
use report::tables::CodeLine;
use testing::costs;

use crate::{built, named, report, with_files};

/// Each instruction's address and text.
fn objdump(program: &str) -> Vec<(u64, String)> {
    let read = |line: &str| {
        let (address, text) = line.trim().split_once(":\t")?;
        Some((u64::from_str_radix(address, 16).ok()?, text.replace('\t', " ")))
    };
    report(&format!("{program}.objdump")).lines().filter_map(read).collect()
}

fn listing(document: &Document, name: &str) -> Vec<CodeLine> {
    let function =
        FunctionKey { name: name.into(), ..FunctionKey::default() }.find(&document.symbols).unwrap();
    let analysis = Analysis::new(document, &Scope::default()).unwrap();
    let table = report::assembly_table(document, &analysis, function, None, &|_| None);
    table.rows.iter().map(|row| row.code().unwrap().clone()).collect()
}

fn assert_boundaries(document: &Document, program: &str) {
    let theirs = objdump(program);
    assert!(document.code.iter().any(|routine| routine.instructions.len() > 15), "{program}");
    for routine in &document.code {
        let ours: Vec<_> = routine.instructions.iter().map(|it| it.address).collect();
        let between = theirs.iter().map(|it| it.0).filter(|it| (ours[0]..=ours[ours.len() - 1]).contains(it));
        assert_eq!(ours, between.collect::<Vec<_>>(), "{program}");
    }
}

#[test]
fn boundaries_agree_with_objdump() {
    for program in ["mail", "mail-cc", "mail-rs"] {
        assert_boundaries(&named(&format!("{program}.callgrind"), &[program]), program);
    }
    assert_boundaries(&named("mail.callgrind", &["mail.stripped"]), "mail");
}

#[test]
fn a_loop_has_its_arrow_its_count_and_its_source_lines() {
    let lines = listing(&named("mail.callgrind", &["mail"]), "stir");
    // The test of each of 300 times 500 rounds.
    let jump = lines.iter().find(|it| it.remark == "jumps 47,009 of 150,000 times").unwrap();
    assert!(jump.text.starts_with('j') && jump.lanes.ends_with('─'));
    let target = lines.iter().find(|it| !it.gutter.is_empty() && jump.text.ends_with(&it.gutter)).unwrap();
    assert!(target.lanes.ends_with('►'));
    assert!(lines.iter().any(|it| it.gutter.is_empty() && it.remark == "mail.c:30"));
}

#[test]
fn a_call_to_a_library_has_its_name() {
    let claim = listing(&named("mail.callgrind", &["mail"]), "claim");
    assert!(claim.iter().any(|it| it.text.starts_with("call") && it.text.ends_with(" <malloc>")));
}

#[test]
fn arm_code_is_listed_and_names_a_heap() {
    let code = objdump("mail-arm");
    let ran: String = code.iter().map(|(address, _)| format!("{address:#x} 0 1\n")).collect();
    let profile =
        format!("positions: instr line\nevents: Ir\nob=/bin/mail-arm\nfn={:#018x}\n{ran}", code[0].0);
    let document = with_files(profile.as_bytes(), &[("mail-arm", built("mail-arm"))]);
    assert_boundaries(&document, "mail-arm");
    let instructions = || document.code.iter().flat_map(|routine| &routine.instructions);
    for (address, text) in code.iter().filter(|it| it.1.starts_with("b.") || it.1.starts_with("cb")) {
        let ours = instructions().find(|it| it.address == *address).unwrap();
        assert!(
            text.contains(&format!("{:x} <", ours.target))
                && ours.text.contains(&format!("{:#x}", ours.target))
        );
    }

    let call = |callee: &str| {
        code.iter().find(|it| it.1.starts_with("bl ") && it.1.contains(callee)).unwrap().0 + 0x10_8003
    };
    let nodes = ["<malloc@plt>", "<claim>", "<post_letter>"].iter().zip(1..);
    let tree: String = nodes
        .map(|(callee, depth)| {
            format!("{:depth$}n{}: 8 {:#X}: ??? (in /bin/mail-arm)\n", "", u8::from(depth < 3), call(callee))
        })
        .collect();
    let head = "desc: a\ncmd: mail-arm\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=8\nmem_heap_extra_B=0\nmem_stacks_B=0";
    let heap = format!("{head}\nheap_tree=peak\nn1: 8 (heap allocation functions)\n{tree}");
    let found = costs(&with_files(heap.as_bytes(), &[("mail-arm", built("mail-arm"))]), &Scope::default());
    assert_eq!([found["claim"], found["main"]], [(8, 8), (0, 8)]);
}
