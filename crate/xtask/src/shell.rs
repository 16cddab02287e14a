//! Finding and running programs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;

/// Announces a step.
pub fn say(step: &str) {
    eprintln!("==> {step}");
}

pub fn find_in(folder: &Path, program: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    suffixes.iter().map(|suffix| folder.join(format!("{program}{suffix}"))).find(|path| path.is_file())
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| find_in(&folder, program))
}

/// A program and its first arguments, split at spaces. No shell reads the line, so there is no quoting.
pub fn command(line: &str) -> Command {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(find_on_path(program).unwrap_or_else(|| program.into()));
    command.args(arguments.split_whitespace());
    command
}

pub fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(|error| cannot_start(command, &error))?;
    if status.success() { Ok(()) } else { Err(format!("`{}` failed ({status})", describe(command)).into()) }
}

/// Runs a command and returns its standard output. Its standard error stays visible.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| cannot_start(command, &error))?;
    if !output.status.success() {
        return Err(format!("`{}` failed ({})", describe(command), output.status).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Runs a command in place of this process, so that stopping one never leaves the other behind.
#[cfg(unix)]
pub fn hand_over(command: &mut Command) -> Result {
    let error = std::os::unix::process::CommandExt::exec(command);
    Err(cannot_start(command, &error).into())
}

#[cfg(not(unix))]
pub use run as hand_over;

fn cannot_start(command: &Command, error: &std::io::Error) -> String {
    format!("cannot start {}: {error}", command.get_program().display())
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    words.join(" ")
}
