//! Which of a project's files belong in its archive. Paths start at the project's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;
use walkdir::WalkDir;

use crate::Library;

const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".svn", ".bzr"];

pub(crate) struct Selection<'a> {
    library: &'a Library<'a>,
    rules: Vec<Rule>,
    /// `vendor/` and `target/`.
    generated: [PathBuf; 2],
}

/// A pattern of `archive.exclude`. Unlike git, Composer anchors only one that starts with a slash, and lets
/// `!` bring a file back from a folder that is excluded.
struct Rule {
    pattern: GlobMatcher,
    includes: bool,
}

impl Rule {
    fn parse(written: &str) -> Result<Self> {
        let pattern = written.trim_start_matches('!');
        let anywhere = if pattern.starts_with('/') { "" } else { "**/" };
        let glob = GlobBuilder::new(&format!("{anywhere}{}", pattern.trim_matches('/')))
            .literal_separator(true)
            .build()
            .with_context(|| format!("`{written}` in `archive.exclude` is not a pattern"))?;
        Ok(Self { pattern: glob.compile_matcher(), includes: written.starts_with('!') })
    }
}

impl<'a> Selection<'a> {
    pub fn new(library: &'a Library<'a>) -> Result<Self> {
        let project = library.project;
        let written = project.manifest.composer.get("archive").map_or(&Value::Null, |it| &it["exclude"]);
        let written: Option<Vec<String>> = serde_json::from_value(written.clone())
            .context("`archive.exclude` must be a list of patterns")?;
        let rules = written.iter().flatten().map(|pattern| Rule::parse(pattern)).collect::<Result<_>>()?;
        Ok(Self { library, rules, generated: [project.vendor_dir(), project.target_dir()] })
    }

    /// The files and links, in the order of their names.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let root = &self.library.project.root;
        let (mut paths, mut walk) =
            (Vec::new(), WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter());
        while let Some(entry) = walk.next() {
            let entry = entry?;
            let (path, kind) = (entry.path().strip_prefix(root)?, entry.file_type());
            if kind.is_dir() && self.is_foreign(path)? {
                walk.skip_current_dir();
            } else if (kind.is_file() || kind.is_symlink()) && self.takes(path)? {
                paths.push(path.to_owned());
            }
        }
        Ok(paths)
    }

    pub fn takes(&self, file: &Path) -> Result<bool> {
        if self.is_foreign(file)? {
            return Ok(false);
        }
        let covers = |rule: &&Rule| with_folders(file).any(|path| rule.pattern.is_match(path));
        if let Some(rule) = self.rules.iter().rfind(covers) {
            return Ok(rule.includes);
        }
        for path in with_folders(file) {
            if self.library.checkout.has_export_ignore(path)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a `!` pattern is about this very file, and not only about a folder above it.
    pub fn asks_for(&self, file: &Path) -> bool {
        self.rules.iter().any(|rule| rule.includes && rule.pattern.is_match(file))
    }

    /// What is no part of the project's sources. No pattern brings it back.
    fn is_foreign(&self, path: &Path) -> Result<bool> {
        let absolute = self.library.project.root.join(path);
        Ok(self.generated.iter().any(|folder| absolute.starts_with(folder))
            || path.iter().any(|name| VERSION_CONTROL.iter().any(|known| name == *known))
            || self.library.checkout.ignores(path)?)
    }
}

fn with_folders(file: &Path) -> impl Iterator<Item = &Path> {
    file.ancestors().filter(|path| !path.as_os_str().is_empty())
}
