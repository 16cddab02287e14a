//! A Chromium for the browser tests.

use std::path::PathBuf;

use crate::shell::{command, find_on_path, read, run, say};
use crate::{Result, apt, npm};

pub fn find_or_install() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var("CHROMIUM").ok().filter(|chosen| !chosen.is_empty()) {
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
    apt::install(&["chromium", "fonts-dejavu-core"])?;
    Ok(on_path().ok_or("apt-get put no Chromium on PATH")?)
}
