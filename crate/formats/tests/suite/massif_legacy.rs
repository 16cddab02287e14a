use formats::load;
use model::{Document, Measure, Unit};
use query::Scope;
use testing::{assert_refused, assert_warns, costs, fixture};

type Rows = Vec<(String, (i64, i64))>;

fn report() -> String {
    String::from_utf8(fixture("massif-legacy/editor.txt")).unwrap()
}

/// The total and each function's self and inclusive share, in tenths of a percent.
fn shares(document: &Document) -> (i64, Rows) {
    (document.sections[0].metrics[0].total, costs(document, &Scope::default()).into_iter().collect())
}

#[test]
fn figures_are_shown_as_given() {
    let document = load(report().as_bytes()).unwrap();
    let rows = [
        ("0xffffffff", (0, 201)),
        ("Buffer::grow(unsigned, bool)", (690, 690)),
        ("main", (0, 490)),
        ("read_file", (0, 682)),
        ("reload", (0, 255)),
        ("strdup", (201, 201)),
    ];
    assert_eq!(shares(&document), (905, rows.map(|(name, shares)| (name.to_owned(), shares)).into()));
    assert_eq!(document.sections[0].metrics[0].measure, Measure { unit: Unit::Percent, decimals: 1 });
    assert_eq!(
        (&*document.format, document.command.as_deref()),
        ("massif-legacy", Some("./editor notes.txt"))
    );
    assert_eq!(document.warnings.len(), 1);
    assert_warns(&document, "the callers of read_file add up to 65.5%, though it has 59.2%");
}

#[test]
fn a_consistent_report_has_no_warning() {
    assert_eq!(load(report().replace("25.5%", "19.2%").as_bytes()).unwrap().warnings, []);
}

#[test]
fn pasted_reports_read_as_the_clean_one() {
    let clean = report();
    let forms = [
        format!("Here is what I get:\n\n{clean}\nIs 60.0% normal?\n"),
        clean.split_whitespace().collect::<Vec<_>>().join(" "),
        clean.replace(" (", "\n(").replace(", bool", ",\nbool").replace(" spacetime", "\nspacetime"),
        clean.replace("\n\n", "\n"),
    ];
    for text in &forms {
        assert_eq!(
            shares(&load(text.as_bytes()).unwrap()),
            shares(&load(clean.as_bytes()).unwrap()),
            "{text}"
        );
    }
    assert_warns(&load(forms[0].as_bytes()).unwrap(), "skipped");
}

#[test]
fn a_single_context_is_its_own_total() {
    let clean = report();
    let block = &clean[clean.find("Context accounted for 59.2").unwrap()..clean.find("  25.5%").unwrap()];
    let document = load(block.as_bytes()).unwrap();
    let found = costs(&document, &Scope::default());
    assert_eq!((found["Buffer::grow(unsigned, bool)"], found["main"]), ((592, 592), (0, 400)));
    assert_warns(&document, "first block is missing");
}

#[test]
fn the_html_report_keeps_the_brackets_in_names() {
    let html = "<html>\n<body>\nHeap allocation functions accounted for 80.0% of measured spacetime<br>\n\
        <p>Called from:\n<ul>\n<li><a name=\"a1\"></a><a href=\"#b1\">80.0%</a>: 0x1: f<int>() (a.cc:1)\n</li></ul>\n\
        <a name=\"b1\"></a>Context accounted for <a href=\"#a1\">80.0%</a> of measured spacetime<br>\n\
        0x1: f<int>() (a.cc:1)<br>\n<p>Called from:\n<ul>\n<li>70.0%: 0x2: main (a.cc:5)\n</li></ul>\n";
    let rows = vec![("f<int>()".to_owned(), (800, 800)), ("main".to_owned(), (0, 700))];
    assert_eq!(shares(&load(html.as_bytes()).unwrap()), (800, rows));
}

#[test]
fn a_cut_report_keeps_its_sites() {
    let clean = report();
    let document = load(&clean.as_bytes()[..clean.find("ad_file").unwrap()]).unwrap();
    assert_eq!((shares(&document).0, shares(&document).1.len(), document.truncated), (905, 2, true));
}

#[test]
fn prose_is_refused() {
    let prose = "Called twice, it accounted for 30.0% of the spacetime.\n";
    assert_refused(load(prose.as_bytes()), "holds no block");
}
