//! Packs a library into an archive, and publishes it to a registry.

mod archive;
mod checkout;
mod contents;
mod edition;
mod registry;
mod secrets;
mod selection;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use php_aot_manifest::Project;
use php_aot_support::{Failure, Reporter};

pub use registry::{Publication, Registry};

use crate::archive::Archive;
use crate::checkout::Checkout;
use crate::contents::Contents;
use crate::edition::Edition;
use crate::selection::Selection;

/// How many paths a message names before it counts the rest.
const MAX_LISTED: usize = 10;

/// A project as something that others install.
pub struct Library<'a> {
    project: &'a Project,
    checkout: Checkout,
    reporter: &'a dyn Reporter,
}

impl<'a> Library<'a> {
    pub fn open(project: &'a Project, reporter: &'a dyn Reporter) -> Result<Self> {
        Ok(Self { project, checkout: Checkout::of(project)?, reporter })
    }

    /// The paths in the archive, in its order.
    pub fn list(&self) -> Result<Vec<String>> {
        Ok(Contents::gather(self)?.entries.into_iter().map(|entry| entry.name).collect())
    }

    /// Writes the archive, and gives its path.
    pub fn package(&self) -> Result<PathBuf> {
        Ok(Archive::write(self, &Edition::of(self)?)?.path)
    }

    /// Fails if a file that git knows has changed, or if one that it does not know would be packed.
    pub fn check_committed(&self) -> Result<()> {
        let selection = Selection::new(self)?;
        let changed = self.checkout.uncommitted(|path| selection.takes(path))?;
        ensure!(
            changed.is_empty(),
            Failure::new(format!("these files have changes that are not committed:{}", listed(&changed)))
                .with_hint("commit them, or go on with --allow-dirty")
        );
        Ok(())
    }
}

/// Each path on a line of its own, to follow a colon.
fn listed(paths: &[impl AsRef<Path>]) -> String {
    let lines = paths.iter().take(MAX_LISTED).map(|path| format!("\n  {}", path.as_ref().display()));
    let rest = (paths.len() > MAX_LISTED).then(|| format!("\n  and {} more", paths.len() - MAX_LISTED));
    lines.chain(rest).collect()
}
