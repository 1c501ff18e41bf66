//! What every command on dependencies needs: the project as a package, its lock, and its sources.

use std::sync::Arc;

use anyhow::{Result, ensure};
use php_aot_installer::{Autoloader, InstallOptions, Installed, Installer};
use php_aot_manifest::{Object, Project};
use php_aot_package::{Lock, Package, RootPackage};
use php_aot_packs::{Series, catalog};
use php_aot_registry_client::Client;
use php_aot_repository::{
    IgnoredPlatform, Link, Platform, Policy, Release, Repositories, Spec, guess_version,
};
use php_aot_resolver::{Chosen, Preference, Resolver, Stabilities};
use php_aot_scripts::{Scripts, check_plugins};
use php_aot_support::{Reporter, Silent, files};

#[derive(Clone, Default)]
pub struct Options {
    pub install: InstallOptions,
    /// Stop once the lock is written.
    pub no_install: bool,
    pub no_scripts: bool,
    pub no_plugins: bool,
    /// Let through what advisories and lists such as `malware` would block.
    pub no_blocking: bool,
    /// End with a look at the advisories.
    pub audit: bool,
    /// Fail if a class of the project is not where its PSR rule looks.
    pub strict_psr: bool,
    pub offline: bool,
    pub ignored: IgnoredPlatform,
}

pub struct Session<'a> {
    pub project: &'a Project,
    pub root: RootPackage,
    pub policy: Policy,
    pub(crate) options: &'a Options,
    pub(crate) reporter: &'a dyn Reporter,
    client: Arc<Client<'a>>,
}

/// The project as a package, with the version that git gives it if the manifest has none.
pub fn root_package(project: &Project) -> Result<RootPackage> {
    RootPackage::new(&project.manifest, || guess_version(&project.root, &project.manifest.composer))
}

/// The packages that requirements are met from.
pub(crate) struct Sources<'a> {
    pub repositories: Repositories<'a>,
    pub platform: Platform,
}

impl<'a> Session<'a> {
    pub fn new(project: &'a Project, options: &'a Options, reporter: &'a dyn Reporter) -> Result<Self> {
        let policy = Policy::of(&project.config)?;
        Ok(Self {
            project,
            root: root_package(project)?,
            policy: if options.no_blocking { policy.without_blocking() } else { policy },
            options,
            reporter,
            client: Arc::new(Client::for_project(project, reporter)?.offline(options.offline)),
        })
    }

    /// The same session, with its connections and credentials, after an edit of the manifest.
    pub(crate) fn continued_in(&self, project: &'a Project) -> Result<Self> {
        Ok(Self {
            project,
            root: root_package(project)?,
            policy: self.policy.clone(),
            client: self.client.clone(),
            ..*self
        })
    }

