//! The environment of the programs that are started. As in Composer, a change lasts for the whole run.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use php_aot_manifest::Project;

/// `None` hides a variable that this process has.
fn changes() -> MutexGuard<'static, BTreeMap<String, Option<OsString>>> {
    static CHANGES: Mutex<BTreeMap<String, Option<OsString>>> = Mutex::new(BTreeMap::new());
    CHANGES.lock().expect("no holder panics")
}

pub fn get(name: &str) -> Option<OsString> {
    changes().get(name).cloned().unwrap_or_else(|| std::env::var_os(name))
}

pub fn set(name: &str, value: Option<OsString>) {
    changes().insert(name.into(), value);
}

/// `PATH`, with the commands of the project's dependencies first.
pub(crate) fn search_path(project: &Project) -> Vec<PathBuf> {
    let inherited = get("PATH").unwrap_or_default();
    [project.bin_dir()].into_iter().chain(std::env::split_paths(&inherited)).collect()
}

/// The PHP interpreter: `PHP_BINARY`, as for Composer, or the one on `PATH`.
pub(crate) fn php() -> OsString {
    get("PHP_BINARY").filter(|path| !path.is_empty()).unwrap_or_else(|| "php".into())
}

/// A command that runs in the project's folder and sees what Composer's scripts see.
pub fn command(project: &Project, program: impl AsRef<OsStr>) -> Result<Command> {
    let mut command = Command::new(program);
    for (name, value) in changes().iter() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let path = std::env::join_paths(search_path(project))
        .with_context(|| format!("{} cannot go on PATH", project.bin_dir().display()))?;
    command.current_dir(&project.root).env("PATH", path).env("COMPOSER_BINARY", std::env::current_exe()?);
    let on_path = std::env::split_paths(&get("PATH").unwrap_or_default())
        .map(|folder| folder.join(php()))
        .find(|path| path.is_file());
    command.envs(on_path.map(|php| ("PHP_BINARY", php)));
    Ok(command)
}
