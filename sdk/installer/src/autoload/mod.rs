//! Writes `vendor/autoload.php` and the maps behind it.

mod class_map;
mod declarations;
mod order;
mod platform_check;
mod render;
mod rules;

use anyhow::Result;
use php_aot_manifest::{Config, Project};
use php_aot_package::{Lock, Package, RootPackage};
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

use self::class_map::ClassMap;
use self::render::Output;
use self::rules::Rules;
use crate::{Installed, runtime_data};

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

impl AutoloadOptions {
    #[must_use]
    pub fn with_settings(&self, config: &Config) -> Self {
        let is_set = |key| config.flag(key, false);
        let authoritative = self.authoritative || is_set("classmap-authoritative");
        Self {
            optimize: self.optimize || authoritative || is_set("optimize-autoloader"),
            authoritative,
            apcu: self.apcu || self.apcu_prefix.is_some() || is_set("apcu-autoloader"),
            ..self.clone()
        }
    }
}

/// The counts of what was found, and warned of.
pub struct AutoloadReport {
    pub classes: usize,
    /// Classes of the project that are not where their PSR rule looks for them.
    pub misplaced: usize,
    /// Classes that are declared in several files.
    pub ambiguous: usize,
}

pub struct Autoloader<'a> {
    pub project: &'a Project,
    pub root: &'a RootPackage,
    pub scripts: &'a Scripts<'a>,
    pub reporter: &'a dyn Reporter,
}

impl Autoloader<'_> {
    /// Writes the autoloader, between its two events. With `dev` it covers dev packages and `autoload-dev`.
    pub fn dump(
        &self,
        installed: &Installed,
        dev: bool,
        options: &AutoloadOptions,
    ) -> Result<AutoloadReport> {
        self.scripts.fire("pre-autoload-dump")?;
        let options = options.with_settings(&self.project.config);
        // `install` has written it, unless there has been none yet.
        if !self.project.vendor_dir().join("composer/installed.php").exists() {
            runtime_data::write(self.project, self.root, installed, &Lock::default())?;
        }
        let (rules, classes) = self.survey(installed, dev, &options)?;
        let platform_check = platform_check::render(self.project, self.root, installed, &options);
        Output { project: self.project, rules: &rules, classes: &classes, options: &options, platform_check }
            .write()?;
        let kind = if options.optimize { "an optimized autoloader" } else { "the autoloader" };
        self.reporter.status("Generated", kind);
        let report = classes.report(&self.project.root, self.reporter);
        self.scripts.fire("post-autoload-dump")?;
        Ok(report)
    }

    /// What [`Self::dump`] would find. Nothing is written or run.
    pub fn check(
        &self,
        installed: &Installed,
        dev: bool,
        options: &AutoloadOptions,
    ) -> Result<AutoloadReport> {
        let (_, classes) = self.survey(installed, dev, &options.with_settings(&self.project.config))?;
        Ok(classes.report(&self.project.root, self.reporter))
    }

    fn survey(
        &self,
        installed: &Installed,
        dev: bool,
        options: &AutoloadOptions,
    ) -> Result<(Rules, ClassMap)> {
        let is_wanted = |package: &&Package| dev || !installed.dev_names.contains(&package.name);
        let packages = order::dependencies_first(installed.packages.iter().filter(is_wanted).collect());
        let rules = Rules::gather(self.project, &self.root.package, &packages, dev)?;
        let classes = ClassMap::scan(&rules, &self.project.vendor_dir(), options.optimize)?;
        Ok((rules, classes))
    }
}
