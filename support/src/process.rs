//! Finding and running other programs.

use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

/// Where the shell would find the program `name`.
pub fn find(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

pub fn run(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| cannot_run(command))
}

pub fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// The standard output of a command that has to succeed.
pub fn read(command: &mut Command) -> Result<Vec<u8>> {
    let output = run(command)?;
    let said = || String::from_utf8_lossy(&[output.stderr.as_slice(), &output.stdout].concat()).into_owned();
    ensure!(
        output.status.success(),
        "{} failed ({}):\n{}",
        command.get_program().display(),
        output.status,
        said()
    );
    Ok(output.stdout)
}

pub fn read_text(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(read(command)?)?.trim().into())
}
