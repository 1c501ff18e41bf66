//! The difference between what is installed and what the lock asks for.

use std::collections::HashMap;
use std::path::Path;

use php_aot_package::Package;
use php_aot_support::Reporter;

use crate::install_path;

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    Install(&'a Package),
    Update { old: &'a Package, new: &'a Package },
    Remove(&'a Package),
}

impl<'a> Change<'a> {
    pub fn outgoing(self) -> Option<&'a Package> {
        match self {
            Self::Update { old, .. } | Self::Remove(old) => Some(old),
            Self::Install(_) => None,
        }
    }

    pub fn incoming(self) -> Option<&'a Package> {
        match self {
            Self::Update { new, .. } | Self::Install(new) => Some(new),
            Self::Remove(_) => None,
        }
    }

    /// The package that messages name.
    pub fn subject(self) -> &'a Package {
        let (Self::Install(package) | Self::Update { new: package, .. } | Self::Remove(package)) = self;
        package
    }

    /// The name of the script event, without its `pre-` or `post-`.
    pub fn event(self) -> &'static str {
        match self {
            Self::Install(_) => "package-install",
            Self::Update { .. } => "package-update",
            Self::Remove(_) => "package-uninstall",
        }
    }

    pub fn report(self, reporter: &dyn Reporter) {
        match self {
            Self::Install(package) => reporter.status("Installing", &package.to_string()),
            Self::Remove(package) => reporter.status("Removing", &package.to_string()),
            Self::Update { old, new } => {
                let is_older = !new.version.is_branch()
                    && !old.version.is_branch()
                    && new.version.compare(&old.version).is_lt();
                let verb = if is_older { "Downgrading" } else { "Upgrading" };
                reporter.status(verb, &format!("{old} -> {}", new.full_version()));
            }
        }
    }
}

pub(crate) struct Plan<'a> {
    /// Removals come first.
    pub changes: Vec<Change<'a>>,
    /// Pairs of an installed package and the locked one that it already is.
    pub kept: Vec<(&'a Package, &'a Package)>,
}

impl<'a> Plan<'a> {
    /// A listed package whose folder is gone counts as not installed, which repairs a run that was killed.
    pub fn new(vendor: &Path, installed: &'a [Package], wanted: &[&'a Package]) -> Self {
        let mut unclaimed: HashMap<_, _> = installed.iter().map(|package| (&package.name, package)).collect();
        let (mut arrivals, mut kept) = (Vec::new(), Vec::new());
        let is_there = |package: &&Package| {
            install_path(vendor, package)
                .is_none_or(|folder| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()))
        };
        for &new in wanted {
            match unclaimed.remove(&new.name).filter(is_there) {
                Some(old) if is_same(vendor, old, new) => kept.push((old, new)),
                Some(old) => arrivals.push(Change::Update { old, new }),
                None => arrivals.push(Change::Install(new)),
            }
        }
        let removals = installed.iter().filter(|old| unclaimed.contains_key(&old.name)).map(Change::Remove);
        Self { changes: removals.chain(arrivals).collect(), kept }
    }
}

fn is_same(vendor: &Path, old: &Package, new: &Package) -> bool {
    let is_local = |package: &Package| package.get("dist")["type"] == "path";
    let agree_on = |origin: &str, key: &str| old.get(origin)[key] == new.get(origin)[key];
    old.version == new.version
        && agree_on("dist", "reference")
        && agree_on("source", "reference")
        && install_path(vendor, old) == install_path(vendor, new)
        && (!is_local(old) && !is_local(new) || agree_on("dist", "url"))
}
