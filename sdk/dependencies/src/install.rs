//! `install`: checks the lock against the manifest and the platform, and fills `vendor/` from it.

use std::sync::Arc;

use anyhow::{Result, bail};
use php_aot_package::Lock;
use php_aot_repository::{Link, Release};
use php_aot_resolver::Chosen;
use php_aot_scripts::INSTALL_EVENTS;
use php_aot_support::Failure;

use crate::session::{Sources, chosen};
use crate::{Session, UpdateRequest};

/// Composer's exit statuses.
const BAD_LOCK_EXIT_CODE: u8 = 4;
const FAILED_AUDIT_EXIT_CODE: u8 = 5;

impl Session<'_> {
    /// Without a lock, this is an update.
    pub fn install(&self) -> Result<()> {
        let Some(lock) = self.lock()? else { return self.update(&UpdateRequest::default()) };
        let scripts = self.scripts();
        self.check_plugins(&lock)?;
        scripts.check(INSTALL_EVENTS)?;
        scripts.fire("pre-install-cmd")?;
        let sources = Sources {
            repositories: self.repositories()?,
            platform: self.platform_with(&lock.platform_overrides)?,
        };
        self.verify(&lock, &sources)?;
        self.fill_vendor(&lock)?;
        self.warn_of_abandoned(&lock);
        scripts.fire("post-install-cmd")?;
        if !self.summarize_audit(&lock, &sources.repositories) {
            bail!(Failure::new("the audit failed").with_exit_code(FAILED_AUDIT_EXIT_CODE));
        }
        Ok(())
    }

    fn verify(&self, lock: &Lock, sources: &Sources) -> Result<()> {
        let manifest = self.project.manifest.document.path.file_name().unwrap_or_default().display();
        let locked = chosen(lock, self.to_install(lock))?;
        let missing = self.unmet_by(lock, &locked)?;
        if !missing.is_empty() {
            let describe =
                |link: &Link| match lock.all_packages().find(|package| package.name == *link.target) {
                    Some(package) if link.spec.matches(&package.version) => {
                        format!("{link} is locked for development only")
                    }
                    Some(package) => format!("{link} is required, but {} is locked", package.pretty_version),
                    None => format!("{link} is required, but is not in the lock"),
                };
            let lines: Vec<_> = missing.iter().map(describe).collect();
            let message = format!("the lock does not match {manifest}\n  {}", lines.join("\n  "));
            if !self.project.config.flag("allow-missing-requirements", false) {
                let names: Vec<_> = missing.iter().map(|link| link.target.as_str()).collect();
                let hint = format!("run `php-aot update {}`", names.join(" "));
                bail!(Failure::new(message).with_hint(hint).with_exit_code(BAD_LOCK_EXIT_CODE));
            }
            self.reporter.warn(&message);
        } else if !lock.is_fresh(&self.project.manifest.composer) {
            self.reporter.warn(&format!("{manifest} has changed since the lock was written"));
            self.reporter.hint("run `php-aot update`, or `php-aot update --lock` to keep the versions");
        }

        let with_dev = !self.options.install.no_dev;
        let mut requires = self.requirements(with_dev)?;
        requires.retain(|link| link.target.is_platform());
        for (name, constraint) in lock.platform.iter().chain(lock.platform_dev.iter().filter(|_| with_dev)) {
            let link = Link::parse(name, constraint)?;
            if requires.iter().all(|own| own.target != link.target) {
                requires.push(link);
            }
        }
        self.resolver(sources)?.verify(&requires, &locked)
    }

    /// The manifest's requirements on packages that none of `locked`, the lock's to install, meets.
    pub(crate) fn unmet_by(&self, lock: &Lock, locked: &[Chosen]) -> Result<Vec<Link>> {
        let root = Chosen {
            release: Arc::new(Release::from_package(self.root.package.clone())?),
            root_aliases: Vec::new(),
        };
        let manifest = &self.project.manifest.package;
        let mut sections = vec![(&manifest.require, &locked[..lock.packages.len()])];
        sections.extend((!self.options.install.no_dev).then_some((&manifest.require_dev, locked)));
        let mut missing = Vec::new();
        for (links, packages) in sections {
            for (name, constraint) in links.iter().filter(|(_, constraint)| *constraint != "self.version") {
                let link = Link::parse(name, constraint)?;
                if !link.target.is_platform() && !packages.iter().chain([&root]).any(|it| it.meets(link)) {
                    missing.push(link);
                }
            }
        }
        Ok(missing)
    }
}
