//! The flags that several commands share.

use anyhow::Result;
use php_aot_dependencies::{Inventory, Options, Session, UpdateRequest};
use php_aot_installer::{AutoloadOptions, InstallOptions, Preference};
use php_aot_repository::IgnoredPlatform;
use php_aot_resolver::Reach;
use php_aot_support::{switch, variable};

#[derive(clap::Args)]
pub struct PlatformFlags {
    /// Ignore a requirement on PHP or an extension; `*` is a wildcard, and a final `+` lifts only the upper bound
    #[arg(long, value_name = "NAME")]
    ignore_platform_req: Vec<String>,
    /// Ignore all requirements on PHP and its extensions
    #[arg(long)]
    ignore_platform_reqs: bool,
}

impl PlatformFlags {
    pub fn ignored(&self) -> IgnoredPlatform {
        if self.ignore_platform_reqs || switch("COMPOSER_IGNORE_PLATFORM_REQS") {
            return IgnoredPlatform(vec!["*".into()]);
        }
        let listed = variable("COMPOSER_IGNORE_PLATFORM_REQ").filter(|_| self.ignore_platform_req.is_empty());
        let listed = listed.iter().flat_map(|list| list.split(',')).map(|name| name.trim().into());
        IgnoredPlatform(self.ignore_platform_req.iter().cloned().chain(listed).collect())
    }
}

#[derive(clap::Args)]
pub struct InstallFlags {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Use only what is in the cache
    #[arg(long)]
    offline: bool,
    /// Install git checkouts where there are any
    #[arg(long, conflicts_with = "prefer_install")]
    prefer_source: bool,
    /// Install archives where there are any (the default)
    #[arg(long, conflicts_with = "prefer_install")]
    prefer_dist: bool,
    /// Archives, checkouts, or checkouts of dev versions only
    #[arg(long, value_name = "KIND", value_parser = ["dist", "source", "auto"])]
    prefer_install: Option<String>,
    /// Write no autoloader
    #[arg(long)]
    no_autoloader: bool,
    /// Put the classes of PSR rules in the class map too
    #[arg(short, long)]
    optimize_autoloader: bool,
    /// Load classes from the class map only; implies --optimize-autoloader
    #[arg(short = 'a', long)]
    classmap_authoritative: bool,
    /// Fail if a class of the project is not where its PSR rule looks; needs --optimize-autoloader
    #[arg(long = "strict-psr-autoloader")]
    strict_psr: bool,
    /// Remember in APCu where classes are
    #[arg(long)]
    apcu_autoloader: bool,
    /// The prefix of APCu's keys; implies --apcu-autoloader
    #[arg(long, value_name = "PREFIX")]
    apcu_autoloader_prefix: Option<String>,
    #[command(flatten)]
    platform: PlatformFlags,
    /// Allow versions that are under an advisory or flagged as malware
    #[arg(long, alias = "no-security-blocking")]
    no_blocking: bool,
    /// Run no scripts
    #[arg(long)]
    no_scripts: bool,
    /// Go on without Composer plugins
    #[arg(long)]
    no_plugins: bool,
    /// Accepted as Composer accepts it; the audit is always a summary
    #[arg(long, hide = true)]
    audit_format: Option<String>,
    /// Accepted as Composer accepts it; suggestions are never shown
    #[arg(long, hide = true)]
    no_suggest: bool,
}

impl InstallFlags {
    pub fn options(self, no_dev: bool) -> Options {
        let prefer = match self.prefer_install.as_deref() {
            Some("auto") => Some(Preference::Auto),
            kind if self.prefer_source || kind == Some("source") => Some(Preference::Source),
            kind => (self.prefer_dist || kind.is_some()).then_some(Preference::Dist),
        };
        let install = InstallOptions {
            no_dev: no_dev || switch("COMPOSER_NO_DEV"),
            dry_run: self.dry_run,
            prefer,
            no_autoloader: self.no_autoloader,
            autoload: AutoloadOptions {
                optimize: self.optimize_autoloader,
                authoritative: self.classmap_authoritative,
                apcu: self.apcu_autoloader,
                apcu_prefix: self.apcu_autoloader_prefix,
                ..AutoloadOptions::default()
            },
            ..InstallOptions::default()
        };
        let Self { no_scripts, no_plugins, no_blocking, strict_psr, offline, .. } = self;
        Options {
            install,
            no_scripts,
            no_plugins,
            no_blocking,
            strict_psr,
            offline,
            ignored: self.platform.ignored(),
            ..Options::default()
        }
    }
}

#[derive(clap::Args)]
pub struct UpdateFlags {
    /// Also update the dependencies of the named packages, except those that the project requires
    #[arg(short = 'w', long, alias = "update-with-dependencies")]
    with_dependencies: bool,
    /// Also update all dependencies of the named packages
    #[arg(short = 'W', long, alias = "update-with-all-dependencies")]
    with_all_dependencies: bool,
    /// Change other packages only where that cannot be avoided
    #[arg(short, long)]
    minimal_changes: bool,
    /// Prefer a stable version to a newer unstable one
    #[arg(long)]
    prefer_stable: bool,
    /// Prefer the lowest versions
    #[arg(long)]
    prefer_lowest: bool,
    /// Write the lock, and leave vendor/ alone
    #[arg(long)]
    no_install: bool,
    /// Do not look for advisories afterwards
    #[arg(long)]
    no_audit: bool,
    #[command(flatten)]
    install: InstallFlags,
}

impl UpdateFlags {
    pub fn split(self, no_dev: bool) -> (UpdateRequest, Options) {
        let reach = if self.with_all_dependencies || switch("COMPOSER_WITH_ALL_DEPENDENCIES") {
            Reach::AllDependencies
        } else if self.with_dependencies || switch("COMPOSER_WITH_DEPENDENCIES") {
            Reach::Dependencies
        } else {
            Reach::Listed
        };
        let request = UpdateRequest {
            reach,
            prefer_stable: self.prefer_stable || switch("COMPOSER_PREFER_STABLE"),
            prefer_lowest: self.prefer_lowest || switch("COMPOSER_PREFER_LOWEST"),
            minimal_changes: self.minimal_changes || switch("COMPOSER_MINIMAL_CHANGES"),
            ..UpdateRequest::default()
        };
        let audit = !self.no_audit && !switch("COMPOSER_NO_AUDIT");
        (request, Options { no_install: self.no_install, audit, ..self.install.options(no_dev) })
    }
}

/// Which of the project's packages a question is about.
#[derive(clap::Args)]
pub struct Selection {
    /// Those in the lock, and not those in vendor/
    #[arg(long)]
    pub locked: bool,
    /// Leave out dev packages
    #[arg(long)]
    pub no_dev: bool,
    /// Use only what is in the cache
    #[arg(long)]
    offline: bool,
    /// Accepted as Composer accepts it; a question runs neither plugins nor scripts
    #[arg(long, hide = true)]
    no_plugins: bool,
    #[arg(long, hide = true)]
    no_scripts: bool,
}

impl Selection {
    pub fn options(&self) -> Options {
        Options { offline: self.offline, ..Options::default() }
    }

    pub fn inventory(&self, session: &Session) -> Result<Inventory> {
        session.inventory(self.locked, !self.no_dev && !switch("COMPOSER_NO_DEV"))
    }
}
