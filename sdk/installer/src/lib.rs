//! Fills `vendor/` with packages, their commands and the autoloader.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_manifest::Project;
use php_aot_package::{Lock, Package, RootPackage};
use php_aot_registry_client::Client;
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

/// Other runs in the project wait while this is held. Take it before reading the manifest and the lock.
pub struct ProjectGuard;

impl ProjectGuard {
    pub fn acquire(_root: &Path, _reporter: &dyn Reporter) -> Result<Self> {
        Ok(Self)
    }
}

/// What `vendor/composer/installed.json` lists; nothing if there is no such file.
#[derive(Default)]
pub struct Installed {
    pub packages: Vec<Package>,
    pub dev_names: BTreeSet<String>,
    /// Whether dev packages were wanted.
    pub dev: bool,
}

impl Installed {
    pub fn read(_project: &Project) -> Result<Self> {
        Ok(Self::default())
    }
}

/// The folder of a package. A metapackage has none.
pub fn install_path(_vendor: &Path, _package: &Package) -> Option<PathBuf> {
    None
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    Dist,
    Source,
    /// Source for dev versions, else dist.
    Auto,
}

#[derive(Clone, Debug, Default)]
pub struct InstallOptions {
    pub no_dev: bool,
    /// Report the changes and make none.
    pub dry_run: bool,
    /// Only fill the cache.
    pub download_only: bool,
    /// Overrides `config.preferred-install`.
    pub prefer: Option<Preference>,
    pub no_autoloader: bool,
    pub autoload: AutoloadOptions,
}

/// Flags of the command line. The project's `config` is applied on top of them.
#[derive(Clone, Debug, Default)]
pub struct AutoloadOptions {
    pub optimize: bool,
    pub authoritative: bool,
    pub apcu: bool,
    pub apcu_prefix: Option<String>,
    /// Patterns of `--ignore-platform-req`; `--ignore-platform-reqs` is `*`.
    pub ignored_platform: Vec<String>,
}

pub struct Installer<'a> {
    pub project: &'a Project,
    pub root: &'a RootPackage,
    pub client: &'a Client<'a>,
    pub scripts: &'a Scripts<'a>,
    pub reporter: &'a dyn Reporter,
}

impl Installer<'_> {
    /// Makes `vendor/` match the lock, reporting each change, and writes the autoloader.
    /// The caller fires the `*-cmd` events around it.
    pub fn install(&self, _lock: &Lock, _options: &InstallOptions) -> Result<()> {
        Ok(())
    }
}
