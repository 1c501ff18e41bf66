//! The shape of `php-aot.toml`, and the `composer.json` that it stands for.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    Autoload, Build, Checking, Embed, Formatting, Library, Links, Linting, NATIVE_IN_EXTRA, Native, Object,
    OneOrMany, Profiles, Program, Runtime,
};

/// The manifest of a php-aot project.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "php-aot.toml")]
pub(crate) struct TomlManifest {
    /// What the project is.
    package: TomlPackage,
    /// Packages that the project needs, with Composer's version constraints.
    dependencies: Links,
    /// Packages that only development needs.
    dev_dependencies: Links,
    /// Versions of other packages that must not be installed with this one.
    conflict: Links,
    /// Packages that this one stands in for.
    replace: Links,
    /// Virtual packages that this one implements.
    provide: Links,
    /// Packages that go well with this one, each with the reason.
    suggest: Links,
    /// Where the project's classes are.
    autoload: Autoload,
    /// Where the classes that only development needs are.
    autoload_dev: Autoload,
    /// Where packages come from, the first with the highest priority. The keys are Composer's.
    repositories: Value,
    /// Commands to run on Composer's events or with `run-script`.
    scripts: IndexMap<String, OneOrMany>,
    /// What each script does.
    scripts_descriptions: Links,
    /// Other names for scripts.
    scripts_aliases: IndexMap<String, Vec<String>>,
    /// Composer's settings, such as `platform` and `vendor-dir`.
    config: Object,
    /// Data for other tools.
    extra: Object,
    /// The programs to build. Without any, the program is src/main.php.
    pub bin: Vec<Program>,
    /// What `build --lib` makes.
    pub lib: Library,
    /// The C, C++ and Rust that the project's stubs call.
    pub native: Option<Native>,
    /// The PHP that the programs run on.
    pub runtime: Runtime,
    /// Changes to the set of files that a program carries.
    pub embed: Embed,
    /// How the C++ compiler is run.
    pub build: Build,
    /// Settings for each kind of build.
    pub profile: Profiles,
    /// How `php-aot fmt` lays code out.
    pub fmt: Formatting,
    /// What `php-aot check` looks at.
    pub check: Checking,
    /// What `php-aot lint` warns of.
    pub lint: Linting,
}

/// What the project is. Apart from `php-aot-version`, the keys are Composer's.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
struct TomlPackage {
    /// The name, as vendor/project in lower case.
    name: Option<String>,
    /// The version. Without one, it is taken from git.
    version: Option<String>,
    /// The versions of php-aot that can work on the project, as a SemVer range.
    php_aot_version: Option<String>,
    /// One line on what the project does.
    description: Option<String>,
    /// "library" (the default), "project", "metapackage" or a plugin's own type.
    r#type: Option<String>,
    /// SPDX identifiers of the licences to choose from.
    license: Option<OneOrMany>,
    /// Words to find the package by.
    keywords: Vec<String>,
    /// The project's web site.
    homepage: Option<String>,
    /// The path of the README.
    readme: Option<String>,
    /// The date of the release.
    time: Option<String>,
    /// Tables with a name, email, homepage and role.
    authors: Vec<Links>,
    /// Where to get help: issues, source, docs and so on.
    support: Links,
    /// Tables with a type and a url, for giving money to the authors.
    funding: Vec<Links>,
    /// True, or the name of a successor, if the package is no longer kept up.
    abandoned: Value,
    /// The least stable release to accept: "stable" (the default), "RC", "beta", "alpha" or "dev".
    minimum_stability: Option<String>,
    /// Whether a stable release wins over a newer unstable one.
    prefer_stable: bool,
    /// Patterns of branch names that are not feature branches.
    non_feature_branches: Vec<String>,
    /// Folders to add to PHP's include_path.
    include_path: Vec<String>,
    /// The name of the package's archive, and what to exclude from it.
    archive: Object,
}

/// Tables that have another name in `composer.json`.
const RENAMED: [(&str, &str); 2] = [("dependencies", "require"), ("dev-dependencies", "require-dev")];

/// Tables that say how to build, and may stand beside a `composer.json`.
pub(crate) const BUILD_TABLES: &[&str] =
    &["bin", "lib", "native", "runtime", "embed", "build", "profile", "fmt", "check", "lint"];
pub(crate) const TOOL_VERSION_KEY: &str = "php-aot-version";

/// Keys of `composer.json` that are tables of their own; the others are in `[package]`.
#[rustfmt::skip]
const TABLES: &[&str] = &[
    "require", "require-dev", "conflict", "replace", "provide", "suggest", "autoload", "autoload-dev",
    "repositories", "scripts", "scripts-descriptions", "scripts-aliases", "config", "extra",
];

/// Where a key of `composer.json` is in `php-aot.toml`.
pub(crate) fn place_of(composer_key: &str) -> Vec<&str> {
    match RENAMED.iter().find(|(_, composer)| *composer == composer_key) {
        Some((toml, _)) => vec![toml],
        None if TABLES.contains(&composer_key) => vec![composer_key],
        None => vec!["package", composer_key],
    }
}

pub(crate) fn to_composer(toml: &Object) -> Object {
    let mut composer = toml.get("package").and_then(Value::as_object).cloned().unwrap_or_default();
    composer.shift_remove(TOOL_VERSION_KEY);
    for (key, value) in toml {
        let key = RENAMED.iter().find(|(toml, _)| toml == key).map_or(key.as_str(), |(_, composer)| composer);
        if TABLES.contains(&key) {
            composer.insert(key.into(), value.clone());
        }
    }
    if let Some(Value::Array(programs)) = toml.get("bin") {
        composer.insert("bin".into(), programs.iter().map(|program| program["path"].clone()).collect());
    }
    // Those who install a library see only its `composer.json`. What it allows is no concern of theirs.
    let mut native = toml.get("native").and_then(Value::as_object).cloned().unwrap_or_default();
    native.shift_remove("allow");
    if !native.is_empty() && composer.get("type").is_none_or(|kind| kind != "project") {
        let [tool, key] = NATIVE_IN_EXTRA;
        if let Some(ours) = table_in(&mut composer, "extra").and_then(|extra| table_in(extra, tool)) {
            ours.insert(key.into(), native.into());
        }
    }
    composer
}

fn table_in<'a>(outer: &'a mut Object, key: &str) -> Option<&'a mut Object> {
    outer.entry(key).or_insert_with(|| Object::new().into()).as_object_mut()
}
