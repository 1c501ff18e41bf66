//! `migrate`: moves a project to the other manifest. The lock stays as it is, and as fresh as it was.

use anyhow::{Result, bail, ensure};
use php_aot_manifest::{Format, Project, TOML_FILE};
use php_aot_package::content_hash;
use php_aot_support::{Failure, files};

/// Gives the project as it is afterwards.
pub fn migrate(project: &Project, format: Format) -> Result<Project> {
    let old = &project.manifest.document;
    ensure!(old.format != format, "the dependencies are in {} already", old.path.display());
    let (migrated, settings) =
        if format == Format::Toml { (project.as_toml()?, None) } else { project.as_composer()? };
    if content_hash(&migrated.manifest.composer) != content_hash(&project.manifest.composer) {
        let failure = Failure::new(format!("{TOML_FILE} cannot hold exactly what the lock was made from"));
        bail!(failure.with_hint("look for very large numbers in `extra`; no file was changed"));
    }
    // The new file is whole before the old one goes.
    files::write_document(&migrated.manifest.document.path, &migrated.manifest.document.text)?;
    match settings {
        Some(settings) => files::write_document(&settings.path, settings.text)?,
        None => files::remove(&old.path)?,
    }
    Ok(migrated)
}
