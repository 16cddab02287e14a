//! Go names each function by the path of its package.

use super::lists::is_listed;
use super::role::Owner;

const STANDARD: &str = "archive bufio bytes cmp compress container context crypto database debug embed encoding \
    errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin \
    reflect regexp slices sort strconv strings sync syscall testing text time type: unicode unique vendor weak";
const PUBLISHERS: &str = "golang.org google.golang.org gopkg.in go.uber.org go.opentelemetry.io";

/// They start a goroutine or switch stacks.
pub const STARTERS: &str = "runtime.main runtime.goexit* runtime.systemstack* runtime.mstart* runtime.mcall* \
    runtime.morestack* runtime.gcenable* runtime.gcBgMarkStartWorkers*";

/// `net/http` of `net/http.(*conn).serve`.
pub fn package(name: &str) -> &str {
    let head = name.split(['(', '[']).next().unwrap_or_default();
    let start = head.rfind('/').unwrap_or(0);
    head[start..].find('.').map_or("", |dot| &name[..start + dot])
}

/// `github.com/team/shop` of `github.com/team/shop/cart`, if the program is `shop`.
pub fn module_named<'a>(package: &'a str, executables: &[&str]) -> Option<&'a str> {
    let ends = package.match_indices('/').map(|(at, _)| at).chain([package.len()]);
    ends.map(|end| &package[..end]).find(|module| executables.contains(&crate::base_name(module)))
}

/// `own_module` is the program's, if that is known.
pub fn owner(name: &str, own_module: Option<&str>) -> Option<Owner> {
    let package = package(name);
    match package.split('/').next().unwrap_or_default() {
        "main" => Some(Owner::Own),
        // Assembly, such as `aeshashbody`, has no package.
        "runtime" | "" => Some(Owner::Runtime),
        top if is_listed(STANDARD, top) => Some(Owner::Standard),
        top if is_listed(PUBLISHERS, top) || package.contains("/vendor/") => Some(Owner::Dependency),
        _ => own_module.map(|own| if package.starts_with(own) { Owner::Own } else { Owner::Dependency }),
    }
}
