//! The files that a program carries, under the paths that PHP would report for them.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use php_aot_manifest::Project;
use php_aot_support::Failure;

/// The executable addresses its code and data with 32 bits.
const MAX_BYTES: u64 = 1 << 30;

pub struct Node {
    /// The kind and permissions, as `stat` gives them.
    pub mode: u32,
    /// Absent for a folder, whose time changes whenever a build writes into it.
    pub modified: Option<i64>,
    /// For a link, its target.
    pub content: Arc<[u8]>,
    is_file: bool,
}

#[derive(Default)]
pub struct Tree {
    /// No key has a link on the way to it, and the folders above a key are keys too.
    pub nodes: BTreeMap<PathBuf, Node>,
    bytes: u64,
}

impl Tree {
    /// Adds the file or bare folder at `path`, and the links that lead to it. Gives its real path, or `None`
    /// if there is no such thing.
    pub fn add(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        if !path.metadata().is_ok_and(|found| found.is_file() || found.is_dir()) {
            return Ok(None);
        }
        let mut real = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            if let Some(target) = self.add_one(&real)? {
                let Some(followed) = self.add(&real.with_file_name(target))? else { return Ok(None) };
                real = followed;
            }
        }
        Ok(Some(real))
    }

    /// Adds what is at `path`, whose folder is in the tree. If that is a link, gives its target.
    fn add_one(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        if self.nodes.get(path).is_some_and(|node| node.is_file || node.modified.is_none()) {
            return Ok(None);
        }
        let found = fs_err::symlink_metadata(path)?;
        let target = found.is_symlink().then(|| fs_err::read_link(path)).transpose()?;
        let content = match &target {
            Some(target) => target.clone().into_os_string().into_vec(),
            None if found.is_dir() => Vec::new(),
            None if found.is_file() => self.read(path, found.size())?,
            None => return Ok(None),
        };
        let modified = (!found.is_dir()).then(|| found.mtime());
        self.nodes.insert(
            path.into(),
            Node { mode: found.mode(), modified, content: content.into(), is_file: found.is_file() },
        );
        Ok(target)
    }

    fn read(&mut self, path: &Path, size: u64) -> Result<Vec<u8>> {
        self.bytes += size;
        if self.bytes > MAX_BYTES {
            let message = format!("with {}, the program's files come to more than 1 GiB", path.display());
            let hint = "leave large files out with .gitignore, or with `exclude` under [embed]";
            return Err(Failure::new(message).with_hint(hint).into());
        }
        Ok(fs_err::read(path)?)
    }

    /// The plain files at or below the real path `top`.
    pub fn files_under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = &'a Path> {
        let below = self.nodes.range(top.to_owned()..).take_while(move |(path, _)| path.starts_with(top));
        below.filter(|(_, node)| node.is_file).map(|(path, _)| path.as_path())
    }

    /// Adds the project's folder, less dot-files, `target/`, `outputs` and what git ignores; all of
    /// `vendor/`; and the `sources` that the project names, even if git ignores them.
    pub fn add_project(
        &mut self,
        project: &Project,
        sources: &[PathBuf],
        outputs: &[&PathBuf],
    ) -> Result<()> {
        let embed = &project.manifest.embed;
        let mut walk = Walk {
            excluded: patterns(&project.root, &embed.exclude)?,
            skipped: outputs.iter().map(|&path| path.clone()).chain([project.target_dir()]).collect(),
            tree: self,
        };
        let vendor = walk.tree.add(&project.vendor_dir())?;
        let links = vendor.as_ref().map(|vendor| walk.add(vendor, false, |_| true)).transpose()?;
        walk.skipped.extend(vendor);

        // A package from a path repository is a link to a folder elsewhere.
        let mut folders = BTreeSet::new();
        for link in links.iter().flatten() {
            folders.extend(walk.tree.add(link)?);
        }
        folders.insert(project.root.clone());
        for folder in folders {
            for link in walk.add(&folder, true, |_| true)? {
                walk.tree.add(&link)?;
            }
        }
        for source in sources {
            if let Some(real) = walk.tree.add(source)?
                && walk.tree.files_under(&real).next().is_none()
            {
                walk.add(&real, false, |_| true)?;
            }
        }
        if !embed.include.is_empty() {
            let included = patterns(&project.root, &embed.include)?;
            walk.add(&project.root, false, |path| {
                included.matched_path_or_any_parents(path, path.is_dir()).is_ignore()
            })?;
        }
        Ok(())
    }
}

struct Walk<'a> {
    tree: &'a mut Tree,
    excluded: Gitignore,
    skipped: Vec<PathBuf>,
}

impl Walk<'_> {
    /// Adds what is `wanted` below the real path `top`. Gives the links that it met and did not follow.
    fn add(&mut self, top: &Path, obeys_git: bool, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let (excluded, skipped) = (self.excluded.clone(), self.skipped.clone());
        let mut walk = WalkBuilder::new(top);
        // Settings outside the project, such as a user's own ignore file, must not change the program.
        walk.standard_filters(false).hidden(obeys_git).git_ignore(obeys_git).require_git(false);
        walk.filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            entry.file_name() != ".git"
                && !skipped.iter().any(|path| path == entry.path())
                && !excluded.matched(entry.path(), is_folder).is_ignore()
        });
        let mut links = Vec::new();
        for entry in walk.build() {
            let path =
                entry.with_context(|| format!("cannot list the files of {}", top.display()))?.into_path();
            if !wanted(&path) {
                continue;
            }
            if let Some(folder) = path.parent().filter(|folder| !self.tree.nodes.contains_key(*folder)) {
                self.tree.add(folder)?;
            }
            links.extend(self.tree.add_one(&path)?.map(|_| path));
        }
        Ok(links)
    }
}

fn patterns(root: &Path, lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for line in lines {
        builder.add_line(None, line).context("a pattern under [embed] is wrong")?;
    }
    Ok(builder.build()?)
}
