//! The environment of the programs that are started. As in Composer, a change lasts for the whole run.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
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

/// The commands of the dependencies and the project's own `bin` entries, by name.
pub fn provided_commands(project: &Project) -> BTreeMap<String, PathBuf> {
    let installed = project.bin_dir().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let own = project.manifest.package.bin.as_slice().iter().map(|path| project.root.join(path));
    installed.chain(own).filter_map(|path| Some((path.file_name()?.to_str()?.into(), path))).collect()
}

/// As [`command`], for a file that may lack the permission to run.
pub fn file_command(project: &Project, file: &Path) -> Result<Command> {
    let mut words = interpreter_of(file).into_iter().map(OsString::from).chain([file.into()]);
    let mut command = command(project, words.next().unwrap_or_default())?;
    command.args(words);
    Ok(command)
}

/// The words that go before `file` to run it. There are none if the system can run it as it is.
pub(crate) fn interpreter_of(file: &Path) -> Vec<String> {
    let mut start = Vec::new();
    let _ = std::fs::File::open(file).and_then(|file| file.take(256).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let is_executable = file.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
    match start.lines().next().and_then(|first| first.strip_prefix("#!")) {
        _ if is_executable && !start.starts_with("<?") => Vec::new(),
        Some(interpreter) => interpreter.split_whitespace().map(String::from).collect(),
        None => vec![php().to_string_lossy().into()],
    }
}
