//! Keeps out of a published program what its users must not get: dev packages, and secrets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::Match;
use ignore::gitignore::Gitignore;
use php_aot_manifest::Project;
use php_aot_support::is_secret;

use super::Publication;
use crate::tree::patterns;

pub struct Screen {
    /// By real paths.
    changes: BTreeMap<PathBuf, Option<Vec<u8>>>,
    embedded: Gitignore,
}

impl Screen {
    pub fn new(project: &Project, publication: &Publication) -> Result<Self> {
        let real = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let changes = publication.vendor_changes.iter();
        Ok(Self {
            changes: changes.filter_map(|(path, content)| Some((real(path)?, content.clone()))).collect(),
            embedded: patterns(&project.root, &project.manifest.embed.include)?,
        })
    }

    pub fn dev_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.changes.iter().filter(|(_, content)| content.is_none()).map(|(path, _)| path)
    }

    pub fn is_dev(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.changes.get(path) == Some(&None))
    }

    pub fn rewritten(&self, path: &Path) -> Option<&[u8]> {
        self.changes.get(path)?.as_deref()
    }

    pub fn is_unwanted_secret(&self, path: &Path, content: &[u8]) -> bool {
        // A pattern for all of a folder is not a decision about this file.
        let is_named = || match self.embedded.matched(path, false) {
            Match::Ignore(pattern) => {
                !pattern.original().ends_with("/*") && !pattern.original().ends_with("**")
            }
            _ => false,
        };
        // Code cannot be left out for a key that it holds.
        let is_code = path.extension().is_some_and(|extension| extension == "php");
        is_secret(path, if is_code { &[] } else { content }) && !is_named()
    }
}
