//! Signs that a profile is not of what its user meant to measure.

use model::{Document, Section, Shape, Unit};

use crate::base_name;
use crate::ownership::is_listed;

/// Their profilers follow one process, unless they are told otherwise.
const VALGRIND: &str = "callgrind cachegrind massif ms_print dhat memcheck";
const SHELLS: &str = "sh bash dash zsh ksh fish busybox";
const STARTERS: &str = "make gmake timeout env time nice nohup stdbuf taskset xargs cargo ctest";
const STARTING: &str = "fork vfork execve posix_spawn* wait4 waitpid";
const WAITING: &str = "sleep usleep nanosleep clock_nanosleep* epoll_wait select poll";
const SANITIZERS: &str = "__asan_init* __asan::* __tsan_init* __tsan::* __msan_init* __msan::* __lsan::*";
const SANITIZER_MODULES: &str = "libasan.so* libtsan.so* liblsan.so* libclang_rt.asan*";
/// Any optimizer inlines these, and Callgrind lists only real calls.
const UNOPTIMIZED: &str = "core::mem::replace core::mem::replace::h* core::ptr::read core::ptr::read::h*";

#[derive(Clone, Default)]
pub struct Recording {
    /// The shell or the like that was recorded without the program that it started.
    pub wrapper: Option<String>,
    pub has_sanitizer: bool,
    pub is_rust_debug: bool,
    /// A call whose time a count of instructions leaves out.
    pub waits_in: Option<String>,
}

impl Recording {
    pub fn of(document: &Document) -> std::rc::Rc<Self> {
        document.cache.value("recording", &(), || Self::read(document))
    }

    fn read(document: &Document) -> Self {
        let (symbols, functions) = (&document.symbols, document.symbols.functions());
        let named =
            |list| functions.iter().map(|it| symbols.text(it.name)).find(|name| is_listed(list, name));
        let mut modules: Vec<_> = functions.iter().map(|it| it.module).collect();
        modules.dedup();
        let module = |is_it: &dyn Fn(&str) -> bool| {
            modules.iter().map(|&it| symbols.text(it)).find(|path| is_it(path))
        };
        let is_graph = document.sections.iter().any(|it| matches!(it.shape, Shape::CallGraph(_)));
        let counts_instructions =
            |it: &Section| it.metrics[it.default_metric].measure.unit == Unit::Instructions;

        let programs = programs(document);
        let shell = module(&|path| is_installed(path) && is_listed(SHELLS, base_name(path))).map(base_name);
        let wraps = |path: &&str| {
            let is_tool =
                is_installed(path) && [SHELLS, STARTERS].iter().any(|list| is_listed(list, base_name(path)));
            // A script is known by its shell's code, unless the profile has other programs too.
            is_tool || path.ends_with(".sh") || shell.is_some() && programs.iter().all(|it| it == path)
        };
        let is_wrapper = is_listed(VALGRIND, &document.format)
            && programs.iter().all(wraps)
            && (!is_graph || named(STARTING).is_some());
        let is_cargo_debug = |path: &str| path.contains("target/debug/");
        Self {
            wrapper: programs
                .first()
                .filter(|_| is_wrapper)
                .map(|path| shell.unwrap_or(base_name(path)).to_owned()),
            has_sanitizer: named(SANITIZERS)
                .or(module(&|path| is_listed(SANITIZER_MODULES, base_name(path))))
                .is_some(),
            is_rust_debug: programs.iter().any(|path| is_cargo_debug(path))
                || module(&is_cargo_debug).is_some()
                || document.format == "callgrind" && named(UNOPTIMIZED).is_some(),
            waits_in: named(WAITING)
                .filter(|_| is_graph && document.sections.iter().all(counts_instructions))
                .map(|name| name.split('@').next().unwrap_or(name).to_owned()),
        }
    }
}

/// Whoever runs `./make` or `build/bash` is working on that.
pub fn is_installed(path: &str) -> bool {
    !path.contains('/')
        || ["/usr/", "/bin/", "/lib", "/nix/store/"].iter().any(|folder| path.starts_with(folder))
}

/// The first word of each process's command.
fn programs(document: &Document) -> Vec<&str> {
    let mut commands = Vec::from_iter(document.command.as_ref());
    for section in &document.sections {
        commands.extend(&section.command);
        if let Shape::CallGraph(graph) = &section.shape {
            commands.extend(graph.parts.iter().map(|part| &part.command));
        }
    }
    commands.into_iter().filter_map(|command| command.split_whitespace().next()).collect()
}
