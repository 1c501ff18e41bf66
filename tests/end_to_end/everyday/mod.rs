//! The commands that work on a project's own code.

mod benchmarks;
mod checking;
mod editing;
mod explaining;
mod formatting;
mod hiding;
mod linting;
mod manners;
mod manual;
mod promises;
mod templates;
mod testing;
pub mod tutorial;
mod watching;

use crate::support::Folder;

const MANIFEST: &str = "[package]\nname = \"test/app\"\n\n[autoload.psr-4]\n\"App\\\\\" = \"src/\"\n";

/// A project with these files, whose manifest ends with `settings`.
fn project(settings: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("php-aot.toml", &format!("{MANIFEST}\n{settings}\n"));
    folder.write(".composer/config.json", r#"{"repositories": {"packagist.org": false}}"#);
    folder
}
