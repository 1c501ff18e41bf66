//! `composer.lock`, read and written as Composer does.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use md5::{Digest, Md5};
use php_aot_manifest::{Document, Format, Links, Object, php_json};
use php_aot_support::{Failure, files};
use php_aot_versions::{Stability, Version};
use serde_json::{Value, json};

use crate::{Alias, Package, RootAlias};

/// The version of Composer's plugin API that goes with the Composer whose answers we give.
pub const PLUGIN_API_VERSION: &str = "2.9.0";

const README: [&str; 3] = [
    "This file locks the dependencies of your project to a known state",
    "Read more about it at https://getcomposer.org/doc/01-basic-usage.md#installing-dependencies",
    concat!("This file is @", "generated automatically"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    pub content_hash: String,
    pub packages: Vec<Package>,
    /// Those that only `require-dev` needs.
    pub dev_packages: Vec<Package>,
    pub aliases: Vec<RootAlias>,
    pub minimum_stability: Stability,
    pub stability_flags: BTreeMap<String, Stability>,
    pub prefer_stable: bool,
    pub prefer_lowest: bool,
    /// The project's own requirements on PHP and its extensions.
    pub platform: Links,
    pub platform_dev: Links,
    /// `config.platform` at the time of locking.
    pub platform_overrides: Object,
}

impl Lock {
    /// The lock at `path`, if there is one.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(mut document) = Document::read(path, Format::Json)? else { return Ok(None) };
        if let Some(mended) = without_hash_conflict(&document.text) {
            document.text = mended;
        }
        let data = document.parse().map_err(|mut problem| {
            problem.diagnostic = problem.diagnostic.with_help(
                "restore one version of the lock from version control, and repeat the other's `php-aot add` \
                 or `php-aot update`; or delete it and run `php-aot update`",
            );
            problem
        })?;
        if !data.get("packages").is_some_and(Value::is_array) {
            return Ok(None);
        }
        let failure = || {
            Failure::new(format!("cannot read {}", path.display()))
                .with_hint("restore it from version control, or delete it and run `php-aot update`")
        };
        Self::from_object(data).map(Some).with_context(failure)
    }

    fn from_object(mut data: Object) -> Result<Self> {
        let mut take = |key: &str| data.swap_remove(key).unwrap_or_default();
        let items = |list| if let Value::Array(items) = list { items } else { Vec::new() };
        let table = |table| if let Value::Object(members) = table { members } else { Object::new() };
        let packages = |list| items(list).into_iter().map(Package::from_value).collect::<Result<_>>();
        let links = |links| {
            table(links)
                .iter()
                .filter_map(|(name, text)| Some((name.clone(), text.as_str()?.into())))
                .collect()
        };
        let flag = |(name, number): (String, Value)| {
            Some((name, Stability::ALL.into_iter().find(|stability| number == *stability as u8)?))
        };
        Ok(Self {
            content_hash: take("content-hash").as_str().unwrap_or_default().into(),
            packages: packages(take("packages"))?,
            dev_packages: packages(take("packages-dev"))?,
            aliases: items(take("aliases")).iter().filter_map(read_alias).collect(),
            minimum_stability: take("minimum-stability").as_str().unwrap_or("stable").parse()?,
            stability_flags: table(take("stability-flags")).into_iter().filter_map(flag).collect(),
            prefer_stable: take("prefer-stable") == true,
            prefer_lowest: take("prefer-lowest") == true,
            platform: links(take("platform")),
            platform_dev: links(take("platform-dev")),
            platform_overrides: table(take("platform-overrides")),
        })
    }

    pub fn all_packages(&self) -> impl Iterator<Item = &Package> + Clone {
        self.packages.iter().chain(&self.dev_packages)
    }

    /// The aliases that the project's `1.0 as 2.0` requirements give a locked package.
    pub fn root_aliases_of<'a>(&'a self, package: &'a Package) -> impl Iterator<Item = &'a Alias> {
        self.aliases.iter().filter(|alias| alias.package == package.name).map(|alias| &alias.alias)
    }

    /// Whether the lock was made from a manifest with this content.
    pub fn is_fresh(&self, manifest: &Object) -> bool {
        self.content_hash == content_hash(manifest)
    }

    /// Writes the lock, keeping the file's indentation, unless it holds the same already.
    pub fn write(&self, path: &Path) -> Result<()> {
        let old = files::read_if_present(path)?.unwrap_or_default();
        let text = self.render(php_json::indent_of(&String::from_utf8_lossy(&old)));
        if text.as_bytes() == old { Ok(()) } else { files::write_document(path, text) }
    }

    pub fn render(&self, indent: &str) -> String {
        let section = |packages: &[Package]| -> Value {
            let mut sorted: Vec<_> = packages.iter().collect();
            sorted.sort_by_key(|package| (&package.pretty_name, &package.pretty_version));
            sorted.into_iter().map(Package::to_locked).collect()
        };
        let aliases = self.aliases.iter().map(|alias| {
            json!({
                "package": alias.package,
                "version": alias.version.for_sorting().as_str(),
                "alias": alias.alias.pretty_version,
                "alias_normalized": alias.alias.version.as_str(),
            })
        });
        let overrides = Some(self.platform_overrides.clone()).filter(|overrides| !overrides.is_empty());
        let members = [
            ("_readme", json!(README)),
            ("content-hash", json!(self.content_hash)),
            ("packages", section(&self.packages)),
            ("packages-dev", section(&self.dev_packages)),
            ("aliases", aliases.collect()),
            ("minimum-stability", self.minimum_stability.as_str().into()),
            (
                "stability-flags",
                self.stability_flags.iter().map(|(name, flag)| (name, *flag as u8)).collect(),
            ),
            ("prefer-stable", self.prefer_stable.into()),
            ("prefer-lowest", self.prefer_lowest.into()),
            ("platform", json!(self.platform)),
            ("platform-dev", json!(self.platform_dev)),
            ("platform-overrides", overrides.into()),
            ("plugin-api-version", PLUGIN_API_VERSION.into()),
        ];
        php_json::pretty(&members.into_iter().filter(|(_, value)| !value.is_null()).collect(), indent) + "\n"
    }
}

