//! Writes `vendor/autoload.php` and the maps behind it.

mod class_map;
mod declarations;
mod order;
mod platform_check;
mod render;
mod rules;

use anyhow::Result;
use php_aot_manifest::Project;
use php_aot_package::{Package, RootPackage};
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

use self::class_map::ClassMap;
use self::render::Output;
use self::rules::Rules;
use crate::Installed;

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
        let options = self.configured(options);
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
        let (_, classes) = self.survey(installed, dev, &self.configured(options))?;
        Ok(classes.report(&self.project.root, self.reporter))
    }

    fn configured(&self, options: &AutoloadOptions) -> AutoloadOptions {
        let is_set = |key| self.project.config.flag(key, false);
        let authoritative = options.authoritative || is_set("classmap-authoritative");
        AutoloadOptions {
            optimize: options.optimize || authoritative || is_set("optimize-autoloader"),
            authoritative,
            apcu: options.apcu || options.apcu_prefix.is_some() || is_set("apcu-autoloader"),
            ..options.clone()
        }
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
