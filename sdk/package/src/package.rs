//! One version of a package, with all that a lock keeps of it.

use anyhow::{Context, Result, anyhow};
use php_aot_manifest::{Autoload, Object};
use php_aot_versions::Version;
use serde::Deserialize;
use serde_json::Value;

use crate::canonical;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    Require,
    RequireDev,
    Conflict,
    Provide,
    Replace,
}

impl LinkKind {
    pub fn key(self) -> &'static str {
        match self {
            Self::Require => "require",
            Self::RequireDev => "require-dev",
            Self::Conflict => "conflict",
            Self::Provide => "provide",
            Self::Replace => "replace",
        }
    }
}

/// A package's `source` or `dist`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin<'a> {
    /// `git`, `zip`, `tar`, `path` and so on.
    pub kind: &'a str,
    pub url: &'a str,
    pub reference: Option<&'a str>,
    /// The SHA-1 of a dist, if it names one.
    pub shasum: Option<&'a str>,
    /// Objects with a `url` pattern and `preferred`.
    pub mirrors: &'a [Value],
}

/// A second version that a package answers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    pub version: Version,
    pub pretty_version: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Package {
    /// In lower case. It comes from a repository, so it is not yet known to be safe as a path.
    pub name: String,
    pub pretty_name: String,
    pub version: Version,
    pub pretty_version: String,
    details: Object,
}

impl Package {
    /// Reads an entry of a repository, a lock or `installed.json`.
    pub fn from_object(given: Object) -> Result<Self> {
        let text = |key: &str| given.get(key).and_then(canonical::scalar_text);
        let pretty_name = text("name").ok_or_else(|| anyhow!("a package has no name"))?;
        let pretty_version = text("version").ok_or_else(|| anyhow!("{pretty_name} has no version"))?;
        let version = match text("version_normalized").map(Version::normal) {
            Some(version) if !version.is_default_branch() => version,
            _ => Version::parse(&pretty_version).with_context(|| format!("cannot read {pretty_name}"))?,
        };
        let details = canonical::details(given, &pretty_version)
            .with_context(|| format!("cannot read {pretty_name} {pretty_version}"))?;
        Ok(Self { name: pretty_name.to_lowercase(), pretty_name, version, pretty_version, details })
    }

    pub fn from_value(given: Value) -> Result<Self> {
        match given {
            Value::Object(given) => Self::from_object(given),
            _ => Err(anyhow!("a package is not a JSON object")),
        }
    }

    /// The value of a key such as `extra`, or null.
    pub fn get(&self, key: &str) -> &Value {
        self.details.get(key).unwrap_or(&Value::Null)
    }

    /// Sets a key in its place in Composer's order. Null removes it.
    pub fn set(&mut self, key: &str, value: Value) {
        self.details.shift_remove(key);
        if !value.is_null() {
            self.details.shift_insert(canonical::position(&self.details, key), key.into(), value);
        }
    }

    /// The strings of a list such as `bin`, `license` or `include-path`.
    pub fn texts(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.get(key).as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// `library`, `metapackage`, `composer-plugin` and so on.
    pub fn kind(&self) -> &str {
        self.get("type").as_str().unwrap_or("library")
    }

    pub fn description(&self) -> &str {
        self.get("description").as_str().unwrap_or_default()
    }

    /// Lower-case names with their constraints as written, which may be `self.version`.
    pub fn links(&self, kind: LinkKind) -> impl Iterator<Item = (&str, &str)> {
        let table = self.get(kind.key()).as_object().into_iter().flatten();
        table.filter_map(|(name, constraint)| Some((name.as_str(), constraint.as_str()?)))
    }

    /// The warning for a package that is no longer kept up.
    pub fn abandonment(&self) -> Option<String> {
        let successor = Some(self.get("abandoned")).filter(|flag| !flag.is_null())?.as_str();
        let advice = successor.map_or(String::new(), |successor| format!("; use {successor}"));
        Some(format!("{} is abandoned{advice}", self.pretty_name))
    }

    /// Its own name, and those that it provides or replaces.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let others = self.links(LinkKind::Provide).chain(self.links(LinkKind::Replace));
        [self.name.as_str()].into_iter().chain(others.map(|(name, _)| name))
    }

