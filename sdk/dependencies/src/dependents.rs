//! `why` and `why-not`: the links that bring a package in, or keep a version of it out.

use anyhow::Result;
use php_aot_package::{LinkKind, Package};
use php_aot_repository::{Name, Platform};
use php_aot_versions::Constraint;

use crate::Inventory;

pub struct Dependent<'a> {
    pub package: &'a Package,
    pub kind: LinkKind,
    pub target: &'a str,
    pub constraint: &'a str,
    /// Such as "but 1.0.0 is installed".
    pub remark: Option<String>,
    /// Why `package` is there in turn.
    pub dependents: Vec<Dependent<'a>>,
}

impl<'a> Dependent<'a> {
    fn new(package: &'a Package, kind: LinkKind, (target, constraint): (&'a str, &'a str)) -> Self {
        Self { package, kind, target, constraint, remark: None, dependents: Vec::new() }
    }

    fn allowed(&self) -> Constraint {
        Constraint::parse(self.constraint)
            .unwrap_or_else(|_| Constraint::exactly(self.package.version.clone()))
    }
}

impl Inventory {
    /// Every link of these kinds to one of `names`. Only the project's own `require-dev` counts.
    fn links_to(&self, names: &[&str], kinds: &[LinkKind]) -> Vec<Dependent<'_>> {
        let mut found = Vec::new();
        for package in [&self.root].into_iter().chain(&self.packages) {
            for &kind in
                kinds.iter().filter(|kind| **kind != LinkKind::RequireDev || package.name == self.root.name)
            {
                let links = package.links(kind).filter(|(target, _)| names.contains(target));
                found.extend(links.map(|link| Dependent::new(package, kind, link)));
            }
        }
        found
    }

    /// The name, and those that the package with it replaces.
    fn names_of<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let replaced = self.get(name).into_iter().flat_map(|package| package.links(LinkKind::Replace));
        [name].into_iter().chain(replaced.map(|(name, _)| name)).collect()
    }

    pub fn why(&self, name: &str) -> Vec<Dependent<'_>> {
        let mut found = self.links_to(&self.names_of(name), &[LinkKind::Require, LinkKind::RequireDev]);
        found.extend(self.links_to(&[name], &[LinkKind::Replace]));
        found
    }

    /// Fills in why each dependent is there, up to the project. Each package is followed once.
    pub fn trace<'a>(&'a self, dependents: &mut [Dependent<'a>], followed: &mut Vec<&'a str>) {
        for dependent in dependents {
            let name = dependent.package.name.as_str();
            if !followed.contains(&name) {
                followed.push(name);
                dependent.dependents = self.why(name);
                self.trace(&mut dependent.dependents, followed);
            }
        }
    }

    /// What rules out the versions `wanted` of a package. `best` is the best of them, if there is one.
    pub fn why_not<'a>(
        &'a self,
        name: &str,
        wanted: &Constraint,
        best: Option<&'a Package>,
        platform: &Platform,
    ) -> Result<Vec<Dependent<'a>>> {
        let kinds = [LinkKind::Require, LinkKind::RequireDev, LinkKind::Conflict];
        let mut found = self.links_to(&self.names_of(name), &kinds);
        found.retain(|link| match link.kind {
            LinkKind::Conflict => {
                best.map_or(wanted.is_subset_of(&link.allowed()), |it| link.allowed().matches(&it.version))
            }
            _ => !link.allowed().intersects(wanted),
        });
        for (package, kind) in
            best.into_iter().flat_map(|best| [(best, LinkKind::Require), (best, LinkKind::Conflict)])
        {
            for mut link in package.links(kind).map(|link| Dependent::new(package, kind, link)) {
                let target = Name::new(link.target);
                let present = match target.is_platform() {
                    true => platform.get(target)?.map(|release| release.package()).transpose()?,
                    false => self.get(link.target).cloned(),
                };
                let is_required = kind == LinkKind::Require;
                link.remark = match present {
                    Some(it) if link.allowed().matches(&it.version) != is_required => {
                        Some(format!("but {} is installed", it.pretty_version))
                    }
                    None if is_required && target.is_platform() && self.provider(&target).is_none() => {
                        Some("but it is missing".into())
                    }
                    _ => continue,
                };
                found.push(link);
            }
        }
        Ok(found)
    }
}
