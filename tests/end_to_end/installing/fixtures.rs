//! Projects that know no repository but their own, and the packages that they install.

use std::io::{Cursor, Write};
use std::process::Command;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::{Expect, Folder};

const SETTINGS: &str = r#"{"config": {"secure-http": false}, "repositories": {"packagist.org": false}}"#;

/// A project in `app/` of a throwaway folder, with caches and settings of its own beside it.
pub struct Project {
    pub outside: Folder,
}

impl Project {
    /// With no manifest yet.
    pub fn empty() -> Self {
        Self { outside: Folder::with(&[(".composer/config.json", SETTINGS), ("app/.keep", "")]) }
    }

    pub fn new(manifest: Value) -> Self {
        let project = Self::empty();
        project.write("composer.json", format!("{manifest:#}\n"));
        project
    }

    /// Requires each of `packages`, which make up its only repository.
    pub fn requiring(packages: &[Value]) -> Self {
        Self::new(manifest(packages))
    }

    /// Changes the project to one that requires `packages`.
    pub fn require(&self, packages: &[Value]) {
        self.write("composer.json", format!("{:#}\n", manifest(packages)));
    }

    pub fn path(&self, path: &str) -> std::path::PathBuf {
        php_aot_support::files::normalize(&self.outside.root.join("app").join(path))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        php_aot_support::files::write(&self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        php_aot_support::files::remove(&self.path(path)).unwrap();
    }

    /// Any program, in the project's folder and with its settings.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path(".")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.path("..")).env("COMPOSER_HOME", self.path("../.composer"));
        command.env("PHP_AOT_HOME", self.path("../cache")).env("COMPOSER_ALLOW_SUPERUSER", "1");
        command.env("COMPOSER_NO_AUDIT", "1").env("COMPOSER_NO_INTERACTION", "1");
        command
    }

    /// `arguments` are separated by spaces.
    pub fn tool(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_php-aot"));
        command.args(arguments.split(' '));
        command
    }

    pub fn composer(&self, arguments: &str) -> Command {
        let mut command = self.command("composer");
        command.args(arguments.split(' '));
        command
    }

    /// What `code` prints, with the autoloader in `$loader`.
    #[track_caller]
    pub fn php(&self, code: &str) -> String {
        let code = format!("$loader = require 'vendor/autoload.php'; {code}");
        self.command("php").args(["-d", "display_errors=1", "-r", &code]).succeeds().stdout
    }

    /// Runs git in a folder of the project, and gives its output.
    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &str) -> String {
        let mut git = self.command("git");
        git.args(["-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        git.args(arguments.split(' ')).succeeds().stdout.trim().into()
    }

    /// Stores `files` as a zip outside the project, and gives the package that has them.
    pub fn publish(&self, name: &str, version: &str, files: &[(&str, &str)]) -> Value {
        let file = format!("../dists/{name}-{version}.zip");
        self.write(&file, zip(files));
        package(name, version, self.path(&file).to_str().unwrap())
    }
}

pub fn manifest(packages: &[Value]) -> Value {
    let require: Value =
        packages.iter().map(|it| (it["name"].as_str().unwrap(), it["version"].clone())).collect();
    json!({"name": "test/app", "require": require, "repositories": [{"type": "package", "package": packages}]})
}

pub fn package(name: &str, version: &str, zip_url: &str) -> Value {
    json!({"name": name, "version": version, "dist": {"type": "zip", "url": zip_url}})
}

/// `base` with the members of `more`.
pub fn with(mut base: Value, more: Value) -> Value {
    let Value::Object(more) = more else { panic!("{more} has no members") };
    base.as_object_mut().unwrap().extend(more);
    base
}

/// Puts the files in one top folder, as package hosts do. Content that starts with `-> ` makes a link.
pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, content) in files {
        let path = if path.starts_with('/') { path.to_string() } else { format!("top/{path}") };
        if let Some(target) = content.strip_prefix("-> ") {
            archive.add_symlink(path, target, options).unwrap();
        } else {
            archive.start_file(path, options).unwrap();
            archive.write_all(content.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}
