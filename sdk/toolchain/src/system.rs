//! The system runtime pack: the headers, embed library, extensions and settings of the installed PHP.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use php_aot_packs::Series;
use php_aot_support::{Failure, process, variable};
use serde::{Deserialize, Serialize};

use crate::{Bucket, Cache, Extension, Key, Linkage, Pack, Stamp};

#[derive(Serialize, Deserialize)]
pub(crate) struct SystemPack {
    version: String,
    php: PathBuf,
    library: PathBuf,
    include_folders: Vec<PathBuf>,
    /// What the system's php.ini files set for the command line.
    settings: BTreeMap<String, String>,
    /// The shared extensions that the system's `php` loads, in its order.
    extensions: Vec<Extension>,
    /// The names of those that are linked into it.
    built_in: Vec<String>,
    key: Key,
    /// The files that all this was learnt from.
    sources: Vec<Stamp>,
}

/// What `describe_system.php` prints.
#[derive(Deserialize)]
struct System {
    settings: BTreeMap<String, String>,
    extensions: Vec<Extension>,
    extension_folder: PathBuf,
    ini_files: Vec<PathBuf>,
}

/// Of the system's `php-config`, or else of its `php`. `None` also for one that php-aot cannot build for.
pub(crate) fn series() -> Option<Series> {
    series_told_by("php-config", &["--version"])
        .or_else(|| series_told_by("php", &["-n", "-r", "echo PHP_VERSION;"]))
}

/// A build has no time to start a program for this, so the answer is kept.
pub(crate) fn series_told_by(program: &str, arguments: &[&str]) -> Option<Series> {
    let program = process::find(program)?;
    let ask = || process::read_text(Command::new(&program).args(arguments));
    let version =
        Cache::of_user().ok()?.remember(Bucket::Packs, &Key::of((Stamp::of(&program), arguments)), ask);
    Series::of_version(&version.ok()?)
}

impl SystemPack {
    /// The inner error says what the system lacks.
    pub fn find(cache: &Cache, series: Series) -> Result<Result<Self, Failure>> {
        let php_config =
            process::find(&format!("php-config{series}")).or_else(|| process::find("php-config"));
        let Some(php_config) = php_config else {
            return Ok(Err(missing("PHP's headers (php-config)", series, "dev")));
        };
        let scan_folder = std::env::var_os("PHP_INI_SCAN_DIR");
        let key = Key::of((Stamp::of(&php_config), series, variable("PHPRC"), scan_folder));
        let known = cache.load::<Self>(Bucket::Packs, &key);
        if let Some(pack) = known.filter(|pack| pack.sources.iter().all(Stamp::is_current)) {
            return Ok(Ok(pack));
        }
        let found = Self::describe(&php_config, series)?;
        found.iter().try_for_each(|pack| cache.store(Bucket::Packs, &key, pack))?;
        Ok(found)
    }

    fn describe(php_config: &Path, series: Series) -> Result<Result<Self, Failure>> {
        let ask = |option: &str| process::read_text(Command::new(php_config).arg(option));
        let version = ask("--version")?;
        if Series::of_version(&version) != Some(series) {
            return Ok(Err(missing(&format!("PHP {series} (php-config is of {version})"), series, "dev")));
        }
        let php = PathBuf::from(ask("--php-binary")?);
        if !php.is_file() {
            return Ok(Err(missing("PHP's command line", series, "cli")));
        }
        let prefix = PathBuf::from(ask("--prefix")?);
        let names = [format!("libphp{series}.so"), format!("libphp-{series}.so"), "libphp.so".into()];
        let mut paths =
            names.iter().flat_map(|name| ["lib", "lib64"].map(|folder| prefix.join(folder).join(name)));
        let Some(library) = paths.find(|path| path.is_file()) else {
            return Ok(Err(missing("PHP's embed library", series, "embed")));
        };

        let code = without_tag(include_str!("describe_system.php"));
        let answer = process::read(Command::new(&php).args(["-d", "display_startup_errors=0", "-r", code]))?;
        let system: System = serde_json::from_slice(&answer)
            .with_context(|| format!("{} printed something else too", php.display()))?;
        let is_shared = |it: &Extension| system.extension_folder.join(format!("{}.so", it.name)).is_file();
        let (extensions, built_in): (_, Vec<_>) = system.extensions.into_iter().partition(is_shared);
        let programs = [php.clone(), library.clone(), system.extension_folder];
        Ok(Ok(Self {
            include_folders: ask("--includes")?
                .split("-I")
                .skip(1)
                .map(|folder| folder.trim().into())
                .collect(),
            key: Key::of((Stamp::of(php_config), Stamp::of(&library))),
            sources: programs.into_iter().chain(system.ini_files).map(Stamp::of).collect(),
            settings: system.settings,
            built_in: built_in.into_iter().map(|extension| extension.name).collect(),
            extensions,
            version,
            php,
            library,
        }))
    }
}

impl From<SystemPack> for Pack {
    fn from(system: SystemPack) -> Self {
        Self {
            version: system.version,
            include_folders: system.include_folders,
            settings: system.settings,
            extensions: system.extensions,
            unavailable: Vec::new(),
            built_in: system.built_in,
            key: system.key,
            linkage: Linkage::Shared { php: system.php, library: system.library },
        }
    }
}

/// A PHP file as code for `php -r`.
pub(crate) fn without_tag(script: &str) -> &str {
    script.trim_start_matches("<?php")
}

fn missing(what: &str, series: Series, part: &str) -> Failure {
    let prefix = if part == "embed" { "lib" } else { "" };
    // A release has packages for one version alone, which the plain name stands for.
    let version = self::series().map_or_else(String::new, |_| series.to_string());
    Failure::new(format!("cannot find {what}"))
        .with_hint(format!("on Debian or Ubuntu: apt install {prefix}php{version}-{part}"))
        .with_hint(format!(
            "elsewhere: put on PATH the php-config of a PHP {series} made with --enable-embed"
        ))
}
