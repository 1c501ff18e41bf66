//! Throwaway folders, and what is expected of the commands that run in them.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A throwaway folder. All of them share one cache, so that the runtime is compiled once.
pub struct Folder {
    pub root: PathBuf,
    _cleanup: tempfile::TempDir,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let cleanup = tempfile::tempdir().unwrap();
        let folder = Self { root: cleanup.path().canonicalize().unwrap(), _cleanup: cleanup };
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn write(&self, path: &str, text: &str) {
        php_aot_support::files::write(&self.root.join(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        php_aot_support::files::remove(&self.root.join(path)).unwrap();
    }

    /// `arguments` are separated by spaces.
    pub fn tool(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_php-aot"));
        command.args(arguments.split(' ')).current_dir(&self.root).env_remove("PHP_AOT_INI");
        command.env("PHP_AOT_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("php-aot-home"));
        command.env("COMPOSER_HOME", self.root.join(".composer"));
        command
    }

    pub fn program(&self, path: &str) -> Command {
        let mut command = Command::new(self.root.join(path));
        command.current_dir(&self.root).env_remove("PHP_AOT_INI");
        command
    }
}

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
}

pub trait Expect {
    fn exits_with(&mut self, status: i32) -> Ran;

    #[track_caller]
    fn succeeds(&mut self) -> Ran {
        self.exits_with(0)
    }

    #[track_caller]
    fn fails_with(&mut self, pieces: &[&str]) {
        let stderr = self.exits_with(1).stderr;
        assert!(pieces.iter().all(|piece| stderr.contains(piece)), "{stderr}");
    }
}

impl Expect for Command {
    #[track_caller]
    fn exits_with(&mut self, status: i32) -> Ran {
        let output = self.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
        Ran { stdout, stderr }
    }
}
