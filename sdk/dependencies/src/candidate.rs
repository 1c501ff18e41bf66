//! The best version of one package, without regard to other packages.

use std::sync::Arc;

use anyhow::Result;
use php_aot_package::Package;
use php_aot_repository::{IgnoredPlatform, Name, Platform, Release, Repositories, Wanted};
use php_aot_versions::{Constraint, Stability};

use crate::Session;

impl Session<'_> {
    /// The releases within `constraint` that are stable enough, the best first.
    pub(crate) fn candidates(
        &self,
        repositories: &Repositories,
        name: Name,
        constraint: &Constraint,
    ) -> Result<Vec<Arc<Release>>> {
        let least = self.stabilities().least_for(name);
        let preferred = if self.project.manifest.package.prefer_stable { Stability::Stable } else { least };
        best_first(repositories, name, constraint, least, preferred)
    }
}

/// Those at least as stable as `preferred` by version, then the others by stability.
pub fn best_first(
    repositories: &Repositories,
    name: Name,
    constraint: &Constraint,
    least: Stability,
    preferred: Stability,
) -> Result<Vec<Arc<Release>>> {
    let fits =
        |release: &Release| release.versions().any(|it| constraint.matches(it) && it.stability() <= least);
    let mut releases = repositories.load(&[Wanted { name, with_branches: least == Stability::Dev }], fits)?;
    let tier = |release: &Release| release.version.stability().max(preferred);
    releases.sort_by(|a, b| {
        let [high_a, high_b] = [a, b].map(|release| release.versions().last().unwrap_or(&release.version));
        tier(a).cmp(&tier(b)).then_with(|| high_b.compare(high_a))
    });
    Ok(releases)
}

/// The first of `releases` whose requirements on PHP and its extensions are met.
pub fn first_for_platform(
    releases: Vec<Arc<Release>>,
    platform: &Platform,
    ignored: &IgnoredPlatform,
) -> Result<Option<Arc<Release>>> {
    'releases: for release in releases {
        let links = release.links(None)?;
        for link in
            links.requires.iter().filter(|link| link.target.is_platform()).filter_map(|it| ignored.relax(*it))
        {
            if !platform.get(link.target)?.is_some_and(|present| link.spec.matches(&present.version)) {
                continue 'releases;
            }
        }
        return Ok(Some(release));
    }
    Ok(None)
}

/// The constraint to write for a package: `^1.2` for 1.2.3, and `^0.2.3` for 0.2.3.
pub(crate) fn recommended_constraint(package: &Package) -> String {
    let alias = package.branch_alias().map(|alias| alias.version).filter(|it| !it.is_default_branch());
    let Some(version) = alias.or(Some(package.version.clone()).filter(|it| !it.is_dev())) else {
        return package.pretty_version.clone();
    };
    let numbers: Vec<_> =
        version.numbers().map(|number| if number == 9_999_999 { 0 } else { number }).collect();
    let range = match numbers[..] {
        [0, minor, patch, _] => format!("^0.{minor}.{patch}"),
        [major, minor, _, _] => format!("^{major}.{minor}"),
        _ => return package.pretty_version.clone(),
    };
    match version.stability() {
        Stability::Stable => range,
        stability => format!("{range}@{stability}"),
    }
}
