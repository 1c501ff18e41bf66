//! The settings of the everyday commands, which only `php-aot.toml` can hold.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;

/// What `php-aot check` looks at.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Checking {
    /// Patterns, as in .gitignore, of files not to check. What they declare is still known.
    pub exclude: Vec<String>,
    /// For each color, the functions that have it without an attribute, such as "file_*" or "PDO::*".
    pub colors: BTreeMap<String, Vec<String>>,
    /// For each color, the colors that its functions must not reach through their calls.
    pub forbid: BTreeMap<String, Vec<String>>,
}

/// What `php-aot lint` warns of.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Linting {
    /// The level of each rule that `php-aot lint --list` names: "allow", "warn" or "deny".
    pub rules: BTreeMap<String, Level>,
    /// Patterns, as in .gitignore, of files not to lint, beyond those that are not checked.
    pub exclude: Vec<String>,
}

/// Whether a rule is off, warns, or fails the command.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

/// How `php-aot fmt` lays code out.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Formatting {
    /// The coding style. The default is "per".
    pub style: Style,
    /// The width that lines are wrapped at. The default is the style's.
    pub line_width: Option<NonZeroU16>,
    /// Patterns, as in .gitignore, of files to leave alone.
    pub exclude: Vec<String>,
}

/// A coding style.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    #[default]
    Per,
    #[serde(rename = "psr-12")]
    Psr12,
    Laravel,
    Drupal,
}
