//! A Chromium for the browser tests and the benchmarks.

use std::path::PathBuf;

use crate::shell::{command, find_on_path, read, run, say};
use crate::{Result, apt, npm};

const FONTS: &str = "fonts-dejavu-core";
const SHELL: &str = "chromium-headless-shell";

/// The headless shell has no toolbar to start for each test, which halves the tests' time.
pub fn for_tests() -> Result<PathBuf> {
    let install = || apt::install(&[SHELL, FONTS]).ok().and_then(|()| find_on_path(SHELL));
    let shell = chosen().is_none().then(|| find_on_path(SHELL).or_else(install));
    shell.flatten().map_or_else(find_or_install, Ok)
}

fn chosen() -> Option<String> {
    std::env::var("CHROMIUM").ok().filter(|chosen| !chosen.is_empty())
}

/// The whole browser, as users have it.
pub fn find_or_install() -> Result<PathBuf> {
    if let Some(chosen) = chosen() {
        let path = find_on_path(&chosen).or_else(|| std::fs::canonicalize(&chosen).ok());
        return Ok(path.ok_or(format!("CHROMIUM is set to {chosen}, which does not exist"))?);
    }
    if let Some(path) = on_path().or_else(downloaded) {
        return Ok(path);
    }
    match install_with_apt() {
        Ok(path) => return Ok(path),
        Err(reason) => say(&format!("Downloading Playwright's Chromium, because {reason}")),
    }
    run(npm::tool("playwright")?.args(["install", "--no-shell", "chromium"]))?;
    Ok(downloaded().ok_or("found no Chromium: install one and set CHROMIUM to its path")?)
}

fn on_path() -> Option<PathBuf> {
    ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find_on_path)
}

fn downloaded() -> Option<PathBuf> {
    let script = "require('@playwright/test').chromium.executablePath()";
    Some(PathBuf::from(read(command("node -p").arg(script)).ok()?)).filter(|path| path.is_file())
}

fn install_with_apt() -> Result<PathBuf> {
    apt::install(&["chromium", FONTS])?;
    Ok(on_path().ok_or("apt-get put no Chromium on PATH")?)
}
