//! `update`: resolves the requirements, writes the lock, and installs it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use foldhash::HashSet;
use php_aot_installer::{InstallOptions, Installed};
use php_aot_manifest::Links;
use php_aot_package::{Lock, Package, content_hash, is_platform_name, matches_pattern};
use php_aot_repository::{Link, Name, Spec};
use php_aot_resolver::{Chosen, Preference, Reach, Scope};
use php_aot_scripts::{UPDATE_EVENTS, check_plugins};
use php_aot_support::{Failure, nearest, switch};
use php_aot_versions::Constraint;

use crate::session::{Sources, chosen};
use crate::{Session, changes};

/// Composer's exit status for a partial update without a lock.
const NO_LOCK_EXIT_CODE: u8 = 3;

#[derive(Clone, Default)]
pub struct UpdateRequest {
    /// Patterns of the packages that may change. With none, all may.
    pub packages: Vec<String>,
    pub reach: Reach,
    /// Patterns with constraints that hold for this run only.
    pub limits: Vec<(String, String)>,
    pub prefer_stable: bool,
    pub prefer_lowest: bool,
    pub minimal_changes: bool,
    pub patch_only: bool,
    /// Keep every version, and refresh the hash and the URLs.
    pub keep_versions: bool,
}

impl Session<'_> {
    pub fn update(&self, request: &UpdateRequest) -> Result<()> {
        let sources = self.sources()?;
        let old = self.lock_to_update(request)?;
        let lock = self.resolve(request, old.as_ref(), &sources)?;
        if let Some(old) = &old {
            self.explain_standstill(request, old, &lock, &sources)?;
        }
        if self.project.config.flag("bump-after-update", false) {
            self.reporter
                .warn("php-aot does not raise the manifest's constraints, as `bump-after-update` asks");
        }
        self.apply(old.as_ref(), &lock, &sources)
    }

    /// A full update needs nothing of the old lock, so it also replaces one that is damaged.
    pub(crate) fn lock_to_update(&self, request: &UpdateRequest) -> Result<Option<Lock>> {
        let needs_lock = !request.packages.is_empty() || request.keep_versions || request.patch_only;
        match self.lock() {
            Ok(None) if needs_lock => {
                let failure = Failure::new("there is no lock to update a part of");
                bail!(failure.with_hint("run `php-aot update` first").with_exit_code(NO_LOCK_EXIT_CODE))
            }
            Err(error) if !needs_lock => {
                self.reporter.warn(&format!("replacing the lock ({error})"));
                Ok(None)
            }
            lock => lock,
        }
    }

    /// The new lock. Nothing is written, but `pre-update-cmd` runs.
    pub(crate) fn resolve(
        &self,
        request: &UpdateRequest,
        old: Option<&Lock>,
        sources: &Sources,
    ) -> Result<Lock> {
        // An installed plugin may take part in the resolution itself.
        let installed = Installed::read(self.project).unwrap_or_default();
        if !self.options.no_plugins {
            check_plugins(self.project, &installed.packages, &php_aot_support::Silent)?;
        }
        self.scripts().check(UPDATE_EVENTS)?;
        self.scripts().fire("pre-update-cmd")?;
        self.reporter.status("Resolving", "dependencies");

        let locked = old.map_or(Ok(Vec::new()), |old| chosen(old, old.all_packages()))?;
        let (all, non_dev) = match old.filter(|_| request.keep_versions) {
            Some(old) => (exactly(old.all_packages()), exactly(&old.packages)),
            None => (self.requirements(true)?, self.requirements(false)?),
        };
        self.warn_of_idle_patterns(request, &all, &locked);
        let unblocked = self.policy.clone().without_advisories();
        let mut resolver = self.resolver(sources)?;
        resolver.preference = self.preference(request, &locked);
        if request.keep_versions {
            resolver.policy = &unblocked;
        }
        let limits = limits(request, &all, &locked)?;
        let UpdateRequest { packages: unlock, reach, .. } = request;
        let scope =
            Scope { locked: &locked, unlock, reach: *reach, limits: &limits, aliases: &self.root.aliases };
        if unlock.is_empty() {
            // Most of what was locked will be wanted again, and asking at once saves a round trip for each
            // level of dependencies. What fails here and matters fails again below.
            let wanted: Vec<_> =
                locked.iter().map(|it| resolver.stabilities.wanted(it.release.name)).collect();
            let _ = sources.repositories.load(&wanted, |_| false);
        }
        let solution = resolver.resolve(&all, &scope)?;
        let needed = if self.project.manifest.package.require_dev.is_empty() {
            solution.clone()
        } else {
            resolver.needed_by(&non_dev, &solution)?
        };
        let needed: HashSet<Name> = needed.iter().map(|it| it.release.name).collect();

        let mut lock = self.empty_lock(&resolver.preference);
        for chosen in &solution {
            let is_held = locked.iter().any(|it| Arc::ptr_eq(&it.release, &chosen.release));
            let package = self.to_lock(chosen, is_held, old.filter(|_| request.keep_versions))?;
            if !chosen.root_aliases.is_empty() || chosen.release.branch_alias.is_some() {
                lock.aliases
                    .extend(self.root.aliases.iter().filter(|it| it.package == package.name).cloned());
            }
            let section = if needed.contains(&chosen.release.name) {
                &mut lock.packages
            } else {
                &mut lock.dev_packages
            };
            section.push(package);
        }
        lock.aliases.sort_by(|a, b| a.package.cmp(&b.package));
        for packages in [&mut lock.packages, &mut lock.dev_packages] {
            packages.sort_by(|a, b| a.pretty_name.cmp(&b.pretty_name));
        }
        Ok(lock)
    }

    /// A package's entry. If `kept` has the package, only its hosts are new.
    fn to_lock(&self, chosen: &Chosen, is_held: bool, kept: Option<&Lock>) -> Result<Package> {
        let mut package = chosen.release.package()?;
        if let Some(reference) = self.root.references.get(&package.name).filter(|_| !is_held) {
            package.pin_to(reference);
        }
        Ok(match kept.and_then(|lock| lock.all_packages().find(|it| it.name == package.name)) {
            Some(old) => old.with_hosts_of(package),
            None => package,
        })
    }

    fn preference(&self, request: &UpdateRequest, locked: &[Chosen]) -> Preference {
        let is_minimal =
            request.minimal_changes || self.project.config.flag("update-with-minimal-changes", false);
        let is_named = |name: Name| request.packages.iter().any(|named| named.eq_ignore_ascii_case(&name));
        let kept =
            locked.iter().map(|it| &it.release).filter(|release| is_minimal && !is_named(release.name));
        Preference {
            stable: request.prefer_stable || self.project.manifest.package.prefer_stable,
            lowest: request.prefer_lowest,
            dev_over_prerelease: switch("COMPOSER_PREFER_DEV_OVER_PRERELEASE"),
            kept: kept.map(|release| (release.name, release.version.clone())).collect(),
        }
    }

    fn empty_lock(&self, preference: &Preference) -> Lock {
        let manifest = &self.project.manifest;
        let on_platform = |links: &Links| {
            let links = links.iter().filter(|(name, _)| is_platform_name(name));
            links.map(|(name, constraint)| (name.to_lowercase(), constraint.clone())).collect()
        };
        Lock {
            content_hash: content_hash(&manifest.composer),
            minimum_stability: self.root.minimum_stability,
            stability_flags: self.root.stability_flags.clone(),
            prefer_stable: preference.stable,
            prefer_lowest: preference.lowest,
            platform: on_platform(&manifest.package.require),
            platform_dev: on_platform(&manifest.package.require_dev),
            platform_overrides: self.platform_overrides(),
            ..Lock::default()
        }
    }

    fn warn_of_idle_patterns(&self, request: &UpdateRequest, requires: &[Link], locked: &[Chosen]) {
        let names = || locked.iter().map(|it| it.release.name).chain(requires.iter().map(|link| link.target));
        for pattern in
            request.packages.iter().filter(|pattern| !names().any(|name| matches_pattern(pattern, &name)))
        {
            self.reporter.warn(&format!("no locked or required package matches {pattern}"));
            if let Some(near) = nearest(pattern, names().map(Name::as_str)).first() {
                self.reporter.hint(&format!("did you mean {near}?"));
            }
        }
    }

    /// Writes the manifest and the new lock, and installs it.
    pub(crate) fn apply(&self, old: Option<&Lock>, lock: &Lock, sources: &Sources) -> Result<()> {
        if !self.options.no_install {
            self.check_plugins(lock)?;
        }
        let InstallOptions { no_dev, dry_run, .. } = self.options.install;
        let is_listed_later = old.is_none() && !(self.options.no_install || no_dev || dry_run);
        changes::report(old, lock, is_listed_later, self.reporter);
        self.save(Some(lock))?;
        if !self.options.no_install {
            self.fill_vendor(lock)?;
        }
        self.warn_of_abandoned(lock);
        self.scripts().fire("post-update-cmd")?;
        self.summarize_audit(lock, &sources.repositories);
        Ok(())
    }
}