    pub fn repositories(&self) -> Result<Repositories<'_>> {
        Repositories::of(self.project, &self.client, self.reporter)
    }

    pub(crate) fn platform_overrides(&self) -> Object {
        self.project.config.get("platform").as_object().cloned().unwrap_or_default()
    }

    pub fn platform(&self) -> Result<Platform> {
        self.platform_with(&self.platform_overrides())
    }

    /// A project that is pinned to another PHP than the system's gets packages for the pack that it will run on.
    pub(crate) fn platform_with(&self, overrides: &Object) -> Result<Platform> {
        let platform = Platform::new(overrides)?;
        let Some(series) = Series::named(self.project.manifest.runtime.php.as_deref())? else {
            return Ok(platform);
        };
        let php = platform.get(php_aot_repository::Name::new("php"))?;
        if overrides.contains_key("php")
            || php.is_some_and(|php| Series::of_version(php.version.as_str()) == Some(series))
        {
            return Ok(platform);
        }
        let names = catalog::CORE.into_iter().chain(catalog::extensions().map(|extension| extension.name));
        let names = names.map(|name| format!("ext-{name}")).chain(["php".into(), "php-64bit".into()]);
        let of_pack = names.map(|name| (name, series.pinned_version().into()));
        Platform::new(&of_pack.chain(overrides.clone()).collect())
    }

    pub(crate) fn sources(&self) -> Result<Sources<'_>> {
        Ok(Sources { repositories: self.repositories()?, platform: self.platform()? })
    }

    pub(crate) fn resolver<'s>(&'s self, sources: &'s Sources) -> Result<Resolver<'s>> {
        Ok(Resolver {
            root: Arc::new(Release::from_package(self.root.package.clone())?),
            repositories: &sources.repositories,
            platform: &sources.platform,
            ignored: &self.options.ignored,
            policy: &self.policy,
            stabilities: self.stabilities(),
            preference: Preference::default(),
            reporter: self.reporter,
        })
    }

    pub(crate) fn stabilities(&self) -> Stabilities {
        let flags =
            self.root.stability_flags.iter().map(|(name, flag)| (php_aot_repository::Name::new(name), *flag));
        Stabilities { minimum: self.root.minimum_stability, flags: flags.collect() }
    }

    /// `require`, then `require-dev` if `with_dev`. Of two on one package, the second counts.
    pub(crate) fn requirements(&self, with_dev: bool) -> Result<Vec<Link>> {
        let (manifest, root) = (&self.project.manifest.package, &self.root.package);
        let own = Spec::exactly(&root.version, &root.pretty_version);
        let mut links = indexmap::IndexMap::new();
        for (name, constraint) in
            manifest.require.iter().chain(manifest.require_dev.iter().filter(|_| with_dev))
        {
            let link = Link::parse(name, constraint)?.at(own);
            links.insert(link.target, link);
        }
        Ok(links.into_values().collect())
    }

    fn keeps_lock(&self) -> bool {
        self.project.config.flag("lock", true)
    }

    pub fn lock(&self) -> Result<Option<Lock>> {
        if self.keeps_lock() { Lock::read(&self.project.lock_path()) } else { Ok(None) }
    }

    /// Writes the manifest if it was edited, and the lock.
    pub(crate) fn save(&self, lock: Option<&Lock>) -> Result<()> {
        if self.options.install.dry_run {
            return Ok(());
        }
        let document = &self.project.manifest.document;
        if files::read_if_present(&document.path)?.as_deref() != Some(document.text.as_bytes()) {
            files::write_document(&document.path, &document.text)?;
        }
        lock.filter(|_| self.keeps_lock()).map_or(Ok(()), |lock| lock.write(&self.project.lock_path()))
    }

    pub(crate) fn scripts(&self) -> Scripts<'a> {
        let InstallOptions { dry_run, no_dev, .. } = self.options.install;
        Scripts {
            project: self.project,
            reporter: self.reporter,
            enabled: !self.options.no_scripts && !dry_run,
            dev: !no_dev,
        }
    }

    /// Fails if one of the packages that would be installed is a plugin that needs Composer.
    pub(crate) fn check_plugins(&self, lock: &Lock) -> Result<()> {
        if self.options.no_plugins {
            return Ok(());
        }
        check_plugins(self.project, self.to_install(lock), self.reporter)
    }

    pub(crate) fn to_install<'l>(&self, lock: &'l Lock) -> impl Iterator<Item = &'l Package> + use<'l> {
        let with_dev = !self.options.install.no_dev;
        lock.packages.iter().chain(lock.dev_packages.iter().filter(move |_| with_dev))
    }

    pub(crate) fn fill_vendor(&self, lock: &Lock) -> Result<()> {
        let Self { project, root, client, reporter, .. } = self;
        let mut options = self.options.install.clone();
        options.autoload.ignored_platform.clone_from(&self.options.ignored.0);
        let (scripts, reporter) = (&self.scripts(), *reporter);
        let is_optimized = options.autoload.with_settings(&project.config).optimize;
        ensure!(
            is_optimized || !self.options.strict_psr,
            "--strict-psr-autoloader needs --optimize-autoloader"
        );
        Installer { project, root, client, scripts, reporter }.install(lock, &options)?;
        if self.options.strict_psr && !options.dry_run {
            let autoloader = Autoloader { project, root, scripts, reporter: &Silent };
            let report = autoloader.check(&Installed::read(project)?, !options.no_dev, &options.autoload)?;
            ensure!(report.misplaced == 0, "some classes are not where their PSR rules look for them");
        }
        Ok(())
    }

    pub(crate) fn warn_of_abandoned(&self, lock: &Lock) {
        lock.all_packages().filter_map(Package::abandonment).for_each(|warning| self.reporter.warn(&warning));
    }
}

/// Locked packages as the resolver takes them.
pub(crate) fn chosen<'a>(lock: &Lock, packages: impl Iterator<Item = &'a Package>) -> Result<Vec<Chosen>> {
    let read = |package: &Package| {
        let root_aliases = lock.root_aliases_of(package).cloned().collect();
        Ok(Chosen { release: Arc::new(Release::from_package(package.clone())?), root_aliases })
    };
    packages.map(read).collect()
}
