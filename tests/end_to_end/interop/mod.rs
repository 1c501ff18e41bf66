//! PHP calling native code, and native code calling PHP.

mod calls;
pub mod examples;
mod importing;
mod libraries;
mod mistakes;

use std::path::Path;
use std::process::Command;

use crate::support::{Expect, Folder};

/// How many calls the tests for leaks make. CI makes few, since the sanitizers take a minute over a million.
fn leak_rounds() -> String {
    std::env::var("LEAK_ROUNDS").unwrap_or_else(|_| "20000".into())
}

/// A copy of a folder of the repository.
pub fn copy_of(path: &str) -> Folder {
    let folder = Folder::with(&[(".composer/config.json", r#"{"repositories": {"packagist.org": false}}"#)]);
    php_aot_support::files::copy_all(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path),
        &folder.root,
    )
    .unwrap();
    folder
}

fn replace(folder: &Folder, path: &str, old: &str, new: &str) {
    assert!(folder.read(path).contains(old), "{path} lacks {old}");
    folder.write(path, &folder.read(path).replace(old, new));
}

/// Compiles `source` to `.host`, against the library that has been built.
fn build_host(folder: &Folder, compiler: &str, source: &str, library: &str) {
    let command = format!(
        "{compiler} -Wall -Wextra -Werror {source} $(pkg-config --cflags --libs target/debug/{library}.pc) -o .host"
    );
    Command::new("sh").args(["-c", &command]).current_dir(&folder.root).succeeds();
}
