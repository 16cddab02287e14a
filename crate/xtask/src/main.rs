//! `cargo xtask`: builds, serves and tests proflens, installing what the machine lacks.

mod apt;
mod bench;
mod build;
mod check;
mod chromium;
mod config;
mod npm;
mod shell;
mod tools;

use std::process::ExitCode;

use config::Profile;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND [OPTIONS]

Commands:
  build   Write dist/
  serve   Build, then serve dist/site on loopback
  test    Build, lint, then run the Rust, Node and browser tests
  bench   Build, then run the benchmarks named after it, or all
  lint    Check formatting, then run clippy, ESLint and tsc
  fmt     Format every file

Options for build, serve, test and bench:
  --dev       Build quickly: no wasm-opt, no minifying, no type declarations
  --js        Keep the wasm of the last build and only bundle again
  --no-build  For bench: measure dist/ as it is
  --port N    The first port that serve tries (default 8080; 0 takes any free one)";

fn main() -> ExitCode {
    match run(std::env::args().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: impl Iterator<Item = String>) -> Result {
    let mut command = None;
    let mut options = build::Options { profile: Profile::Release, js_only: false, is_partial: false };
    let (mut benchmarks, mut builds) = (Vec::new(), true);
    let mut port: u16 = 8080;
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--dev" => options.profile = Profile::Dev,
            "--js" => options.js_only = true,
            "--no-build" if command.as_deref() == Some("bench") => builds = false,
            "--port" => {
                port = args.next().and_then(|n| n.parse().ok()).ok_or("--port takes a number up to 65535")?;
            }
            "help" | "--help" | "-h" => {
                println!("{USAGE}");
                return Ok(());
            }
            _ if command.is_none() && !arg.starts_with('-') => command = Some(arg),
            _ if command.as_deref() == Some("bench") && !arg.starts_with('-') => benchmarks.push(arg),
            _ => return Err(format!("unexpected argument `{arg}`\n\n{USAGE}").into()),
        }
    }

    // Cargo sets the variable at run time too, which stays right when checkouts share a target folder.
    let manifest_dir = std::env::var("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    std::env::set_current_dir(std::path::Path::new(&manifest_dir).join("../.."))?;

    match command.as_deref() {
        Some("build") => build::dist(options),
        Some("serve") => {
            build::dist(options)?;
            shell::hand_over(shell::command("node www/build/serve.js").arg(port.to_string()))
        }
        Some("test") => {
            build::dist(options)?;
            check::lint()?;
            check::test()
        }
        Some("bench") => bench::measure(&benchmarks, builds.then_some(options)),
        Some("lint") => {
            npm::install()?;
            // ESLint and tsc read the generated types.
            build::engine(&config::Config::read(Profile::Dev)?)?;
            check::lint()
        }
        Some("fmt") => check::format(),
        Some(other) => Err(format!("unknown command `{other}`\n\n{USAGE}").into()),
        None => Err(format!("name a command\n\n{USAGE}").into()),
    }
}
