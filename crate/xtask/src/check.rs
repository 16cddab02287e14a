//! Formatters, linters and tests.

use std::fs;
use std::process::Command;

use crate::build::NATIVE_BUILD;
use crate::shell::{command, find_on_path, run, say};
use crate::tools::{WASM_TARGET, install_component};
use crate::{Result, apt, chromium, npm};

/// These are workspaces of their own.
const FUZZ: &str = "--manifest-path=fuzz/Cargo.toml";
const WASM_BINDGEN: &str = "--manifest-path=tools/wasm-bindgen/Cargo.toml";

pub fn format() -> Result {
    npm::install()?;
    install_component("rustfmt", "fmt")?;
    run(&mut command("cargo fmt --all"))?;
    run(command("cargo fmt").arg(FUZZ))?;
    run(command("cargo fmt").arg(WASM_BINDGEN))?;
    run(npm::tool("prettier")?.args(["--write", "--log-level=warn", "."]))
}

pub fn lint() -> Result {
    install_component("rustfmt", "fmt")?;
    install_component("clippy", "clippy")?;
    let deny = ["--", "-D", "warnings"];
    run_all(&mut [
        ("rustfmt", &mut command("cargo fmt --all --check")),
        ("rustfmt for the fuzz targets", command("cargo fmt").args([FUZZ, "--check"])),
        ("rustfmt for wasm-bindgen", command("cargo fmt").args([WASM_BINDGEN, "--check"])),
        ("Prettier", npm::tool("prettier")?.args(["--check", "--log-level=warn", "."])),
        ("clippy", command("cargo clippy --workspace --all-targets").args(deny)),
        (
            "clippy for wasm",
            command("cargo clippy -p proflens-wasm -p proflens-binary-wasm --target")
                .arg(WASM_TARGET)
                .args(deny),
        ),
        ("tsc", &mut npm::tool("tsc")?),
        ("ESLint", npm::tool("eslint")?.args(["--max-warnings=0", "."])),
    ])
}

/// The Node and browser tests run on what is in `dist/`.
pub fn test() -> Result {
    let chromium = chromium::for_tests()?;
    install_optional_tools();
    // Node 20 expands no patterns itself.
    let mut node_tests = Vec::new();
    for entry in fs::read_dir("tests/node").map_err(|error| format!("tests/node: {error}"))? {
        node_tests
            .extend(entry?.path().to_str().filter(|path| path.ends_with(".test.js")).map(str::to_owned));
    }
    node_tests.sort();
    run_all(&mut [
        ("Rust tests", command("cargo test --no-fail-fast").arg(NATIVE_BUILD)),
        ("Node tests", command("node --test --test-reporter=spec").args(node_tests)),
        ("browser tests", npm::tool("playwright")?.arg("test").env("CHROMIUM", chromium)),
    ])
}

/// The tests that need these look for them, and skip where they are missing.
fn install_optional_tools() {
    let has_firefox = std::env::var_os("FIREFOX").is_some_and(|path| !path.is_empty())
        || find_on_path("firefox-esr").is_some();
    let has_venv = command("python3 -c").arg("import ensurepip").output().is_ok_and(|it| it.status.success());
    let has_webkit = ["WebKitWebDriver", "Xvfb"].iter().all(|program| find_on_path(program).is_some());
    let has_valgrind = ["valgrind", "gcc"].iter().all(|program| find_on_path(program).is_some());
    for (is_present, packages, test) in [
        (has_firefox, &["firefox-esr"][..], "Firefox"),
        (has_webkit, &["webkit2gtk-driver", "xvfb"], "WebKit"),
        (has_venv, &["python3-venv"], "MkDocs"),
        (has_valgrind, &["valgrind", "gcc", "libc6-dev"], "Valgrind"),
    ] {
        if !is_present && let Err(reason) = apt::install(packages) {
            say(&format!("Skipping the {test} test: {} cannot be installed, because {reason}", packages[0]));
        }
    }
}

/// Carries on after a failure, so that one run reports them all.
fn run_all(checks: &mut [(&str, &mut Command)]) -> Result {
    let mut failed = Vec::new();
    for (name, command) in checks {
        say(&format!("Running {name}"));
        if let Err(error) = run(command) {
            eprintln!("error: {error}");
            failed.push(*name);
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("these failed: {}", failed.join(", ")).into()) }
}
