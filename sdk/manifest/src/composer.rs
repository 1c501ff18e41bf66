//! The keys of `composer.json` that the tool reads.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Object;

/// Package names with their version constraints, in the order written.
pub type Links = IndexMap<String, String>;

/// Every key that Composer knows at the top of a manifest.
#[rustfmt::skip]
pub(crate) const KEYS: &[&str] = &[
    "name", "description", "license", "type", "abandoned", "version", "default-branch",
    "non-feature-branches", "keywords", "readme", "time", "authors", "homepage", "support", "funding",
    "source", "dist", "_comment", "require", "require-dev", "replace", "conflict", "provide", "suggest",
    "repositories", "minimum-stability", "prefer-stable", "autoload", "autoload-dev", "target-dir",
    "include-path", "bin", "archive", "php-ext", "config", "extra", "scripts", "scripts-descriptions",
    "scripts-aliases",
];

/// The project as a Composer package.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", expecting = "an object")]
pub struct Description {
    pub name: Option<String>,
    pub version: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub require: Links,
    pub require_dev: Links,
    pub conflict: Links,
    pub replace: Links,
    pub provide: Links,
    pub minimum_stability: Option<String>,
    pub prefer_stable: bool,
    pub autoload: Autoload,
    pub autoload_dev: Autoload,
    pub bin: OneOrMany,
    pub scripts: IndexMap<String, OneOrMany>,
    pub repositories: Value,
    pub config: Object,
}

/// Where classes and always-loaded files are. Paths start at the package's folder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", expecting = "a table of autoload rules")]
#[schemars(deny_unknown_fields)]
pub struct Autoload {
    /// Namespace prefixes, each ending in a backslash, with the folders that hold their classes.
    #[serde(rename = "psr-4", deserialize_with = "prefixes")]
    pub psr4: IndexMap<String, OneOrMany>,
    /// Prefixes with folders in which the whole class name is the path.
    #[serde(rename = "psr-0", deserialize_with = "prefixes")]
    pub psr0: IndexMap<String, OneOrMany>,
    /// Files and folders to search for classes.
    pub classmap: Vec<String>,
    /// Files to include on every run.
    pub files: Vec<String>,
    /// Paths to keep out of the class map; `*` matches within a name and `**` across folders.
    pub exclude_from_classmap: Vec<String>,
}

impl Autoload {
    pub(crate) const KEYS: &[&str] = &["psr-4", "psr-0", "classmap", "files", "exclude-from-classmap"];
}

/// PHP writes an empty map as `[]`, so locks and registries have both forms.
fn prefixes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<IndexMap<String, OneOrMany>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(items) if items.is_empty() => Ok(IndexMap::new()),
        other => IndexMap::deserialize(other).map_err(serde::de::Error::custom),
    }
}

/// One string, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl Default for OneOrMany {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}
