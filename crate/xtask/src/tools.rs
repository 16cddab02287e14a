//! The Rust side's tools: the wasm target, wasm-pack and wasm-bindgen.

use std::cmp::Ordering;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::config::read_toml;
use crate::shell::{command, find_in, find_on_path, read, run, say};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn install_wasm_target() -> Result {
    let libraries = read(command("rustc --print target-libdir --target").arg(WASM_TARGET))?;
    if Path::new(&libraries).is_dir() {
        return Ok(());
    }
    say(&format!("Installing Rust's {WASM_TARGET} target"));
    run(command("rustup target add").arg(WASM_TARGET))
}

/// Installs a rustup component unless `cargo SUBCOMMAND` already works.
pub fn install_component(component: &str, subcommand: &str) -> Result {
    if command("cargo").args([subcommand, "--version"]).output().is_ok_and(|output| output.status.success()) {
        return Ok(());
    }
    say(&format!("Installing {component}"));
    run(command("rustup component add").arg(component))
}

/// Any version from `minimum` on will do.
pub fn wasm_pack(minimum: &str) -> Result<PathBuf> {
    find_or_install("wasm-pack", minimum, Ordering::is_ge, &["wasm-pack", "--version", minimum])
}

/// The wasm-bindgen program reads only what the same version of the library wrote.
pub fn wasm_bindgen() -> Result<PathBuf> {
    let lock = read_toml("Cargo.lock")?;
    let packages = lock.get("package").and_then(|list| list.as_array()).into_iter().flatten();
    let version = packages
        .filter(|package| package.get("name").and_then(|name| name.as_str()) == Some("wasm-bindgen"))
        .find_map(|package| package.get("version")?.as_str())
        .ok_or("Cargo.lock does not list wasm-bindgen")?;
    find_or_install("wasm-bindgen", version, Ordering::is_eq, &["--path", "tools/wasm-bindgen"])
}

/// `source` tells `cargo install` where the program comes from.
fn find_or_install(
    program: &str,
    version: &str,
    fits: fn(Ordering) -> bool,
    source: &[&str],
) -> Result<PathBuf> {
    let usable = |path: &PathBuf| {
        read(Command::new(path).arg("--version")).is_ok_and(|found| fits(compare_versions(&found, version)))
    };
    if let Some(path) = find_on_path(program).filter(usable) {
        return Ok(path);
    }
    let root = cache_dir()?.join(format!("proflens/tools/{program}-{version}"));
    let cached = || find_in(&root.join("bin"), program).filter(usable);
    if cached().is_none() {
        say(&format!("Installing {program} {version} into {} (once; a minute or two)", root.display()));
        let scratch = root.join("build");
        // Locked, since the newest dependencies soon need a newer compiler. Unoptimized, since optimizing
        // takes longer than it would ever save.
        run(command("cargo install --locked --debug --force --bin")
            .arg(program)
            .args(source)
            .args([Path::new("--root"), &root, Path::new("--target-dir"), &scratch])
            .env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
        std::fs::remove_dir_all(scratch)?;
    }
    Ok(cached().ok_or(format!("`cargo install {}` gave no {program} {version}", source.join(" ")))?)
}

/// The user's cache folder: outside the checkout, so that every clone shares the tools.
fn cache_dir() -> Result<PathBuf> {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA"));
    Ok(folder.or_else(|| Some(set("HOME")?.join(".cache"))).ok_or("set HOME or XDG_CACHE_HOME")?)
}

/// Compares the first version number in each text, such as `wasm-pack 0.15.1` or `v20.19.0`.
pub fn compare_versions(found: &str, wanted: &str) -> Ordering {
    fn numbers(text: &str) -> impl Iterator<Item = u32> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).take(3)
    }
    numbers(found).cmp(numbers(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert!(compare_versions("wasm-bindgen 0.2.130 (4f2a91)", "0.2.130").is_eq());
        assert!(compare_versions("wasm-pack 0.9.1", "0.15.1").is_lt());
        assert!(compare_versions("v22.1.0", ">=20.19").is_gt());
        assert!(compare_versions("v20.9.0", ">=20.19").is_lt());
    }
}
