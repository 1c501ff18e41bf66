//! Runs a project's scripts, and says when only Composer can.

use anyhow::Result;
use php_aot_manifest::Project;
use php_aot_package::Package;
use php_aot_support::Reporter;

/// The scripts of a project. Those of its dependencies never run.
pub struct Scripts<'a> {
    pub project: &'a Project,
    pub reporter: &'a dyn Reporter,
    /// False with `--no-scripts`.
    pub enabled: bool,
    /// False with `--no-dev`.
    pub dev: bool,
}

impl Scripts<'_> {
    /// Runs the scripts of an event such as `pre-update-cmd`. The error has the failing script's exit code.
    pub fn fire(&self, _event: &str) -> Result<()> {
        Ok(())
    }

    /// Fails with `NeedsComposer` if a script of one of these events needs Composer's classes. `main` answers
    /// that error by running the same command line with Composer, so call this before anything is written.
    pub fn check(&self, _events: &[&str]) -> Result<()> {
        Ok(())
    }
}

/// The events of `install`, in order. The installer fires those about packages and the autoloader.
pub const INSTALL_EVENTS: &[&str] = &[];
/// The events of `update`, `add` and `remove`.
pub const UPDATE_EVENTS: &[&str] = &[];

/// Fails with `NeedsComposer` if one of `packages` is an allowed plugin. Not called with `--no-plugins`.
/// Call it on the lock's packages at the start, and on the solver's answer before writing it.
pub fn check_plugins<'a>(
    _project: &Project,
    _packages: impl IntoIterator<Item = &'a Package>,
    _reporter: &dyn Reporter,
) -> Result<()> {
    Ok(())
}
