//! PHP, its extensions and its libraries, as packages.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use php_aot_manifest::Object;
use php_aot_package::{PLUGIN_API_VERSION, matches_pattern};
use php_aot_registry_client::{cache_folder, cache_key};
use php_aot_support::{Failure, Snapshot, files, variable};
use php_aot_versions::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Link, Name, Release, Spec};

/// The Composer whose answers we give.
const COMPOSER: [(&str, &str); 3] =
    [("composer", "2.10.2"), ("composer-plugin-api", PLUGIN_API_VERSION), ("composer-runtime-api", "2.2.2")];

pub struct Platform {
    /// `config.platform`. `None` hides a package.
    overrides: IndexMap<Name, Option<String>>,
    /// PHP is asked only about what the overrides leave open. `None` if there is no PHP.
    system: OnceLock<Result<Option<System>, String>>,
}

#[derive(Serialize, Deserialize)]
struct System {
    packages: IndexMap<String, String>,
    sources: Vec<PathBuf>,
}

impl Platform {
    pub fn new(overrides: &Object) -> Result<Self> {
        let read = |(name, version): (&String, &Value)| {
            let name = Name::new(name);
            ensure!(name.is_platform(), "{name} is not PHP, an extension or a library");
            match version {
                Value::String(text) => Ok((name, Version::parse(text).map(|_| Some(text.clone()))?)),
                Value::Bool(false) if &*name != "php" => Ok((name, None)),
                _ => bail!("{name} needs a version in quotes"),
            }
        };
        let overrides = overrides.iter().map(read).collect::<Result<_>>().context("bad `config.platform`")?;
        Ok(Self { overrides, system: OnceLock::new() })
    }

    pub fn is_overridden(&self, name: Name) -> bool {
        self.overrides.contains_key(&name)
    }

    /// Whether a `php` was looked for in vain.
    pub fn lacks_php(&self) -> bool {
        matches!(self.system.get(), Some(Ok(None)))
    }

    pub fn get(&self, name: Name) -> Result<Option<Arc<Release>>> {
        let version = match (self.overrides.get(&name), COMPOSER.iter().find(|(known, _)| *known == &*name)) {
            (Some(version), _) => version.as_deref(),
            (None, Some((_, version))) => Some(*version),
            (None, None) => {
                let actual = self.system()?.and_then(|system| system.packages.get(&*name));
                let php = self.overrides.get(&Name::new("php")).filter(|_| name.starts_with("php-"));
                actual.map(|actual| php.and_then(Option::as_deref).unwrap_or_else(|| readable(actual)))
            }
        };
        let release = |version: &str| {
            let members = [("name", name.as_str()), ("version", version)];
            Release::from_object(members.into_iter().map(|(key, text)| (key.into(), text.into())).collect())
        };
        Ok(version.map(release).transpose()?.map(Arc::new))
    }

    pub fn all(&self) -> Result<Vec<Arc<Release>>> {
        let actual = self.system()?.into_iter().flat_map(|system| system.packages.keys().map(String::as_str));
        let mut names: Vec<_> = actual.chain(COMPOSER.map(|(name, _)| name)).map(Name::new).collect();
        names.extend(self.overrides.keys());
        names.sort();
        names.dedup();
        names.into_iter().filter_map(|name| self.get(name).transpose()).collect()
    }

    fn system(&self) -> Result<Option<&System>> {
        match self.system.get_or_init(|| System::find().map_err(|error| format!("{error:#}"))) {
            Ok(system) => Ok(system.as_ref()),
            Err(cause) => bail!(
                Failure::new(format!("cannot learn which extensions PHP has: {cause}"))
                    .with_hint("repair `php`, or pass --ignore-platform-reqs")
            ),
        }
    }
}

/// Distributions add to versions, as in `8.1.2-1ubuntu2`.
fn readable(version: &str) -> &str {
    let numbers =
        version.split(|letter: char| !letter.is_ascii_digit() && letter != '.').next().unwrap_or_default();
    [version, numbers].into_iter().find(|text| Version::parse(text).is_ok()).unwrap_or("0")
}

impl System {
    /// Starting PHP takes longer than all the rest of a small install, so its answer is kept.
    fn find() -> Result<Option<Self>> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let Some(php) = std::env::split_paths(&folders).map(|it| it.join("php")).find(|it| it.is_file())
        else {
            return Ok(None);
        };
        let script = include_str!("describe_platform.php").trim_start_matches("<?php");
        let identity = (php.canonicalize()?, variable("PHPRC"), std::env::var_os("PHP_INI_SCAN_DIR"), script);
        let entry = cache_folder()?.join("platforms-v1").join(cache_key(&format!("{identity:?}")));
        let kept = std::fs::read(&entry)
            .ok()
            .and_then(|json| serde_json::from_slice::<(Self, Snapshot)>(&json).ok());
        if let Some((system, _)) = kept.filter(|(_, snapshot)| snapshot.is_current()) {
            return Ok(Some(system));
        }
        let output =
            Command::new(&php).args(["-r", script]).output().with_context(|| php.display().to_string())?;
        // Warnings at start-up come before the answer's line.
        let answer = output.stdout.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        let system: Self = serde_json::from_slice(answer).with_context(|| {
            format!("{}: {}", php.display(), String::from_utf8_lossy(&output.stderr).trim())
        })?;
        // A version manager's shim may start another PHP next time.
        if system.sources.first().and_then(|binary| binary.canonicalize().ok()) == Some(identity.0) {
            let _ =
                files::write(&entry, serde_json::to_vec(&(&system, Snapshot::of(system.sources.clone())))?);
        }
        Ok(Some(system))
    }
}

/// The patterns of `--ignore-platform-req`. One that ends in `+` lifts only the upper bound.
#[derive(Clone, Debug, Default)]
pub struct IgnoredPlatform(pub Vec<String>);

impl IgnoredPlatform {
    pub fn ignores(&self, name: Name) -> bool {
        self.0.iter().any(|pattern| name.is_platform() && matches_pattern(pattern, &name))
    }

    /// What is left of a requirement.
    pub fn relax(&self, link: Link) -> Option<Link> {
        let lifts =
            |pattern: &String| pattern.strip_suffix('+').is_some_and(|it| matches_pattern(it, &link.target));
        if self.ignores(link.target) {
            None
        } else if self.0.iter().any(lifts) && link.target.is_platform() {
            Some(Link { spec: Spec::new(link.spec.text(), link.spec.without_upper_bound()), ..link })
        } else {
            Some(link)
        }
    }
}
