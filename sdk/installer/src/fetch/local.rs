//! Packages from `path` repositories, which are linked or copied.

use std::path::Path;

use anyhow::{Result, ensure};
use fs_err::os::unix::fs::symlink;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use php_aot_package::Package;
use php_aot_support::{files, switch};
use walkdir::{DirEntry, WalkDir};

const VERSION_CONTROL: [&str; 6] = [".git", ".svn", ".hg", ".bzr", "_darcs", "CVS"];

pub(super) fn place(package: &Package, source: &Path, staged: &Path, destination: &Path) -> Result<()> {
    let source = fs_err::canonicalize(source)?;
    let parent = destination.parent().unwrap_or(destination);
    // The link is followed from where its folder really is, and `vendor/` may itself be a link.
    let real = |folder: &Path| Some(folder.canonicalize().ok()?.join(parent.strip_prefix(folder).ok()?));
    let parent = parent.ancestors().find_map(real).unwrap_or_else(|| parent.into());
    ensure!(!parent.starts_with(&source), "it would be put inside its own folder, {}", source.display());

    let options = package.get("transport-options");
    let demanded = options["symlink"].as_bool();
    if demanded.unwrap_or(!switch("COMPOSER_MIRROR_PATH_REPOS")) {
        let target =
            if options["relative"] == false { source.clone() } else { files::relative(&parent, &source) };
        let linked = symlink(target.join(""), staged);
        if linked.is_ok() || demanded == Some(true) {
            return Ok(linked?);
        }
    }
    copy_package(&source, staged)
}

/// Copies what `git archive` would: no version control, and nothing marked `export-ignore`.
pub(super) fn copy_package(source: &Path, destination: &Path) -> Result<()> {
    let unexported = unexported(source)?;
    copy_tree(source, destination, |entry| {
        !VERSION_CONTROL.iter().any(|name| entry.file_name() == *name)
            && !unexported.matched(entry.path(), entry.file_type().is_dir()).is_ignore()
    })
}

fn unexported(source: &Path) -> Result<Gitignore> {
    let attributes = files::read_if_present(&source.join(".gitattributes"))?.unwrap_or_default();
    let mut patterns = GitignoreBuilder::new(source);
    for line in String::from_utf8_lossy(&attributes).lines() {
        let mut words = line.split_whitespace();
        let pattern = words.next().unwrap_or_default();
        match words.find_map(|attribute| attribute.strip_suffix("export-ignore")) {
            Some("") => patterns.add_line(None, pattern)?,
            Some(_) => patterns.add_line(None, &format!("!{pattern}"))?,
            None => continue,
        };
    }
    Ok(patterns.build()?)
}

/// Files are cloned or copied, never hard-linked: an edit to one must not reach the other.
pub(super) fn copy_tree(source: &Path, destination: &Path, keeps: impl Fn(&DirEntry) -> bool) -> Result<()> {
    fs_err::create_dir_all(destination)?;
    for entry in WalkDir::new(source).min_depth(1).into_iter().filter_entry(keeps) {
        let entry = entry?;
        let copy = destination.join(entry.path().strip_prefix(source)?);
        if entry.file_type().is_dir() {
            fs_err::create_dir(copy)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs_err::read_link(entry.path())?, copy)?;
        } else if entry.file_type().is_file() {
            reflink_copy::reflink_or_copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
