//! The packages that a project has, installed or locked, and what they require of each other.

use anyhow::{Result, bail};
use foldhash::HashSet;
use php_aot_installer::Installed;
use php_aot_package::{LinkKind, Package, is_platform_name};
use php_aot_support::{Failure, nearest};

use crate::Session;

pub struct Inventory {
    pub root: Package,
    /// Sorted by name.
    pub packages: Vec<Package>,
}

/// A requirement, with those of the package that meets it.
pub struct Branch<'a> {
    pub name: &'a str,
    pub constraint: &'a str,
    /// Absent for the platform, and for what is missing.
    pub package: Option<&'a Package>,
    pub requires: Vec<Branch<'a>>,
    /// Whether its requirements are left out, since they are shown earlier.
    pub is_repeat: bool,
}

impl Session<'_> {
    /// What is in `vendor/`, or with `locked` in the lock.
    pub fn inventory(&self, locked: bool, with_dev: bool) -> Result<Inventory> {
        let root = self.root.package.clone();
        let mut packages = if locked {
            let Some(mut lock) = self.lock()? else {
                bail!(Failure::new("--locked needs a lock").with_hint("run `php-aot update`"));
            };
            lock.packages.extend(lock.dev_packages.into_iter().filter(|_| with_dev));
            lock.packages
        } else {
            let installed = Installed::read(self.project)?.packages;
            let needed = reachable(root.links(LinkKind::Require).map(|(name, _)| name), &installed);
            installed.iter().filter(|it| with_dev || needed.contains(&*it.name)).cloned().collect()
        };
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Inventory { root, packages })
    }
}

/// The names of those of `packages` that are required, directly or not, by `names`.
pub(crate) fn reachable<'a>(
    names: impl Iterator<Item = &'a str>,
    packages: impl IntoIterator<Item = &'a Package>,
) -> HashSet<&'a str> {
    let (mut required, mut reached): (HashSet<_>, _) = (names.collect(), HashSet::default());
    let mut rest: Vec<_> = packages.into_iter().collect();
    while let Some(at) = rest.iter().position(|package| package.names().any(|name| required.contains(name))) {
        let package = rest.swap_remove(at);
        required.extend(package.links(LinkKind::Require).map(|(name, _)| name));
        reached.insert(package.name.as_str());
    }
    reached
}

impl Inventory {
    /// The project's own requirements, dev ones too.
    pub fn direct(&self) -> impl Iterator<Item = (&str, &str)> {
        self.root.links(LinkKind::Require).chain(self.root.links(LinkKind::RequireDev))
    }

    pub fn is_direct(&self, package: &Package) -> bool {
        self.direct().any(|(name, _)| name == package.name)
    }

    /// Whether there are no packages, although the project requires some.
    pub fn is_missing(&self, with_dev: bool) -> bool {
        let dev = self.root.links(LinkKind::RequireDev).filter(|_| with_dev);
        self.packages.is_empty()
            && self.root.links(LinkKind::Require).chain(dev).any(|(name, _)| !is_platform_name(name))
    }

    pub fn get(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name.eq_ignore_ascii_case(name))
    }

    /// The package with this name, or else one that provides or replaces it.
    pub fn provider(&self, name: &str) -> Option<&Package> {
        self.get(name).or_else(|| self.packages.iter().find(|package| package.names().any(|it| it == name)))
    }

    /// The error for a name that is not among the packages.
    pub fn unknown(&self, name: &str) -> Failure {
        let hint = match nearest(name, self.packages.iter().flat_map(Package::names)).first() {
            Some(near) => format!("did you mean {near}?"),
            None if self.is_missing(true) => "run `php-aot install`, or pass --locked".into(),
            None => "`php-aot show` lists its packages".into(),
        };
        Failure::new(format!("the project does not have {name}")).with_hint(hint)
    }

    /// The tree below some requirements. With `once`, each package's requirements are given one time;
    /// otherwise only a cycle is cut.
    pub fn tree<'a>(
        &'a self,
        links: impl Iterator<Item = (&'a str, &'a str)>,
        seen: &mut Vec<&'a str>,
        once: bool,
    ) -> Vec<Branch<'a>> {
        let branch = |(name, constraint)| {
            let package = self.get(name);
            let mut branch =
                Branch { name, constraint, package, requires: Vec::new(), is_repeat: seen.contains(&name) };
            if let Some(package) = package.filter(|_| !branch.is_repeat) {
                seen.push(name);
                let links: Vec<_> = package.links(LinkKind::Require).collect();
                branch.requires = self.tree(links.into_iter(), seen, once);
                seen.truncate(seen.len() - usize::from(!once));
            }
            branch
        };
        links.map(branch).collect()
    }
}
