//! `dump-autoload`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use php_aot_dependencies::root_package;
use php_aot_installer::{AutoloadOptions, Autoloader, Installed};
use php_aot_scripts::{AUTOLOAD_EVENTS, Scripts, check_plugins};
use php_aot_support::{Reporter, switch};

use crate::commands::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// Put the classes of PSR rules in the class map too
    #[arg(short, long)]
    optimize: bool,
    /// Load classes from the class map only; implies --optimize
    #[arg(short = 'a', long)]
    classmap_authoritative: bool,
    /// Remember in APCu where classes are
    #[arg(long)]
    apcu: bool,
    /// The prefix of APCu's keys; implies --apcu
    #[arg(long, value_name = "PREFIX")]
    apcu_prefix: Option<String>,
    /// Write nothing
    #[arg(long)]
    dry_run: bool,
    /// Cover dev packages and autoload-dev [default: as the last install did]
    #[arg(long, conflicts_with = "no_dev")]
    dev: bool,
    /// Leave out dev packages and autoload-dev
    #[arg(long)]
    no_dev: bool,
    /// Leave this requirement out of the platform check; `*` is a wildcard
    #[arg(long, value_name = "NAME")]
    ignore_platform_req: Vec<String>,
    /// Write no platform check
    #[arg(long)]
    ignore_platform_reqs: bool,
    /// Exit with 1 if a class of the project is not where its PSR rule looks; needs --optimize
    #[arg(long)]
    strict_psr: bool,
    /// Exit with 2 if a class is in several files; needs --optimize
    #[arg(long)]
    strict_ambiguous: bool,
    /// Run no scripts
    #[arg(long)]
    no_scripts: bool,
    /// Go on without Composer plugins
    #[arg(long)]
    no_plugins: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let ((project, _guard), reporter) = (&context.hold_project()?, context.shell);
        let options = AutoloadOptions {
            optimize: self.optimize,
            authoritative: self.classmap_authoritative,
            apcu: self.apcu,
            apcu_prefix: self.apcu_prefix,
            ignored_platform: if self.ignore_platform_reqs {
                vec!["*".into()]
            } else {
                self.ignore_platform_req
            },
        };
        let is_strict = self.strict_psr || self.strict_ambiguous;
        ensure!(
            !is_strict || options.with_settings(&project.config).optimize,
            "--strict-psr and --strict-ambiguous need --optimize"
        );
        let installed = Installed::read(project)?;
        let dev = self.dev || (installed.dev && !self.no_dev && !switch("COMPOSER_NO_DEV"));
        let scripts = &Scripts { project, reporter, enabled: !self.no_scripts, dev };
        if !self.no_plugins {
            check_plugins(project, &installed.packages, reporter)?;
        }
        scripts.check(AUTOLOAD_EVENTS)?;

        let root = &root_package(project)?;
        let autoloader = Autoloader { project, root, scripts, reporter };
        let report = if self.dry_run {
            autoloader.check(&installed, dev, &options)?
        } else {
            autoloader.dump(&installed, dev, &options)?
        };
        reporter.detail("Mapped", &format!("{} classes", report.classes));
        Ok(if self.strict_psr && report.misplaced > 0 {
            ExitCode::FAILURE
        } else if self.strict_ambiguous && report.ambiguous > 0 {
            ExitCode::from(2)
        } else {
            ExitCode::SUCCESS
        })
    }
}
