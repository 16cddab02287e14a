//! The benchmarks, which are the scripts in `bench/`.

use crate::build::{self, Options};
use crate::shell::{command, hand_over, run};
use crate::{Result, chromium, npm};

const SCRIPT: &str = "bench/run.js";

/// With no names, runs them all. With no options, measures `dist/` as it is.
pub fn measure(names: &[String], build: Option<Options>) -> Result {
    npm::install()?;
    // A mistyped name should not cost a build.
    run(command("node").args([SCRIPT, "--check"]).args(names))?;
    match build {
        Some(options) => build::dist(Options { is_partial: true, ..options })?,
        None if std::path::Path::new("dist/site").is_dir() => {}
        None => return Err("--no-build needs the dist/ of an earlier build".into()),
    }
    hand_over(command("node").arg(SCRIPT).args(names).env("CHROMIUM", chromium::find_or_install()?))
}