fn exactly<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Vec<Link> {
    let link = |it: &Package| Link {
        target: Name::new(&it.name),
        spec: Spec::exactly(&it.version, &it.pretty_version),
    };
    packages.into_iter().map(link).collect()
}

fn limits(request: &UpdateRequest, requires: &[Link], locked: &[Chosen]) -> Result<Vec<Link>> {
    let mut limits = Vec::new();
    for (pattern, constraint) in &request.limits {
        let spec = Spec::parse(constraint).with_context(|| format!("bad constraint on {pattern}"))?;
        for own in requires.iter().filter(|own| matches_pattern(pattern, &own.target)) {
            if !own.spec.intersects(&spec) {
                let failure = Failure::new(format!("{spec} is outside the project's requirement, {own}"));
                bail!(
                    failure.with_hint(format!(
                        "change the requirement with `php-aot add {}:{spec}`",
                        own.target
                    ))
                );
            }
            limits.push(Link { spec, ..*own });
        }
        limits.extend((!pattern.contains('*')).then(|| Link { target: Name::new(pattern), spec }));
    }
    for release in locked.iter().map(|it| &it.release).filter(|it| request.patch_only && !it.version.is_dev())
    {
        if let [major, minor, patch, ..] = release.version.numbers().collect::<Vec<_>>()[..] {
            let text = format!("~{major}.{minor}.{patch}");
            limits.push(Link { target: release.name, spec: Spec::new(&text, Constraint::parse(&text)?) });
        }
    }
    Ok(limits)
}
