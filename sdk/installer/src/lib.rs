//! Fills `vendor/` with packages, their commands and the autoloader.

mod autoload;
mod commands;
mod fetch;
mod guard;
mod install;
mod installed;
mod php;
mod plan;
mod runtime_data;

use php_aot_manifest::Project;
use php_aot_package::RootPackage;
use php_aot_registry_client::Client;
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

pub use autoload::{AutoloadOptions, AutoloadReport, Autoloader, Change};
pub use fetch::{Fetcher, Preference};
pub use guard::ProjectGuard;
pub use installed::{Installed, install_path};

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

pub struct Installer<'a> {
    pub project: &'a Project,
    pub root: &'a RootPackage,
    pub client: &'a Client<'a>,
    pub scripts: &'a Scripts<'a>,
    pub reporter: &'a dyn Reporter,
}
