//! Finds a project's own PHP files, and works on them in parallel.

mod watcher;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use php_aot_diagnostics::Diagnostic;
use php_aot_manifest::Project;
use php_aot_support::{Failure, SourceProblem};
use rayon::prelude::*;

pub use watcher::Watcher;

pub struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
}

impl Source {
    pub fn problem(&self, diagnostic: Diagnostic) -> SourceProblem {
        SourceProblem { diagnostic, path: self.path.clone(), source: self.text.clone() }
    }
}

/// Which files a command works on.
pub struct Selection<'a> {
    pub project: Option<&'a Project>,
    /// Files and folders. Without any, the whole project is meant.
    pub paths: &'a [PathBuf],
    /// Patterns, as in .gitignore, from the project's folder.
    pub exclude: &'a [String],
}

impl Selection<'_> {
    /// The real paths, in order. A file that is named outright is taken whatever else is said of it.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let excluded = self.excluded()?;
        let mut found = BTreeSet::new();
        for path in self.paths {
            ensure!(path.exists(), Failure::new(format!("there is no file or folder {}", path.display())));
            self.search(&fs_err::canonicalize(path)?, &excluded, &mut found)?;
        }
        if let Some(project) = self.project.filter(|_| self.paths.is_empty()) {
            self.search(&project.root, &excluded, &mut found)?;
            let programs = project.programs().into_iter().filter_map(|it| it.path.canonicalize().ok());
            found.extend(programs.filter(|path| is_php_script(path) && !is_excluded(&excluded, path)));
        }
        Ok(found.into_iter().collect())
    }

    /// Whether a pattern in `exclude` matches the file.
    pub fn excludes(&self, file: &Path) -> Result<bool> {
        Ok(is_excluded(&self.excluded()?, file))
    }

    fn excluded(&self) -> Result<Gitignore> {
        let Some(project) = self.project else { return Ok(Gitignore::empty()) };
        let mut patterns = GitignoreBuilder::new(&project.root);
        for pattern in self.exclude {
            patterns.add_line(None, pattern).context("a pattern in `exclude` is wrong")?;
        }
        Ok(patterns.build()?)
    }

    fn search(&self, top: &Path, excluded: &Gitignore, found: &mut BTreeSet<PathBuf>) -> Result<()> {
        let foreign: Vec<_> = self.project.iter().flat_map(|it| [it.vendor_dir(), it.target_dir()]).collect();
        let mut walk = WalkBuilder::new(top);
        walk.require_git(false).git_global(false).filter_entry(move |entry| {
            !foreign.iter().any(|folder| folder == entry.path()) && !holds_packages(entry.path())
        });
        for entry in walk.build() {
            let entry = entry?;
            let is_wanted =
                entry.depth() == 0 || (is_php(entry.path()) && !is_excluded(excluded, entry.path()));
            if is_wanted && entry.file_type().is_some_and(|kind| kind.is_file()) {
                found.insert(entry.into_path());
            }
        }
        Ok(())
    }
}

/// Whether a package manager fills this folder, for the project or for one inside it.
fn holds_packages(folder: &Path) -> bool {
    folder.ends_with("node_modules") || (folder.ends_with("vendor") && folder.join("autoload.php").is_file())
}

fn is_excluded(patterns: &Gitignore, file: &Path) -> bool {
    file.starts_with(patterns.path()) && patterns.matched_path_or_any_parents(file, false).is_ignore()
}

fn is_php(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "php")
}

/// Composer's `bin` may name programs in any language.
fn is_php_script(path: &Path) -> bool {
    let opens_php = |line: &[u8]| line.starts_with(b"<?php");
    std::fs::read(path).is_ok_and(|text| text.split(|&byte| byte == b'\n').take(2).any(opens_php))
}

/// Reads each file and gives it to `work`, in parallel.
pub fn map<T: Send>(files: &[PathBuf], work: impl Fn(Source) -> Result<T> + Sync) -> Result<Vec<T>> {
    let read = |path: &PathBuf| work(Source { text: fs_err::read(path)?, path: path.clone() });
    with_deep_stack(|| files.par_iter().map(read).collect())?
}

/// Runs `work` among threads whose stacks can hold any syntax tree.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().stack_size(php_aot_syntax::STACK_SIZE).build()?.install(work))
}
