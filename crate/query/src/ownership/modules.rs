//! What the executable or library of a function says.

use super::lists::{any_of, is_listed};
use super::role::Owner;
use crate::base_name;

pub const LOADERS: &str = "ld-linux* ld-2.* ld-musl* ld.so* ld64.so* ld-elf.so* dyld";
const RUNTIMES: &str = "libpthread.so* libpthread-2.* libdl.so* libdl-2.* libgcc_s* libdyld* libsystem_pthread* \
    libsystem_kernel* vgpreload_* libheaptrack_* [kernel* [vdso] [vsyscall] vmlinux* linux-vdso*";
/// DTrace profiles a kernel as it does a program.
const KERNELS: &str = "kernel kernel.* mach_kernel unix genunix";
const STANDARD: &str = "libc.so* libc-2.* libc.musl* libc.dylib libm.so* libm-2.* libmvec* librt.so* librt-2.* \
    libnss_* libresolv* libstdc++* libc++.* libc++abi* libstd-* libsystem_* libSystem.* libgfortran* libgomp*";
const ALLOCATORS: &str = "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc* libumem* libmtmalloc*";
const SYSTEM_FOLDERS: &str = "/usr/lib* /usr/local/lib* /lib* /System/* /Library/* /opt/homebrew/* /opt/rh/* \
    /opt/intel/* /usr/local/Cellar/* /usr/local/cuda* /nix/store/* /snap/* /gnu/store/*";
const PACKAGE_FOLDERS: &str = "/site-packages/ /dist-packages/ /node_modules/ conda /.rustup/";

pub fn is_shared_library(name: &str) -> bool {
    name.contains(".so.") || any_of(".so .dylib .dll .ko .ko.xz .ko.zst", |suffix| name.ends_with(suffix))
}

/// `None` for a module of the user's, whose functions may still come from a library.
pub fn owner(path: &str, executables: &[&str], has_user_code: bool) -> Option<Owner> {
    let name = base_name(path);
    let is_system = || {
        name == path
            || is_listed(SYSTEM_FOLDERS, path)
            || any_of(PACKAGE_FOLDERS, |folder| path.contains(folder))
    };
    if is_listed(ALLOCATORS, name) {
        Some(Owner::Allocator)
    } else if is_listed(LOADERS, name)
        || is_listed(RUNTIMES, name)
        || name.contains(".ko")
        || has_user_code && is_listed(KERNELS, name)
    {
        Some(Owner::Runtime)
    } else if is_listed(STANDARD, name) {
        Some(Owner::Standard)
    } else {
        let is_program = || executables.iter().any(|executable| is_named_after(name, executable));
        (is_shared_library(name) && is_system() && !is_program()).then_some(Owner::Dependency)
    }
}

/// `python3` and `sqlite3` are small executables around `libpython3.11.so` and `libsqlite3.so.0`.
fn is_named_after(library: &str, executable: &str) -> bool {
    let stem = |name| str::split(name, |c: char| c == '.' || c.is_ascii_digit()).next().unwrap_or_default();
    // `libz` is not the library of every program called `z`.
    library
        .strip_prefix("lib")
        .is_some_and(|library| stem(library).len() > 1 && stem(library) == stem(executable))
}
