//! `remove`. The manifest is written only once the remaining requirements are resolved.

use anyhow::{Context, Result, bail};
use php_aot_manifest::{Links, Project};
use php_aot_package::{LinkKind, Package, matches_pattern};
use php_aot_resolver::UNSOLVABLE_EXIT_CODE;
use php_aot_support::{Failure, Reporter, nearest};

use crate::inventory::reachable;
use crate::{Options, Session, UpdateRequest};

pub struct RemoveRequest {
    /// Patterns of names.
    pub packages: Vec<String>,
    pub dev: bool,
    /// Also the locked packages that nothing requires.
    pub unused: bool,
    /// Only edit the manifest.
    pub no_update: bool,
    pub update: UpdateRequest,
}

pub fn remove(
    project: &Project,
    request: &RemoveRequest,
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<()> {
    let edited = request.edit(project, reporter)?;
    let session = Session::new(&edited, options, reporter)?;
    if request.no_update {
        return session.save(None);
    }
    let (old, mut packages) = (session.lock()?, request.packages.clone());
    if request.unused {
        let lock = old.as_ref().context("--unused needs a lock")?;
        let root = &session.root.package;
        let required = root.links(LinkKind::Require).chain(root.links(LinkKind::RequireDev));
        let used = reachable(required.map(|(name, _)| name), lock.all_packages());
        packages.extend(lock.all_packages().map(|it| it.name.clone()).filter(|name| !used.contains(&**name)));
        if packages.is_empty() {
            reporter.status("Fresh", "every locked package is in use");
            return Ok(());
        }
    }
    packages.retain(|_| old.is_some());
    let sources = session.sources()?;
    let lock =
        session.resolve(&UpdateRequest { packages, ..request.update.clone() }, old.as_ref(), &sources)?;
    session.apply(old.as_ref(), &lock, &sources)?;

    let is_named =
        |package: &&Package| request.packages.iter().any(|name| name.eq_ignore_ascii_case(&package.name));
    match session.to_install(&lock).find(is_named).filter(|_| !options.no_install && !options.install.dry_run)
    {
        Some(package) => {
            let failure =
                Failure::new(format!("{} stays installed, since it is still required", package.name));
            let hint = format!("`php-aot why {}` shows by what", package.name);
            bail!(failure.with_hint(hint).with_exit_code(UNSOLVABLE_EXIT_CODE))
        }
        None => Ok(()),
    }
}

impl RemoveRequest {
    fn edit(&self, project: &Project, reporter: &dyn Reporter) -> Result<Project> {
        let manifest = &project.manifest.package;
        let (section, links, others, advice) = if self.dev {
            (
                "require-dev",
                &manifest.require_dev,
                &manifest.require,
                "is not a dev requirement; leave out --dev",
            )
        } else {
            ("require", &manifest.require, &manifest.require_dev, "is a dev requirement; pass --dev")
        };
        let mut document = project.manifest.document.clone();
        for pattern in &self.packages {
            let matching = |links: &Links| {
                links.keys().filter(|name| matches_pattern(pattern, name)).cloned().collect::<Vec<_>>()
            };
            match (matching(links).as_slice(), matching(others).first()) {
                ([], Some(other)) => reporter.warn(&format!("{other} {advice} to remove it")),
                ([], None) => {
                    reporter.warn(&format!("the project does not require {pattern}"));
                    let near = nearest(pattern, links.keys().chain(others.keys()).map(String::as_str));
                    near.first().into_iter().for_each(|near| reporter.hint(&format!("did you mean {near}?")));
                }
                (names, _) => names.iter().try_for_each(|name| document.remove_link(section, name))?,
            }
        }
        let plugins = manifest.config.get("allow-plugins").and_then(|plugins| plugins.as_object());
        let plugins = plugins.into_iter().flat_map(|plugins| plugins.keys()).filter(|_| !self.no_update);
        let (gone, kept): (Vec<_>, Vec<_>) = plugins.partition(|name| self.packages.contains(name));
        for name in gone {
            document.remove(&["config", "allow-plugins", name][..if kept.is_empty() { 2 } else { 3 }])?;
        }
        Project::with_document(&project.root, document)
    }
}
