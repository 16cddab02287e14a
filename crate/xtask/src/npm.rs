//! Node and the npm packages.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::Result;
use crate::shell::{command, find_in, read, run, say};
use crate::tools::compare_versions;

/// Runs `npm ci` unless `node_modules` already holds what the lock file lists.
pub fn install() -> Result {
    check_node()?;
    let lock = read_json("package-lock.json")?;
    if read_json("node_modules/.package-lock.json").is_ok_and(|installed| satisfies(&installed, &lock)) {
        return Ok(());
    }
    say("Installing npm packages");
    // npm would empty the folder behind a link, and that belongs to another checkout.
    if Path::new("node_modules").is_symlink() {
        fs::remove_file("node_modules")?;
    }
    run(&mut command("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error"))
}

/// A program from the installed packages.
pub fn tool(name: &str) -> Result<Command> {
    let path = find_in(&std::path::absolute("node_modules/.bin")?, name);
    Ok(Command::new(path.ok_or(format!("{name} is missing: remove node_modules and try again"))?))
}

fn check_node() -> Result {
    let package = read_json("package.json")?;
    let wanted = package["engines"]["node"].as_str().ok_or("package.json names no Node version")?;
    let found = read(&mut command("node --version")).unwrap_or_else(|_| "none".into());
    if compare_versions(&found, wanted).is_lt() {
        return Err(format!("Node {wanted} is needed on PATH; found {found}").into());
    }
    Ok(())
}

/// Optional packages may be absent: most are binaries for other platforms.
fn satisfies(installed: &Value, lock: &Value) -> bool {
    let mut packages =
        lock["packages"].as_object().into_iter().flatten().filter(|(path, _)| !path.is_empty());
    packages.all(|(path, wanted)| match installed["packages"].get(path) {
        Some(found) => found["version"] == wanted["version"],
        None => wanted["optional"] == true,
    })
}

fn read_json(path: &str) -> Result<Value> {
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    Ok(serde_json::from_str(&text).map_err(|error| format!("{path}: {error}"))?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_missing_or_different_package_calls_for_an_install() {
        let lock = json!({ "packages": {
            "": { "version": "0.1.0" },
            "node_modules/a": { "version": "1.0.0" },
            "node_modules/a-darwin": { "version": "1.0.0", "optional": true },
        }});
        let with_a = |version| json!({ "packages": { "node_modules/a": { "version": version } } });
        assert!(satisfies(&with_a("1.0.0"), &lock));
        assert!(!satisfies(&with_a("1.0.1"), &lock));
        assert!(!satisfies(&json!({ "packages": {} }), &lock));
    }
}
