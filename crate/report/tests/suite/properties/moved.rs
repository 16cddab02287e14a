//! Where a project lies and what its executable is called change no result.

use proptest::prelude::*;
use query::{Filter, Grouping, Scope};

/// Each is, or resembles, a name that libraries' folders have.
const FOLDERS: [&str; 16] = [
    "home",
    "dev",
    "secondary",
    "library",
    "core",
    "std",
    "glibc-tools",
    "vendor",
    "third_party",
    "sysdeps",
    "lib",
    "src",
    "node_modules",
    "conda",
    "usr",
    "include",
];
const EXECUTABLES: [&str; 7] = ["app.kodi", "kernel", "unix", "dyld", "Foundation", "libcook", "a b"];

/// The findings, and each function's cost under My code.
fn results(text: &str) -> Vec<String> {
    let document = formats::load(text.as_bytes()).unwrap();
    let scope = Scope { filter: Filter { fold_libraries: true, ..Filter::default() }, ..Scope::default() };
    let rows = testing::top(&document, &scope, Grouping::Function).unwrap().rows;
    let rows = rows.iter().map(|row| format!("{} {:?} {}", row.name, row.owner, row.self_cost.value));
    let findings = report::findings::findings(&document, &Scope::default()).unwrap();
    findings.into_iter().map(|finding| finding.text).chain(rows).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn moving_and_renaming_a_project_changes_nothing(
        program in prop::sample::select(&["lambdas", "closures", "cold"][..]),
        folders in prop::collection::vec(prop::sample::select(&FOLDERS[..]), 1..5),
        executable in prop::sample::select(&EXECUTABLES[..]),
    ) {
        let text = String::from_utf8(testing::fixture(&format!("inlined/{program}.callgrind.gz"))).unwrap();
        let folder = format!("/srv/{}/", folders.join("/"));
        let moved = text
            .replace(") /src/", &format!(") {folder}"))
            .replace(&format!("/tmp/inlined/{program}"), &format!("{folder}{executable}"))
            .replace(&format!("./{program}\n"), &format!("./{executable}\n"));
        prop_assert_eq!(results(&moved), results(&text));
    }
}