fn read_alias(entry: &Value) -> Option<RootAlias> {
    let version = |key: &str| entry[key].as_str().map(Version::normal);
    Some(RootAlias {
        package: entry["package"].as_str()?.into(),
        version: version("version")?,
        alias: Alias {
            version: version("alias_normalized")?,
            pretty_version: entry["alias"].as_str()?.into(),
        },
    })
}

/// Two branches that each change the manifest always clash on the hash. If that is the first conflict,
/// the text without it is a lock that is merely stale.
fn without_hash_conflict(text: &str) -> Option<String> {
    let (before, rest) = text.split_once("\n<<<<<<< ")?;
    let (conflict, rest) = rest.split_once("\n>>>>>>> ")?;
    let is_harmless = |line: &str| {
        ["\"content-hash\"", "=======", "|||||||"].iter().any(|start| line.trim_start().starts_with(start))
    };
    // The blank lines keep the numbers of later lines true.
    let padding = "\n".repeat(conflict.lines().count() + 2);
    conflict
        .lines()
        .skip(1)
        .all(is_harmless)
        .then_some(format!("{before}{padding}{}", rest.split_once('\n')?.1))
}

/// The hash of those parts of a manifest that bear on resolution.
pub fn content_hash(manifest: &Object) -> String {
    #[rustfmt::skip]
    const KEYS: [&str; 12] = [
        "config", "conflict", "extra", "minimum-stability", "name", "prefer-stable", "provide", "replace",
        "repositories", "require", "require-dev", "version",
    ];
    let part = |key| match (key, manifest.get(key)?) {
        ("config", config) => {
            Some((key, json!({"platform": config.get("platform").filter(|set| !set.is_null())?})))
        }
        (_, value) => Some((key, value.clone())),
    };
    let mut relevant: Value = KEYS.into_iter().filter_map(part).collect();
    php_json::through_arrays(&mut relevant);
    format!("{:x}", Md5::digest(php_json::compact(&relevant)))
}
