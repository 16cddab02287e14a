//! From the sources to `dist/`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::config::{Config, Profile};
use crate::shell::{command, read, run, say};
use crate::{Result, npm, tools};

const PROTOCOL_TYPES: &str = "www/engine/generated";
const MESSAGES: &str = "--message-format=json-render-diagnostics";
pub const NATIVE_BUILD: &str = "--workspace";

#[derive(Clone, Copy)]
pub struct Options {
    pub profile: Profile,
    pub js_only: bool,
    /// Leaves out what only the package needs: the type declarations.
    pub is_partial: bool,
}

pub fn dist(options: Options) -> Result {
    let modules = Config::read(options.profile)?;
    npm::install()?;
    let is_package = options.profile == Profile::Release && !options.is_partial;
    if !options.js_only {
        engine(&modules)?;
    } else if !modules.iter().all(|module| module.wasm().is_file()) {
        return Err("--js needs the wasm of an earlier build: build once without it".into());
    }

    say("Bundling dist/");
    let dev = options.profile == Profile::Dev;
    // The viewer carries the standalone script, to write it into HTML exports.
    run(command("node www/build/standalone.js").args(dev.then_some("--dev")))?;
    run(command("node www/build/bundle.js")
        .args(modules.iter().map(Config::wasm))
        .args(dev.then_some("--dev")))?;
    if is_package {
        say("Writing type declarations");
        run(&mut command("node www/build/types.js"))?;
    }
    // With --js the wasm may be older than its sources, or unoptimized.
    let is_release = is_package && !options.js_only;
    run(command("node www/build/package.js").args(is_release.then_some("--release")))
}

/// Writes everything that the TypeScript takes from the Rust: the wasm, its glue and the protocol's types.
pub fn engine(modules: &[Config]) -> Result {
    tools::install_wasm_target()?;
    // Side by side, because linking and optimizing the wasm take one core.
    std::thread::scope(|scope| {
        let types = scope.spawn(|| write_protocol_types().map_err(|error| error.to_string()));
        modules.iter().try_for_each(wasm)?;
        Ok(types.join().map_err(|_| "writing the protocol's types panicked")??)
    })
}

fn wasm(config: &Config) -> Result {
    let compiled = compile(config)?;

    let mut inputs = DefaultHasher::new();
    (fs::read(compiled)?, format!("{config:?}"), fs::read("package-lock.json")?).hash(&mut inputs);
    let fingerprint = inputs.finish().to_string();
    let stamp = config.out_dir.join("fingerprint");
    if !config.wasm().is_file() || !fs::read_to_string(&stamp).is_ok_and(|last| last == fingerprint) {
        // An interrupted run must not pass for the one before it.
        fs::create_dir_all(&config.out_dir)?;
        fs::write(&stamp, "")?;
        pack(config)?;
        optimize(config)?;
        fs::write(&stamp, fingerprint)?;
    }
    Ok(())
}

/// Compiles as wasm-pack would, to learn whether its slower steps have anything new to work on.
fn compile(config: &Config) -> Result<PathBuf> {
    say(&format!("Compiling {} ({})", config.out_name, config.profile.name()));
    let messages = read(
        command("cargo build --locked --lib")
            .args(["--target", tools::WASM_TARGET, "--profile", config.profile.name(), MESSAGES])
            .current_dir(&config.crate_dir),
    )?;
    Ok(built_file(&messages, ".wasm").ok_or("cargo built no .wasm file: is the crate a cdylib?")?)
}

fn pack(config: &Config) -> Result {
    let wasm_pack = tools::wasm_pack(&config.wasm_pack_version)?;
    // wasm-pack takes wasm-bindgen from PATH.
    let mut path: Vec<_> = tools::wasm_bindgen()?.parent().map(Path::to_owned).into_iter().collect();
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));

    say("Running wasm-pack");
    run(Command::new(wasm_pack)
        .env("PATH", env::join_paths(path)?)
        .args(["--log-level", "error", "build", "--mode", "no-install", "--no-pack", "--no-opt"])
        .arg(format!("--{}", config.profile.name()))
        .args(["--target", &config.target, "--out-name", &config.out_name, "--out-dir"])
        .args([&std::path::absolute(&config.out_dir)?, &config.crate_dir])
        .args(["--", "--quiet"]))
}

fn optimize(config: &Config) -> Result {
    if config.wasm_opt.is_empty() {
        return Ok(());
    }
    say("Running wasm-opt");
    let wasm = config.wasm();
    run(npm::tool("wasm-opt")?.args(&config.wasm_opt).arg(&wasm).arg("-o").arg(&wasm))
}

fn write_protocol_types() -> Result {
    say("Writing the protocol's types");
    // A type that Rust no longer has must not linger for TypeScript to import.
    for entry in fs::read_dir(PROTOCOL_TYPES).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "ts") {
            fs::remove_file(path)?;
        }
    }
    // With the options of the tests, which then find the libraries built.
    let messages = read(command("cargo build --locked --example bindings").arg(MESSAGES).arg(NATIVE_BUILD))?;
    let program = built_file(&messages, &format!("bindings{}", env::consts::EXE_SUFFIX));
    run(Command::new(program.ok_or("cargo built no program that writes the types")?).arg(PROTOCOL_TYPES))
}

/// The last file with this ending that cargo's messages name.
fn built_file(messages: &str, ending: &str) -> Option<PathBuf> {
    messages.lines().rev().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let mut files = message["filenames"].as_array()?.iter().filter_map(|name| name.as_str());
        files.find(|name| name.ends_with(ending)).map(PathBuf::from)
    })
}
