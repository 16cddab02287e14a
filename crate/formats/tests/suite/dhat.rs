use formats::load;
use model::{AccessRun, Document, Result, Unit};
use query::{Grouping, Scope};
use testing::{assert_refused, assert_warns, costs, fixture, in_metric};

const FRAMES: &str = r#"["[root]","0x1: grow (src/a.rs:12:5)","0x2: main (???:0:0)"]"#;

fn with_records(records: &str) -> Result<Document> {
    let header =
        r#""dhatFileVersion":2,"mode":"rust-heap","verb":"Allocated","bklt":true,"bkacc":false,"tu":"µs""#;
    load(format!(r#"{{{header},"pps":[{records}],"ftbl":{FRAMES}}}"#).as_bytes())
}

fn totals(document: &Document) -> Vec<(&str, i64)> {
    document.sections[0].metrics.iter().map(|metric| (metric.name.as_str(), metric.total)).collect()
}

fn recorded() -> String {
    String::from_utf8(fixture("dhat/heap.out")).unwrap()
}

#[test]
fn heap_mode_has_the_programs_known_answers() {
    let document = load(recorded().as_bytes()).unwrap();
    assert_eq!((&*document.format, &document.warnings[..]), ("dhat", &[][..]));
    let expected =
        [("total_bytes", 569_664), ("total_blocks", 40_104), ("peak_bytes", 249_672), ("end_bytes", 9600)];
    assert_eq!(totals(&document)[..4], expected);
    let inclusive =
        |metric, name: &str| costs(&document, &in_metric(metric)).get(name).map_or(0, |costs| costs.1);
    assert_eq!(inclusive("total_blocks", "format_number"), 40_000);
    assert_eq!(inclusive("end_bytes", "open_session"), 9600);
    assert_eq!((inclusive("read_bytes", "keep_log"), inclusive("written_bytes", "keep_log")), (0, 30_000));
    assert!(document.sections[0].is_allocation);
}

#[test]
fn other_modes_have_two_metrics() {
    let copies = load(&fixture("dhat/copy.out")).unwrap();
    assert_eq!((totals(&copies).len(), costs(&copies, &Scope::default())["copy_headers"].1), (2, 10_000));
    assert_eq!(copies.sections[0].metrics[0].title, "Bytes copied");

    let events = load(&fixture("dhat/ad-hoc.out")).unwrap();
    assert_eq!(totals(&events), [("total_bytes", 150), ("total_blocks", 5)]);
    let section = &events.sections[0];
    assert_eq!((section.metrics[0].measure.unit, section.is_allocation), (Unit::Count, false));
}

#[test]
fn version_1_has_other_keys() {
    let record = r#"{"tb":48,"tbk":3,"tli":900,"mb":32,"mbk":2,"gb":32,"gbk":2,"fb":16,"fbk":1,"rb":8,"wb":40,
        "acc":[5,-3,4,2],"fs":[1,2]}"#;
    let text = format!(r#"{{"dhatFileVersion":1,"mi":50,"ei":90,"aps":[{record}],"ftbl":{FRAMES}}}"#);
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(totals(&document).iter().map(|total| total.1).collect::<Vec<_>>(), [48, 3, 32, 16, 8, 40]);
    let blocks = document.sections[0].blocks.as_ref().unwrap();
    assert_eq!((blocks.peak_time, blocks.end_time, blocks.short_lived), (50, 90, 500));
    assert_eq!((blocks.lives[0].lifetimes, blocks.lives[0].end_blocks), (900.0, 1));
    assert_eq!(
        blocks.accesses(0),
        [(1, 5), (3, 4), (1, 2)].map(|(length, count)| AccessRun { length, count })
    );
}

#[test]
fn equal_stacks_add_up_and_columns_are_dropped_from_places() {
    let record = r#"{"tb":5000000000,"tbk":1,"new":{"tb":[1]},"fs":[1,2]}"#;
    let document = with_records(&format!(r#"{record},{record},{{"tb":7,"tbk":1,"fs":[]}}"#)).unwrap();
    assert_eq!(totals(&document)[0].1, 10_000_000_007);
    assert_eq!(costs(&document, &Scope::default())["grow"], (10_000_000_000, 10_000_000_000));
    assert_eq!(
        testing::top(&document, &Scope::default(), Grouping::Line).unwrap().rows[0].name,
        "src/a.rs:12"
    );
    assert_eq!(totals(&with_records("").unwrap())[0].1, 0);
}

#[test]
fn lengths_and_indexes_are_not_trusted() {
    for accesses in ["[-99999999999,1]", "[-60000,1,-60000,2]", "[1,-4]", "[-2,-2,1]"] {
        let document = with_records(&format!(r#"{{"tb":8,"tbk":1,"acc":{accesses},"fs":[1]}}"#)).unwrap();
        assert_warns(&document, "access counts");
        assert_eq!(document.sections[0].blocks.as_ref().unwrap().accesses(0), []);
    }
    let document = with_records(r#"{"tb":8,"tbk":1,"fs":[99999999999,2]}"#).unwrap();
    assert_warns(&document, "table lacks");
    assert_eq!(costs(&document, &Scope::default())["???"], (8, 8));
    assert_refused(with_records(r#"{"tb":-8,"tbk":1,"fs":[1]}"#), "negative");
    assert_refused(with_records(r#"{"tb":"8","tbk":1,"fs":[1]}"#), "writes a number");
}

#[test]
fn pasted_files_read_as_the_clean_one() {
    let clean = recorded();
    let forms = [
        format!("$ cat dhat.out.12\n{clean}$ exit\n"),
        clean.replace('\n', ""),
        clean.replace(" (mailer", "\n(mailer"),
        clean.trim_end_matches(['\n', '}']).to_owned(),
    ];
    let read = |text: &str| costs(&load(text.as_bytes()).unwrap(), &Scope::default());
    for text in &forms {
        assert_eq!(read(text), read(&clean), "{text}");
    }
    assert_warns(&load(forms[0].as_bytes()).unwrap(), "skipped");
    assert_eq!(load(clean.repeat(2).as_bytes()).unwrap().sections.len(), 2);
}

#[test]
fn a_file_without_its_names_is_refused() {
    let clean = recorded();
    for end in ["\"ftbl\"", "keep_log"] {
        assert_refused(load(&clean.as_bytes()[..clean.find(end).unwrap()]), "cut off");
    }
    assert_refused(load(&clean.as_bytes()[clean.find(",{\"tb\"").unwrap()..]), "only a piece");
    assert_refused(load(clean.replacen(":2", ":3", 1).as_bytes()), "version 3");
}
