//! `outdated`: the newest version of each package.

use anyhow::Result;
use php_aot_package::Package;
use php_aot_repository::{Name, Wanted};
use php_aot_versions::{Constraint, Stability};

use crate::Session;
use crate::candidate::{best_first, first_for_platform};

/// How large a step to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Any,
    Major,
    Minor,
    Patch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lag {
    UpToDate,
    /// The newest version promises to be compatible.
    Compatible,
    Breaking,
}

impl Lag {
    pub fn between(package: &Package, latest: &Package) -> Self {
        if latest.full_version() == package.full_version() {
            Self::UpToDate
        } else if within(package, Step::Minor).matches(&latest.version) {
            Self::Compatible
        } else {
            Self::Breaking
        }
    }
}

fn within(package: &Package, step: Step) -> Constraint {
    let version = &package.version;
    let numbers: Vec<_> = version.numbers().chain([0; 3]).take(4).collect();
    let text = match (step, &numbers[..]) {
        (Step::Major, _) if version.is_branch() => return Constraint::default(),
        _ if version.is_branch() => return Constraint::exactly(version.clone()),
        (Step::Major, [0, minor, ..]) => format!(">=0.{} <9999999-dev", minor + 1),
        (Step::Major, [major, ..]) => format!(">={} <9999999-dev", major + 1),
        (Step::Minor, _) => format!("^{version}"),
        (Step::Patch, [0, minor, patch, ..]) => format!("~0.{minor}.{patch}.0"),
        (Step::Patch, [major, minor, patch, ..]) => format!("~{major}.{minor}.{patch}"),
        _ => "*".into(),
    };
    Constraint::parse(&text).unwrap_or_default()
}

impl Session<'_> {
    /// For each package, the newest version that suits the platform and the minimum stability.
    pub fn latest(&self, packages: &[&Package], step: Step) -> Result<Vec<Option<Package>>> {
        let (sources, stabilities) = (self.sources()?, self.stabilities());
        let all: Vec<_> =
            packages.iter().map(|package| stabilities.wanted(Name::new(&package.name))).collect();
        // This fetches all of the metadata at once.
        sources.repositories.load(&all, |_| false)?;
        let latest = |(package, Wanted { name, .. }): (&&Package, Wanted)| {
            let least = stabilities.least_for(name);
            let preferred =
                if self.project.manifest.package.prefer_stable { package.version.stability() } else { least };
            let releases = best_first(&sources.repositories, name, &within(package, step), least, preferred)?;
            first_for_platform(releases, &sources.platform, &self.options.ignored)?
                .map(|it| it.package())
                .transpose()
        };
        packages.iter().zip(all).map(latest).collect()
    }

    /// The versions that the repositories have within `constraint`, however unstable, the best first.
    pub fn available(
        &self,
        name: &str,
        constraint: &Constraint,
    ) -> Result<Vec<std::sync::Arc<php_aot_repository::Release>>> {
        best_first(&self.repositories()?, Name::new(name), constraint, Stability::Dev, Stability::Stable)
    }
}