    pub fn autoload(&self) -> Result<Autoload> {
        match self.get("autoload") {
            Value::Null => Ok(Autoload::default()),
            rules => {
                Autoload::deserialize(rules).with_context(|| format!("bad autoload rules in {}", self.name))
            }
        }
    }

    pub fn source(&self) -> Option<Origin<'_>> {
        self.origin("source")
    }

    pub fn dist(&self) -> Option<Origin<'_>> {
        self.origin("dist")
    }

    fn origin(&self, key: &str) -> Option<Origin<'_>> {
        let origin = self.get(key);
        Some(Origin {
            kind: origin["type"].as_str()?,
            url: origin["url"].as_str()?,
            reference: origin["reference"].as_str(),
            shasum: origin["shasum"].as_str().filter(|shasum| !shasum.is_empty()),
            mirrors: origin["mirrors"].as_array().map_or(&[], Vec::as_slice),
        })
    }

    /// The reference of the source, or else of the dist.
    pub fn reference(&self) -> Option<&str> {
        [self.source(), self.dist()]
            .into_iter()
            .flatten()
            .find_map(|origin| origin.reference.filter(|text| !text.is_empty()))
    }

    /// The version for people: a dev version comes with its commit.
    pub fn full_version(&self) -> String {
        let in_version_control = self.source().is_none_or(|source| matches!(source.kind, "git" | "hg"));
        match self.reference().filter(|_| self.version.is_dev() && in_version_control) {
            Some(commit) if commit.len() == 40 => format!("{} {commit:.7}", self.pretty_version),
            Some(reference) => format!("{} {reference}", self.pretty_version),
            None => self.pretty_version.clone(),
        }
    }

    /// The alias that `extra.branch-alias`, or being the default branch, gives a dev version.
    pub fn branch_alias(&self) -> Option<Alias> {
        branch_alias(&self.pretty_version, self.get("extra"), self.get("default-branch") == true)
    }

    /// The entry in `composer.lock`.
    pub fn to_locked(&self) -> Object {
        let mut entry = self.to_installed();
        entry.shift_remove("version_normalized");
        entry.shift_remove("installation-source");
        if let Some(time) = entry.shift_remove("time") {
            entry.insert("time".into(), time);
        }
        entry
    }

    /// The entry in `installed.json`, less `install-path`. [`Self::set`] gives it an `installation-source`.
    pub fn to_installed(&self) -> Object {
        let identity = [
            ("name", self.pretty_name.as_str()),
            ("version", &self.pretty_version),
            ("version_normalized", self.version.as_str()),
        ];
        identity
            .into_iter()
            .map(|(key, text)| (key.into(), text.into()))
            .chain(self.details.clone())
            .collect()
    }
}

impl std::fmt::Display for Package {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", self.pretty_name, self.full_version())
    }
}

/// See [`Package::branch_alias`].
pub fn branch_alias(pretty_version: &str, extra: &Value, is_default_branch: bool) -> Option<Alias> {
    if !pretty_version.starts_with("dev-") && !pretty_version.ends_with("-dev") {
        return None;
    }
    let declared = extra["branch-alias"].as_object().into_iter().flatten().find_map(|(branch, target)| {
        let target = target.as_str().filter(|_| branch.eq_ignore_ascii_case(pretty_version))?;
        let version = Some(Version::normal(target))
            .filter(Version::is_default_branch)
            .unwrap_or(Version::of_branch(target.strip_suffix("-dev")?));
        // A numbered branch can only be narrowed: 2.x to 2.1.x, but not to 3.x.
        let strays =
            series_of(branch).zip(series_of(target)).is_some_and(|(from, to)| !to.starts_with(&from));
        (!version.is_branch() && !strays).then_some(version)
    });
    let is_numbered = series_of(pretty_version.strip_prefix('v').unwrap_or(pretty_version)).is_some();
    let version = declared.or_else(|| (is_default_branch && !is_numbered).then(Version::default_branch))?;
    Some(Alias { pretty_version: version.with_wildcards(), version })
}

/// The numbers of `2.1.x-dev`.
fn series_of(branch: &str) -> Option<Vec<u64>> {
    let numbers = branch.strip_suffix("-dev")?;
    numbers.strip_suffix(".x").unwrap_or(numbers).split('.').map(|number| number.parse().ok()).collect()
}
