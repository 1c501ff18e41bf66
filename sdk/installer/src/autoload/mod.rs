//! Writes `vendor/autoload.php` and the maps behind it.

mod class_map;
mod declarations;
mod order;
mod platform_check;
mod production;
mod record;
mod render;
mod rules;
mod walk;

use anyhow::Result;
use php_aot_manifest::{Config, Project};
use php_aot_package::{Lock, Package, RootPackage};
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

use self::class_map::ClassMap;
pub use self::production::Change;
use self::record::Record;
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
        let report = self.generate(installed, dev, &options)?;
        self.scripts.fire("post-autoload-dump")?;
        Ok(report)
    }

    fn generate(
        &self,
        installed: &Installed,
        dev: bool,
        options: &AutoloadOptions,
    ) -> Result<AutoloadReport> {
        let (project, vendor) = (self.project, self.project.vendor_dir());
        let rules = &self.rules(installed, dev)?;
        let platform_check = platform_check::render(project, self.root, installed, options);
        let inputs =
            (&project.root, vendor.canonicalize().ok(), &project.config, rules, options, &platform_check);
        let record = Record::open(&vendor, &format!("{inputs:?}"))?;
        let kind = if options.optimize { "an optimized autoloader" } else { "the autoloader" };
        if let Some(classes) = record.classes_if_current() {
            self.reporter.status("Kept", kind);
            return Ok(AutoloadReport { classes, misplaced: 0, ambiguous: 0 });
        }

        let classes = ClassMap::scan(rules, &vendor, options.optimize)?;
        let outputs = Output { project, rules, classes: &classes, options, platform_check }.write()?;
        self.reporter.status("Generated", kind);
        let report = classes.report(&project.root, self.reporter);
        // Warnings are given each time, and APCu gets new keys each time.
        if let Some(sources) =
            classes.sources.filter(|_| report.misplaced + report.ambiguous == 0 && !options.apcu)
        {
            record.keep(sources, outputs, report.classes);
        }
        Ok(report)
    }

    /// What [`Self::dump`] would find. Nothing is written or run.
    pub fn check(
        &self,
        installed: &Installed,
        dev: bool,
        options: &AutoloadOptions,
    ) -> Result<AutoloadReport> {
        let optimize = options.with_settings(&self.project.config).optimize;
        let classes = ClassMap::scan(&self.rules(installed, dev)?, &self.project.vendor_dir(), optimize)?;
        Ok(classes.report(&self.project.root, self.reporter))
    }

    fn rules(&self, installed: &Installed, dev: bool) -> Result<Rules> {
        let is_wanted = |package: &&Package| dev || !installed.dev_names.contains(&package.name);
        let packages = order::dependencies_first(installed.packages.iter().filter(is_wanted).collect());
        Rules::gather(self.project, &self.root.package, &packages, dev)
    }
}
