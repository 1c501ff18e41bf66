//! The settings of a build, which only `php-aot.toml` can hold.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// A program that the project builds.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with a name and a path")]
pub struct Program {
    /// The name of the executable.
    pub name: String,
    /// The entry script, from the project's folder.
    pub path: PathBuf,
}

impl Program {
    /// The program of an entry in Composer's `bin`, named after its file.
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        Self { name: file.strip_suffix(".php").unwrap_or(&file).into(), path }
    }
}

/// The PHP that the project's programs run on.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Runtime {
    /// The minor version of PHP, such as "8.2".
    pub php: Option<String>,
    /// Extensions to load beyond those that the dependencies and the code name.
    pub extensions: Vec<String>,
    /// Extensions to leave out, although they are defaults or the dependencies or the code name them.
    pub exclude_extensions: Vec<String>,
    /// php.ini settings of the program.
    pub ini: BTreeMap<String, IniValue>,
    /// Lets the variable PHP_AOT_INI change the settings of a published program.
    pub ini_from_environment: bool,
}

impl Runtime {
    /// The settings as `php -d` takes them.
    pub fn ini_lines(&self) -> impl Iterator<Item = String> {
        self.ini.iter().map(|(key, value)| format!("{key}={}", value.quoted()))
    }
}

/// The value of a php.ini setting.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, number or boolean; quote a key that has a dot in it")]
pub enum IniValue {
    Switch(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

impl IniValue {
    /// As it is written in php.ini, or after `php -d`.
    pub fn quoted(&self) -> String {
        format!("\"{}\"", self.to_string().replace('\\', r"\\").replace('"', "\\\"").replace('$', r"\$"))
    }
}

/// As PHP stores the setting.
impl fmt::Display for IniValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => u8::from(*on).fmt(formatter),
            Self::Integer(value) => value.fmt(formatter),
            Self::Number(value) => value.fmt(formatter),
            Self::Text(value) => value.fmt(formatter),
        }
    }
}

/// Changes to the set of files that a program carries.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Embed {
    /// Patterns, as in .gitignore, of files to carry although they are hidden or ignored.
    pub include: Vec<String>,
    /// Patterns, as in .gitignore, of files to leave out.
    pub exclude: Vec<String>,
}

/// How the C++ compiler is run.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Build {
    /// A program to run the C++ compiler through, such as "distcc" or "sccache".
    pub wrapper: Option<String>,
    /// How many files to compile at once. The default is the number of cores.
    pub jobs: Option<NonZeroUsize>,
}

/// Settings for each kind of build.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Profiles {
    /// For `--release` and `publish`.
    pub release: ReleaseProfile,
}

/// Settings for optimised builds.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct ReleaseProfile {
    /// Optimises the program and the runtime together when they are linked.
    pub lto: bool,
    /// Keeps the PHP lines for debuggers and profilers, as a debug build does.
    pub debug: bool,
    /// The oldest processor that the program has to run on, by GCC's name for it, such as "x86-64-v3" or "native".
    pub target_cpu: Option<String>,
    /// The arguments of each run that `--train` makes if it is given none.
    pub training: Vec<Vec<String>>,
}
