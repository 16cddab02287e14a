//! Debian's packages.

use std::sync::Once;

use crate::Result;
use crate::shell::{command, find_on_path, read, run, say};

/// Never asks for a password.
pub fn install(packages: &[&str]) -> Result {
    static UPDATE: Once = Once::new();

    find_on_path("apt-get").ok_or("there is no apt-get")?;
    let root = read(&mut command("id -u"))? == "0";
    if !root && !command("sudo -n true").output().is_ok_and(|output| output.status.success()) {
        return Err("apt-get would need a password".into());
    }
    let apt_get = |args: &[&str]| {
        let mut apt = command(if root { "env" } else { "sudo" });
        run(apt
            .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"])
            .args(args))
    };
    say(&format!("Installing {} with apt-get", packages.join(" and ")));
    UPDATE.call_once(|| {
        // One unreachable source fails the update, though the others may well have the package.
        if let Err(error) = apt_get(&["update"]) {
            eprintln!("warning: {error}");
        }
    });
    apt_get(&[&["install", "-y", "--no-install-recommends"], packages].concat())
}
