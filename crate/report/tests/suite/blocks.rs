use formats::load;
use model::Document;
use query::Scope;
use query::blocks::Accesses;
use report::block_detail::{detail, why_missing};
use report::findings::blocks::findings;
use report::tables::blocks;
use report::{Cells, Table};
use testing::fixture;

fn recorded(mode: &str) -> Document {
    load(&fixture(&format!("dhat/{mode}.out"))).unwrap()
}

/// Frame 1 is `site`, 2 is `_IO_file_doallocate`, and each later frame N is `fN`.
fn constructed(records: &[String]) -> Document {
    let callers: Vec<_> = (3..400).map(|n| format!("\"0x{n}: f{n} (a.c:{n})\"")).collect();
    let frames =
        format!(r#""[root]","0x1: site (a.c:1)","0x2: _IO_file_doallocate (f.c:2)",{}"#, callers.join(","));
    let header = r#""dhatFileVersion":2,"bklt":true,"bkacc":true,"tuth":500"#;
    load(format!(r#"{{{header},"pps":[{}],"ftbl":[{frames}]}}"#, records.join(",")).as_bytes()).unwrap()
}

fn record(bytes: i64, stack: &str, more: &str) -> String {
    format!(r#"{{"tb":{bytes},"tbk":1,"fs":[{stack}],{more}}}"#)
}

fn folded() -> Scope {
    let mut scope = Scope::default();
    scope.filter.fold_allocators = true;
    scope
}

fn names(table: &Table, document: &Document) -> Vec<String> {
    table.rows.iter().map(|row| row.text(&document.symbols).into_owned()).collect()
}

fn ranked_values(table: &Table) -> Vec<i64> {
    let Cells::Amounts(amounts) = &table.columns[0].cells else { panic!("not amounts") };
    let values: Vec<_> = amounts.values.iter().flatten().copied().collect();
    assert_eq!(Some(values.iter().sum()), amounts.whole);
    values
}

fn callers(table: &Table) -> Vec<&str> {
    let Cells::Texts(texts) = &table.column("callers").unwrap().cells else { panic!("not texts") };
    texts.iter().map(|(text, _)| text.as_str()).collect()
}

#[test]
fn each_ranking_lists_the_functions_written_for_it() {
    let document = recorded("heap");
    let expected = [
        ("bytes", "format_number reserve_spool keep_log sparse_index open_session"),
        ("blocks", "format_number"),
        ("peak", "reserve_spool keep_log sparse_index open_session"),
        ("exit", "open_session"),
        ("short-lived", "format_number"),
        ("tiny", "format_number"),
        ("zero-access-bytes", "reserve_spool keep_log"),
        ("zero-access-blocks", ""),
        ("low-access-bytes", "sparse_index"),
        ("low-access-blocks", ""),
        ("reads", "count_bytes format_number open_session"),
        ("high-access-reads", "count_bytes"),
        ("writes", "count_bytes format_number keep_log open_session"),
        ("high-access-writes", "count_bytes"),
    ];
    let offered: Vec<_> = blocks::rankings(&document.sections[0]).into_iter().map(|(id, ..)| id).collect();
    assert_eq!(offered, expected.map(|(id, _)| id));
    for (id, sites) in expected {
        let table = blocks::table(&document, &folded(), id).unwrap();
        let mut names = names(&table, &document);
        assert!(names.pop().unwrap().starts_with("(other"));
        assert_eq!(names.join(" "), sites, "{id}");
        assert_eq!(ranked_values(&table).len(), table.rows.len());
    }
}

#[test]
fn rankings_need_their_data() {
    let copies = recorded("copy");
    let titles: Vec<_> = blocks::rankings(&copies.sections[0]).into_iter().map(|(.., title)| title).collect();
    assert_eq!(titles, ["Bytes copied", "Blocks copied", "Blocks copied: tiny"]);
    assert!(blocks::table(&copies, &folded(), "exit").unwrap_err().message.contains("bytes, blocks, tiny"));
    let massif = load(&fixture("massif/default.out")).unwrap();
    assert!(
        blocks::rankings(&massif.sections[0]).is_empty() && blocks::table(&massif, &folded(), "").is_err()
    );
    assert_eq!((findings(&massif, &folded()), findings(&copies, &folded())), (vec![], vec![]));
}

#[test]
fn stacks_of_one_site_are_told_apart_and_small_ones_gathered() {
    let mut records = vec![record(900, "1,3,4,5", ""), record(800, "1,3,4,6", ""), record(700, "1,7", "")];
    records.extend((10..310).map(|caller| record(2, &format!("1,{caller}"), "")));
    records.push(record(3, "8", ""));
    let table = blocks::table(&constructed(&records), &Scope::default(), "").unwrap();
    assert_eq!(ranked_values(&table), [900, 800, 700, 600, 3]);
    assert_eq!(
        callers(&table),
        ["f3:3 ← … f5:5", "f3:3 ← … f6:6", "f7:7", "300 other stacks", "1 other stack"]
    );
}

#[test]
fn accesses_add_up_only_for_one_size() {
    let accesses = |second: &str| {
        let document = constructed(&[record(4, "1", r#""acc":[65535,-2,1,0]"#), record(4, "1", second)]);
        detail(&document, &Scope::default(), "", 0).unwrap().accesses
    };
    let counts = vec![None, Some(4), Some(1), Some(0)];
    assert_eq!(accesses(r#""acc":[-2,3,-2,0]"#), Accesses::Counted { counts, has_wrapped: false });
    assert!(
        matches!(accesses(r#""acc":[-5,3]"#), Accesses::Missing(reason) if why_missing(reason).contains("one size"))
    );
}

#[test]
fn findings_name_the_leak_the_churn_and_the_unused_block() {
    let found = findings(&recorded("heap"), &Scope::default());
    let found: Vec<_> =
        found.iter().map(|it| (testing::kind(it), it.link.sort.unwrap(), it.text.as_str())).collect();
    let expected = [
        (
            "live-at-exit",
            "exit",
            "open_session leaves 9.38 KiB in 100 blocks unfreed, 100% of what is live at exit, from mailer.c:17. \
                 All of it comes through main (mailer.c:71).",
        ),
        (
            "churn",
            "short-lived",
            "format_number churns 40k blocks, 99.7% of all allocations: they live 42 instructions on average, \
                 from mailer.c:27. All of it comes through main (mailer.c:72).",
        ),
        (
            "never-used",
            "zero-access-bytes",
            "reserve_spool allocates 195 KiB that nothing reads or writes, 35% of all bytes allocated, \
                 from mailer.c:34. All of it comes through main (mailer.c:70).",
        ),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_c_librarys_own_buffer_is_no_finding() {
    let kinds = |stack| {
        let document =
            constructed(&[record(4096, stack, r#""tl":9000,"gb":4096,"eb":4096,"ebk":1,"wb":20"#)]);
        findings(&document, &Scope::default())
            .iter()
            .map(|finding| testing::kind(finding))
            .collect::<Vec<_>>()
    };
    assert_eq!((kinds("2,3"), kinds("1,3")), (vec![], vec!["live-at-exit"]));
}
