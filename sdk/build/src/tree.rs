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

use crate::publish::screen::Screen;
use crate::{Request, bundle};

/// The executable addresses its code and data with 32 bits.
const MAX_BYTES: u64 = 1 << 30;

/// A lone script may lie in a folder that has nothing to do with it.
const MAX_BYTES_BESIDE_SCRIPT: u64 = 64 << 20;
const MAX_FILES_BESIDE_SCRIPT: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Link,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    /// The kind and permissions, as `stat` gives them.
    pub mode: u32,
    /// 0 for a folder, whose time changes whenever a build writes into it.
    pub modified: i64,
    /// For a link, its target.
    pub content: Arc<[u8]>,
}

#[derive(Default)]
pub struct Tree {
    /// No key has a link on the way to it, and the folders above a key are keys too.
    pub nodes: BTreeMap<PathBuf, Node>,
    /// The files that the screen kept out although the program may want them, each with the reason.
    pub withheld: BTreeMap<PathBuf, &'static str>,
    /// Only for a program that is published.
    screen: Option<Screen>,
    is_beside_script: bool,
    bytes: u64,
}

impl Tree {
    pub fn new(request: &Request) -> Result<Self> {
        let Some((project, publication)) = request.project.zip(request.publication.as_ref()) else {
            return Ok(Self::default());
        };
        let screen = Some(Screen::new(project, publication)?);
        Ok(Self { screen, is_beside_script: publication.is_lone_script, ..Self::default() })
    }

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
        Ok(self.nodes.contains_key(&real).then_some(real))
    }

    /// As [`Self::add`], for a file that the code is seen to include. That alone does not publish a file of the
    /// project: one that git ignores may well hold passwords.
    pub fn add_included(&mut self, path: &Path, project: &Path) -> Result<Option<PathBuf>> {
        if let Some(screen) = &self.screen
            && let Ok(real) = path.canonicalize()
            && real.starts_with(project)
            && !self.nodes.contains_key(&real)
        {
            if !screen.is_dev(&real) {
                self.withheld.entry(real).or_insert("is hidden or ignored, although the code may include it");
            }
            return Ok(None);
        }
        self.add(path)
    }

    /// Adds what is at `path`, whose folder is in the tree. If that is a link, gives its target.
    fn add_one(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let is_dev = self.screen.as_ref().is_some_and(|screen| screen.is_dev(path));
        if is_dev || self.nodes.get(path).is_some_and(|node| node.kind != Kind::Link) {
            return Ok(None);
        }
        let found = fs_err::symlink_metadata(path)?;
        let target = found.is_symlink().then(|| fs_err::read_link(path)).transpose()?;
        let (kind, content) = match &target {
            Some(target) => (Kind::Link, target.clone().into_os_string().into_vec()),
            None if found.is_dir() => (Kind::Folder, Vec::new()),
            None if found.is_file() => (Kind::File, self.read(path, found.size())?),
            None => return Ok(None),
        };
        if kind == Kind::File && self.screen.as_ref().is_some_and(|it| it.is_unwanted_secret(path, &content))
        {
            self.withheld.insert(path.into(), "looks like a secret");
            return Ok(None);
        }
        let modified = if kind == Kind::Folder { 0 } else { found.mtime() };
        self.nodes.insert(path.into(), Node { kind, mode: found.mode(), modified, content: content.into() });
        Ok(target)
    }

    fn read(&mut self, path: &Path, size: u64) -> Result<Vec<u8>> {
        self.bytes += size;
        if self.is_beside_script
            && (self.bytes > MAX_BYTES_BESIDE_SCRIPT || self.nodes.len() > MAX_FILES_BESIDE_SCRIPT)
        {
            let failure =
                Failure::new("the script's folder has more than 64 MiB or 10,000 files, and all would go in");
            return Err(failure
                .with_hint("give it a folder of its own, or a manifest with `php-aot init`")
                .into());
        }
        if self.bytes > MAX_BYTES {
            let message = format!("with {}, the program's files come to more than 1 GiB", path.display());
            let hint = "leave large files out with .gitignore, or with `exclude` under [embed]";
            return Err(Failure::new(message).with_hint(hint).into());
        }
        match self.screen.as_ref().and_then(|screen| screen.rewritten(path)) {
            Some(content) => Ok(content.into()),
            None => Ok(fs_err::read(path)?),
        }
    }

    /// What is at or below the real path `top`.
    pub fn nodes_under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Node)> {
        self.nodes.range(top.to_owned()..).take_while(move |(path, _)| path.starts_with(top))
    }

    pub fn files_under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.nodes_under(top).filter(|(_, node)| node.kind == Kind::File).map(|(path, _)| path.as_path())
    }

    /// Adds the project's folder, less dot-files, `target/`, `products` and what git ignores; all of
    /// `vendor/`; and the `sources` that the project names, even if git ignores them.
    pub fn add_project(
        &mut self,
        project: &Project,
        sources: &[PathBuf],
        products: &[PathBuf],
    ) -> Result<()> {
        let embed = &project.manifest.embed;
        let dev_paths = self.screen.iter().flat_map(Screen::dev_paths);
        let always = if self.screen.is_some() { Leaving::Hidden } else { Leaving::Nothing };
        let mut walk = Walk {
            excluded: patterns(&project.root, &embed.exclude)?,
            skipped: products.iter().chain(dev_paths).cloned().chain([project.target_dir()]).collect(),
            tree: self,
        };
        let vendor = walk.tree.add(&project.vendor_dir())?;
        let links = vendor.as_ref().map(|vendor| walk.add(vendor, always, |_| true)).transpose()?;
        walk.skipped.extend(vendor);

        // A package from a path repository is a link to a folder elsewhere.
        let mut folders = BTreeSet::new();
        for link in links.iter().flatten() {
            folders.extend(walk.tree.add(link)?);
        }
        folders.insert(project.root.clone());
        for folder in folders {
            for link in walk.add(&folder, Leaving::HiddenAndIgnored, |_| true)? {
                walk.tree.add(&link)?;
            }
        }
        for source in sources {
            if let Some(real) = walk.tree.add(source)?
                && walk.tree.files_under(&real).next().is_none()
            {
                walk.add(&real, always, |_| true)?;
            }
        }
        if !embed.include.is_empty() {
            let included = patterns(&project.root, &embed.include)?;
            walk.add(&project.root, Leaving::Nothing, |path| {
                included.matched_path_or_any_parents(path, path.is_dir()).is_ignore()
            })?;
        }
        Ok(())
    }
}

/// What a walk leaves out.
#[derive(Clone, Copy, PartialEq)]
enum Leaving {
    Nothing,
    Hidden,
    HiddenAndIgnored,
}

struct Walk<'a> {
    tree: &'a mut Tree,
    excluded: Gitignore,
    skipped: Vec<PathBuf>,
}

impl Walk<'_> {
    /// Adds what is `wanted` below the real path `top`. Gives the links that it met and did not follow.
    fn add(&mut self, top: &Path, leaving: Leaving, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let (excluded, skipped) = (self.excluded.clone(), self.skipped.clone());
        let mut walk = WalkBuilder::new(top);
        // Settings outside the project, such as a user's own ignore file, must not change the program.
        walk.standard_filters(false).hidden(leaving != Leaving::Nothing);
        walk.git_ignore(leaving == Leaving::HiddenAndIgnored).require_git(false);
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
            if !wanted(&path) || (leaving == Leaving::HiddenAndIgnored && bundle::is_built_program(&path)) {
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

pub fn patterns(root: &Path, lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for line in lines {
        builder.add_line(None, line).context("a pattern under [embed] is wrong")?;
    }
    Ok(builder.build()?)
}
