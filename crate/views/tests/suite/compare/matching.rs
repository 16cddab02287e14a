use query::compare::{Against, Status};
use query::{Action, Grouping, Rule, Target};
use views::{RowsRequest, ViewState};

use super::{compare, figures, pair, row};

/// Each function is a module, a file, a name and a self cost.
fn flat(functions: &[(&str, &str, &str, i64)]) -> String {
    let function = |(module, file, name, cost): &(&str, &str, &str, i64)| {
        format!("ob={module}\nfl={file}\nfn={name}\n{cost} {cost}\n")
    };
    format!("events: Ir\n{}", functions.iter().map(function).collect::<String>())
}

#[test]
fn static_functions_stay_apart_though_their_folder_moved() {
    let before =
        flat(&[("/1/app", "/1/net/util.c", "helper", 10), ("/1/app", "/1/disk/util.c", "helper", 20)]);
    let after =
        flat(&[("/2/app2", "/2/x/disk/util.c", "helper", 25), ("/2/app2", "/2/x/net/util.c", "helper", 10)]);
    let compared = compare(before, after);
    assert_eq!(figures(&compared), [("helper", 20, 25), ("helper", 10, 10)]);
    assert_eq!(compared.rows[0].file.as_deref(), Some("/2/x/disk/util.c"));
}

#[test]
fn a_second_function_of_one_name_is_new() {
    let compared =
        compare(flat(&[("app", "a.c", "f", 10)]), flat(&[("app", "b.c", "f", 7), ("app", "a.c", "f", 10)]));
    assert_eq!(figures(&compared), [("f", 0, 7), ("f", 10, 10)]);
    assert_eq!(compared.rows[0].status, Status::New);
}

#[test]
fn a_unique_name_matches_wherever_it_is_and_places_keep_their_own_costs() {
    let session = pair(flat(&[("app", "a.c", "f", 10)]), flat(&[("libf.so", "vector.h", "f", 12)]));
    let by = |by| session.compare(&RowsRequest { by: Some(by), ..RowsRequest::default() }).unwrap();
    assert_eq!(figures(&by(Grouping::Function)), [("f", 10, 12)]);
    assert_eq!(figures(&by(Grouping::File)), [("vector.h", 0, 12), ("a.c", 10, 0)]);
    assert_eq!(figures(&by(Grouping::Module)), [("libf.so", 0, 12), ("app", 10, 0)]);
}

#[test]
fn unnamed_code_is_pooled_by_module() {
    let run = |program: &str, libc: &str, other: &str, address: &str| {
        let functions = [
            (program, "???", address, 100),
            (program, "???", "0x0000000000000001", 200),
            (libc, "???", address, 20),
            (other, "???", "???", 5),
        ];
        format!("cmd: {program} --fast\n{}", flat(&functions))
    };
    let before = run("/a/old", "/lib/libc-2.31.so", "libz.so", "0x0000000000001000");
    let compared = compare(before, run("/b/new", "/usr/lib/libc.so.6", "libm.so", "0x0000000000002000"));
    assert_eq!(figures(&compared), [("???", 0, 5), ("???", 5, 0), ("???", 300, 300), ("???", 20, 20)]);
}

#[test]
fn a_renamed_program_is_known_by_its_functions() {
    let run = |app| flat(&[(app, "a.c", "f", 3), (app, "a.c", "g", 2), (app, "???", "0x10", 1)]);
    assert_eq!(figures(&compare(run("old"), run("new"))), [("f", 3, 3), ("g", 2, 2), ("???", 1, 1)]);
}

#[test]
fn clones_merge_without_counting_twice() {
    let head = "creator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=main\n1 1\ncfn=f\ncalls=2 1\n1 100\nfn=f\n";
    let split = "1 10\ncfi=b.h\ncfn=f.part.0\ncalls=2 1\n1 90\nfl=b.h\nfn=f.part.0\n1 90\n";
    let compared = compare(format!("{head}1 100\n"), format!("{head}{split}"));
    assert_eq!(figures(&compared), [("f", 100, 100), ("main", 1, 1)]);
    assert_eq!(compared.rows[0].inclusive.as_ref().unwrap().after, 100);
    assert_eq!(compared.rows[0].calls.as_ref().unwrap().after, 2);

    let nested =
        "1 10\ncfn=g\ncalls=1 1\n1 90\nfn=g\n1 5\ncfn=f.isra.0\ncalls=1 1\n1 85\nfn=f.isra.0\n1 85\n";
    let compared = compare(format!("{head}1 100\n"), format!("{head}{nested}"));
    let f = row(&compared, "f");
    assert!(f.approximate && f.inclusive.as_ref().unwrap().after.value <= 100);

    let compared = compare("main;f 9\nmain;f;g 1\n", "main;f;f.cold 4\nmain;f;g;f.isra.0 6\n");
    assert_eq!(row(&compared, "f").inclusive.as_ref().unwrap().after, 10);
}

#[test]
fn a_filter_finds_a_function_under_either_of_its_names() {
    let session = pair("main;f.isra.0;g 5\nmain;h 3\n", "main;f.constprop.1;g 7\nmain;h 30\n");
    for name in ["f", "f.constprop.1"] {
        let mut request = RowsRequest::default();
        request.scope.filter.rules.push(Rule {
            action: Action::Focus,
            target: Target::Function,
            text: name.into(),
            file: None,
        });
        assert_eq!(figures(&session.compare(&request).unwrap()), [("g", 5, 7), ("f", 0, 0)]);
    }
}

#[test]
fn shares_leave_out_the_length_of_a_run() {
    let session = pair("main;a 10\nmain;b 30\n", "main;a 200\nmain;b 200\n");
    let against = Against { shares: Some(true), ..Against::default() };
    let compared = session.compare(&RowsRequest { against, ..RowsRequest::default() }).unwrap();
    assert_eq!(figures(&compared)[..2], [("a", 2500, 5000), ("b", 7500, 5000)]);
}

#[test]
fn a_pair_without_a_common_metric_is_refused() {
    let session = pair("events: Dr\nfn=f\n1 1\n", "events: Ir\nfn=f\n1 1\n");
    let message = views::screen(&session, &ViewState::default()).unwrap().refusal.unwrap();
    assert!(message.contains("no metric in common") && message.contains("Dr") && message.contains("Ir"));

    let session = pair("events: Dr Dw\nfn=f\n1 1 2\n", "events: Ir Dw\nfn=f\n1 1 5\n");
    let mut request = RowsRequest::default();
    assert_eq!(session.compare(&request).unwrap().delta, 3);
    request.scope.metric = Some("Ir".into());
    assert!(session.compare(&request).unwrap_err().message.contains("choose from Dw"));
    let state = ViewState { metric: request.scope.metric, ..ViewState::default() };
    assert_eq!(views::section(&session, &state).unwrap().metric, "Dw");
}
