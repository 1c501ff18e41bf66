//! What git says of a project's files. Paths start at the project's folder.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_manifest::Project;
use php_aot_registry_client::git2::{
    AttrCheckFlags, AttrValue, Commit, Index, Repository, Status, StatusOptions,
};
use php_aot_repository::{references, repository_around};
use php_aot_versions::Version;
use tempfile::TempDir;

pub(crate) struct Checkout {
    pub repository: Repository,
    /// The way from the top of the repository to the project.
    pub prefix: PathBuf,
    index: Index,
    /// A project outside git gets an empty repository here, so that its `.gitignore` and `.gitattributes`
    /// mean what they would inside.
    stand_in: Option<TempDir>,
}

impl Checkout {
    pub fn of(project: &Project) -> Result<Self> {
        if let Some(repository) = repository_around(&project.root)
            && let Some(prefix) = repository.workdir().and_then(|top| project.root.strip_prefix(top).ok())
        {
            let (prefix, index) = (prefix.to_owned(), repository.index()?);
            let checkout = Self { repository, prefix, index, stand_in: None };
            // A project in an ignored folder is no part of the repository around it.
            if checkout.prefix.as_os_str().is_empty() || !checkout.ignores(Path::new(""))? {
                return Ok(checkout);
            }
        }
        let folder = tempfile::tempdir()?;
        let repository = Repository::init_bare(&folder)?;
        repository.set_workdir(&project.root, false)?;
        Ok(Self { repository, prefix: PathBuf::new(), index: Index::new()?, stand_in: Some(folder) })
    }

    /// As in git, no pattern ignores a file that is tracked, or a folder that has one.
    pub fn ignores(&self, path: &Path) -> Result<bool> {
        let path: PathBuf = self.prefix.join(path).components().collect();
        let is_tracked =
            || self.index.get_path(&path, 0).is_some() || self.index.find_prefix(path.join("")).is_ok();
        Ok(self.repository.is_path_ignored(&path)? && !is_tracked())
    }

    pub fn has_export_ignore(&self, path: &Path) -> Result<bool> {
        let flags = AttrCheckFlags::FILE_THEN_INDEX | AttrCheckFlags::NO_SYSTEM;
        let value = self.repository.get_attr_bytes(&self.prefix.join(path), "export-ignore", flags)?;
        Ok(AttrValue::from_bytes(value) == AttrValue::True)
    }

    /// The tracked files that differ from the last commit, and the untracked ones that `matter`.
    pub fn uncommitted(&self, matters: impl Fn(&Path) -> Result<bool>) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        if self.stand_in.is_some() {
            return Ok(changed);
        }
        let mut options = StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true);
        for entry in &self.repository.statuses(Some(&mut options))? {
            if let Ok(path) = Path::new(OsStr::from_bytes(entry.path_bytes())).strip_prefix(&self.prefix)
                && (entry.status() != Status::WT_NEW || matters(path)?)
            {
                changed.push(path.to_owned());
            }
        }
        Ok(changed)
    }

    pub fn head(&self) -> Option<Commit<'_>> {
        self.repository.head().ok()?.peel_to_commit().ok()
    }

    /// The tags of the commit that is checked out, if they are versions.
    pub fn version_tags(&self) -> impl Iterator<Item = (Version, String)> {
        let head = self.head().map(|commit| commit.id());
        let tags = references(&self.repository, "refs/tags/").into_iter();
        tags.filter(move |(_, commit)| Some(*commit) == head)
            .filter_map(|(tag, _)| Some((Version::parse(&tag).ok().filter(|it| !it.is_dev())?, tag)))
    }
}
