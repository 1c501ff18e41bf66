//! Plugins and most PHP callbacks are written against Composer's classes, so only Composer can run them.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use php_aot_manifest::{Format, Project};
use php_aot_package::Package;
use php_aot_support::{Failure, Reporter, switch};
use serde_json::Value;

use crate::runner::exit_code;

/// Set for Composer, in case that is a wrapper which leads back here, or has [`OWN_PLUGIN`].
const HANDED_OVER: &str = "PHP_AOT_HANDED_OVER";

/// All that it does is call this program, so it is no reason to call Composer.
const OWN_PLUGIN: &str = "php-aot/composer-plugin";

/// The error that stops a command, before it has written anything, so that Composer can do the work.
#[derive(Debug)]
pub struct NeedsComposer {
    /// Such as "the plugin symfony/flex".
    cause: String,
    /// The flag that goes on without the cause.
    escape: &'static str,
    /// Where Composer is to run.
    pub folder: PathBuf,
    vendor: PathBuf,
    format: Format,
}

impl NeedsComposer {
    pub(crate) fn because(project: &Project, cause: String, escape: &'static str) -> anyhow::Error {
        let (folder, vendor) = (project.root.clone(), project.vendor_dir());
        Self { cause, escape, folder, vendor, format: project.manifest.document.format }.into()
    }

    /// Has Composer install the dependencies, for a command of ours that needs them.
    pub fn install(&self, reporter: &dyn Reporter) -> Result<()> {
        let status = self.hand_over(&["install".into()], reporter)?;
        ensure!(status == 0, Failure::new("`composer install` failed").with_exit_code(status));
        // Composer leaves an unchanged file alone, and a build judges `vendor/` by this one's age.
        Ok(File::open(self.vendor.join("composer/installed.json"))?.set_modified(SystemTime::now())?)
    }

    /// Runs the installed Composer, and gives its exit status.
    pub fn hand_over(&self, arguments: &[OsString], reporter: &dyn Reporter) -> Result<u8> {
        let failure = |obstacle: &str, remedy: &str| {
            Failure::new(format!("{self}, {obstacle}"))
                .with_hint(format!("{remedy}, or go on without it by passing {}", self.escape))
        };
        if self.format == Format::Toml {
            let remedy = "run `php-aot migrate --to composer`";
            return Err(failure("which cannot read php-aot.toml", remedy).into());
        }
        let composer = find_composer()
            .ok_or_else(|| failure("which is not installed", "put `composer` on PATH (getcomposer.org)"))?;
        reporter.status("Handing over", &format!("to {}: {self}", composer.display()));
        let mut command = Command::new(&composer);
        command.current_dir(&self.folder).env(HANDED_OVER, "1");
        for argument in arguments {
            if argument == "--offline" {
                command.env("COMPOSER_DISABLE_NETWORK", "1");
            } else {
                command.arg(argument);
            }
        }
        Ok(exit_code(command.status().with_context(|| format!("cannot run {}", composer.display()))?))
    }
}

impl fmt::Display for NeedsComposer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} needs Composer", self.cause)
    }
}

impl std::error::Error for NeedsComposer {}

/// A `composer` that is a link to this program does not count.
fn find_composer() -> Option<PathBuf> {
    let (path, this) = (std::env::var_os("PATH")?, std::env::current_exe().ok()?);
    std::env::split_paths(&path)
        .flat_map(|folder| ["composer", "composer.phar"].map(|name| folder.join(name)))
        .filter_map(|path| std::path::absolute(path).ok())
        .find(|path| path.is_file() && path.canonicalize().is_ok_and(|real| real != this))
        .filter(|_| !switch(HANDED_OVER))
}

/// Fails with [`NeedsComposer`] if one of `packages` is an allowed plugin. Not called with `--no-plugins`.
/// Call it on the lock's packages at the start, and on the solver's answer before writing it.
pub fn check_plugins<'a>(
    project: &Project,
    packages: impl IntoIterator<Item = &'a Package>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let is_plugin = |package: &&Package| matches!(package.kind(), "composer-plugin" | "composer-installer");
    for plugin in packages.into_iter().filter(is_plugin).filter(|plugin| plugin.name != OWN_PLUGIN) {
        let name = &plugin.name;
        let is_optional = plugin.get("extra")["plugin-optional"] == true;
        match is_allowed(project.config.get("allow-plugins"), name).or(is_optional.then_some(false)) {
            Some(true) => {
                return Err(NeedsComposer::because(project, format!("the plugin {name}"), "--no-plugins"));
            }
            Some(false) => reporter.status("Skipping", &format!("the plugin {name}, which is not allowed")),
            None => {
                let hint =
                    format!("run `php-aot config allow-plugins.{name} true` if you trust it, or `false`");
                let message = format!("{name} is a Composer plugin, and `allow-plugins` does not name it");
                return Err(Failure::new(message).with_hint(hint).into());
            }
        }
    }
    Ok(())
}

fn is_allowed(setting: &Value, name: &str) -> Option<bool> {
    let matches = |pattern: &str| wildmatch::WildMatch::new_case_insensitive(pattern).matches(name);
    match setting {
        Value::Object(rules) => rules.iter().find(|(pattern, _)| matches(pattern))?.1.as_bool(),
        all => all.as_bool(),
    }
}
