//! The project as a package: its version, and what its requirements say beyond versions.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use php_aot_manifest::Manifest;
use php_aot_support::{Failure, variable};
use php_aot_versions::{Stability, Version};
use serde_json::json;

use crate::{Alias, Package};

/// A requirement of the form `dev-main as 2.0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootAlias {
    pub package: String,
    pub version: Version,
    pub alias: Alias,
}

/// What version control says of a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GuessedVersion {
    pub version: Version,
    pub pretty_version: String,
    pub commit: String,
}

#[derive(Clone, Debug)]
pub struct RootPackage {
    /// Its name is `__root__` if the manifest gives none.
    pub package: Package,
    pub minimum_stability: Stability,
    /// Packages for which a requirement sets another stability.
    pub stability_flags: BTreeMap<String, Stability>,
    pub aliases: Vec<RootAlias>,
    /// Packages that a requirement pins to a commit, as `dev-main#abc123` does.
    pub references: BTreeMap<String, String>,
}

impl RootPackage {
    /// `guess` is asked only if neither the manifest nor `COMPOSER_ROOT_VERSION` gives a version.
    pub fn new(manifest: &Manifest, guess: impl FnOnce() -> Option<GuessedVersion>) -> Result<Self> {
        let description = &manifest.package;
        let mut data = manifest.composer.clone();
        data.insert("name".into(), description.name.as_deref().unwrap_or("__root__").into());
        if let Some(version) = description.version.clone().or_else(Self::version_from_environment) {
            data.insert("version".into(), version.into());
        } else if let Some(guessed) = guess() {
            data.insert("version".into(), guessed.pretty_version.into());
            data.insert("version_normalized".into(), guessed.version.as_str().into());
            data.insert("source".into(), json!({"type": "", "url": "", "reference": guessed.commit}));
        } else {
            data.insert("version".into(), "1.0.0+no-version-set".into());
        }
        let mut root = Self {
            package: Package::from_object(data)?,
            minimum_stability: description.minimum_stability.as_deref().unwrap_or("stable").parse()?,
            stability_flags: BTreeMap::new(),
            aliases: Vec::new(),
            references: BTreeMap::new(),
        };
        for (name, constraint) in description.require.iter().chain(&description.require_dev) {
            root.take_note_of(&name.to_lowercase(), constraint)?;
        }
        Ok(root)
    }

    /// `COMPOSER_ROOT_VERSION`, in which `2.1-dev` means the branch `2.1.x-dev`.
    pub fn version_from_environment() -> Option<String> {
        let version = variable("COMPOSER_ROOT_VERSION")?;
        let is_numeric = |series: &&str| series.split('.').all(|number| number.parse::<u64>().is_ok());
        let branch = version.strip_suffix("-dev").filter(is_numeric).map(|series| format!("{series}.x-dev"));
        Some(branch.unwrap_or(version))
    }

    /// Records the stability, alias and commit that a requirement spells out.
    pub fn take_note_of(&mut self, name: &str, constraint: &str) -> Result<()> {
        let constraint = if constraint == "self.version" { &self.package.pretty_version } else { constraint };
        let terms: Vec<&str> = php_aot_versions::terms(constraint).collect();
        let unaliased =
            |term: &&'_ str| -> String { term.split(" as ").next().unwrap_or(term).trim().into() };
        let explicit = terms.iter().filter_map(|term| term.split_once('@')?.1.parse().ok()).max();
        let implied = (terms.iter().map(unaliased))
            .filter(|term| !term.contains([' ', '@']))
            .map(|term| Stability::of(&term))
            .filter(|stability| *stability != Stability::Stable && *stability >= self.minimum_stability);
        if let Some(stability) = explicit.or(implied.max()) {
            let flag = self.stability_flags.entry(name.into()).or_insert(stability);
            *flag = stability.max(*flag);
        }
        if let [only] = terms.as_slice()
            && let Some((branch, commit)) = unaliased(only).split_once('#')
            && Stability::of(branch) == Stability::Dev
            && commit.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            self.references.insert(name.into(), commit.into());
        }
        if let Some((real, alias)) = terms.iter().find_map(|term| term.split_once(" as ")) {
            let exact = |text: &str| {
                Version::parse(text).with_context(|| {
                    Failure::new(format!("cannot alias {name} as `{constraint}` asks"))
                        .with_hint("write an exact version on each side, as in \"dev-main as 2.0.0\"")
                })
            };
            self.aliases.push(RootAlias {
                package: name.into(),
                version: exact(real.split('#').next().unwrap_or(real))?,
                alias: Alias { version: exact(alias)?, pretty_version: alias.trim().into() },
            });
        }
        Ok(())
    }
}
