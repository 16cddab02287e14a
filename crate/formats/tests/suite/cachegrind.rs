use formats::load;
use model::Document;
use query::{Grouping, Scope};
use testing::{assert_warns, costs, fixture, in_metric, load_together};

const SMALL: &str = "cmd: ./app\nevents: Ir Dr\nfl=a.c\nfn=f(int, int)\n3 12 .\nfl=b.h\nfn=f(int, int)\n4 8 1\n\
                     fn=g\n5 -30 2\nsummary: -10 3\n";

fn recorded(name: &str) -> Document {
    let document = load(&fixture(&format!("cachegrind/{name}.out.gz"))).unwrap();
    assert_eq!((&*document.format, &document.warnings[..]), ("cachegrind", &[][..]));
    document
}

#[test]
fn a_function_is_its_name_and_keeps_its_files() {
    let document = load(SMALL.as_bytes()).unwrap();
    assert_eq!((&*document.format, &document.warnings[..]), ("cachegrind", &[][..]));
    let rows = |by| {
        let rows = testing::top(&document, &Scope::default(), by).unwrap().rows;
        rows.into_iter().map(|row| format!("{} {}", row.name, row.self_cost.value)).collect::<Vec<_>>()
    };
    assert_eq!(rows(Grouping::Function), ["g -30", "f(int, int) 20"]);
    assert_eq!(rows(Grouping::File), ["b.h -22", "a.c 12"]);
}

#[test]
fn cg_diff_and_cg_merge_give_the_difference_and_the_sum() {
    let documents = ["shop", "shop-after", "shop-diff", "shop-merged"].map(recorded);
    for metric in ["Ir", "D1mr", "Bcm"] {
        let all = documents.each_ref().map(|document| costs(document, &in_metric(metric)));
        assert!(all[3].len() > 100);
        for name in all[3].keys() {
            let [before, after, difference, sum] =
                all.each_ref().map(|costs| costs.get(name).map_or(0, |cost| cost.0));
            assert_eq!((difference, sum), (after - before, after + before), "{name} in {metric}");
        }
    }
}

#[test]
fn files_opened_together_are_summed() {
    let document = load_together(&[("a", SMALL.as_bytes()), ("b", SMALL.as_bytes())]).unwrap();
    assert_eq!((document.sections[0].metrics[0].total, document.warnings.len()), (-20, 0));
    assert_eq!(costs(&recorded("calls"), &Scope::default())["helper"].0, 23_200);
}

#[test]
fn the_summary_shows_damage() {
    let cut = load(SMALL.replace("summary: -10 3\n", "").as_bytes()).unwrap();
    assert!(cut.truncated);
    assert_warns(&cut, "no closing \"summary:\"");
    assert_warns(
        &load(SMALL.replace("4 8 1\n", "").as_bytes()).unwrap(),
        "gives -10 Ir, but the cost lines add up to -18",
    );
    assert!(load(SMALL.trim_end().as_bytes()).unwrap().warnings.is_empty());
}

#[test]
fn prose_around_a_profile_is_no_damage_but_prose_inside_is() {
    let pasted =
        load(format!("Hello,\n2024\n- one run\n\n{SMALL}\n3 of these look odd.\nThanks").as_bytes()).unwrap();
    assert_eq!((pasted.sections[0].metrics[0].total, &pasted.warnings[..]), (-10, &[][..]));
    assert_warns(&load(SMALL.replace("fn=g", "what?\nfn=g").as_bytes()).unwrap(), "was skipped");
}

#[test]
fn a_wrapped_name_is_joined() {
    let document = load(SMALL.replace("int, int", "int,\nint").as_bytes()).unwrap();
    assert_eq!(costs(&document, &Scope::default())["f(int, int)"].0, 20);
    assert_warns(&document, "wrapped");
}
