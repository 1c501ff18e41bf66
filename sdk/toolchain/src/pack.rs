//! The system runtime pack: the headers, embed library, extensions and settings of the installed PHP.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use php_aot_support::{Failure, variable};
use serde::{Deserialize, Serialize};

use crate::{Bucket, Cache, Key, Stamp, process};

const SUPPORTED_VERSION: &str = "8.2";

#[derive(Serialize, Deserialize)]
pub struct Pack {
    /// Such as `8.2.37`.
    pub version: String,
    pub php: PathBuf,
    pub library: PathBuf,
    pub include_folders: Vec<PathBuf>,
    /// What the system's php.ini files set for the command line.
    pub settings: BTreeMap<String, String>,
    /// The shared extensions that the system's `php` loads, in its order.
    pub extensions: Vec<Extension>,
    /// The names of those that are linked into it.
    pub built_in: Vec<String>,
    /// Changes when the headers or the library do.
    pub key: Key,
    /// The files that all this was learnt from.
    sources: Vec<Stamp>,
}

#[derive(Serialize, Deserialize, Hash)]
pub struct Extension {
    pub name: String,
    pub needs: Vec<String>,
    /// Its functions, classes and constants, in lower case.
    pub symbols: Vec<String>,
}

/// What `describe_system.php` prints.
#[derive(Deserialize)]
struct System {
    settings: BTreeMap<String, String>,
    extensions: Vec<Extension>,
    extension_folder: PathBuf,
    ini_files: Vec<PathBuf>,
}

impl Pack {
    /// `wanted` is the project's minor version of PHP, which `PHP_AOT_PHP` overrides.
    pub fn find(cache: &Cache, wanted: Option<&str>) -> Result<Self> {
        let minor = variable("PHP_AOT_PHP").unwrap_or_else(|| wanted.unwrap_or(SUPPORTED_VERSION).into());
        if minor != SUPPORTED_VERSION {
            let hint =
                format!("set `php = \"{SUPPORTED_VERSION}\"` under [runtime], and leave PHP_AOT_PHP unset");
            return Err(Failure::new(format!("php-aot cannot build for PHP {minor}")).with_hint(hint).into());
        }
        let php_config = process::find(&format!("php-config{minor}"))
            .or_else(|| process::find("php-config"))
            .ok_or_else(|| missing("PHP's headers (php-config)", "dev"))?;
        let key = Key::of((Stamp::of(&php_config), variable("PHPRC"), std::env::var_os("PHP_INI_SCAN_DIR")));
        match cache.load::<Self>(Bucket::Packs, &key) {
            Some(pack) if pack.sources.iter().all(Stamp::is_current) => Ok(pack),
            _ => {
                let pack = Self::describe(&php_config)?;
                cache.store(Bucket::Packs, &key, &pack)?;
                Ok(pack)
            }
        }
    }

    fn describe(php_config: &Path) -> Result<Self> {
        let ask = |option: &str| process::read_text(Command::new(php_config).arg(option));
        let version = ask("--version")?;
        if !version.starts_with(&format!("{SUPPORTED_VERSION}.")) {
            return Err(
                missing(&format!("PHP {SUPPORTED_VERSION} (php-config is of {version})"), "dev").into()
            );
        }
        let php = PathBuf::from(ask("--php-binary")?);
        if !php.is_file() {
            return Err(missing("PHP's command line", "cli").into());
        }
        let prefix = PathBuf::from(ask("--prefix")?);
        let names = [
            format!("libphp{SUPPORTED_VERSION}.so"),
            format!("libphp-{SUPPORTED_VERSION}.so"),
            "libphp.so".into(),
        ];
        let library =
            (names.iter().flat_map(|name| ["lib", "lib64"].map(|folder| prefix.join(folder).join(name))))
                .find(|path| path.is_file())
                .ok_or_else(|| missing("PHP's embed library", "embed"))?;

        let code = without_tag(include_str!("describe_system.php"));
        let answer = process::read(Command::new(&php).args(["-d", "display_startup_errors=0", "-r", code]))?;
        let system: System = serde_json::from_slice(&answer)
            .with_context(|| format!("{} printed something else too", php.display()))?;
        let is_shared = |it: &Extension| system.extension_folder.join(format!("{}.so", it.name)).is_file();
        let (extensions, built_in): (_, Vec<_>) = system.extensions.into_iter().partition(is_shared);
        let programs = [php.clone(), library.clone(), system.extension_folder];
        Ok(Self {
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
        })
    }
}

/// A PHP file as code for `php -r`.
pub(crate) fn without_tag(script: &str) -> &str {
    script.trim_start_matches("<?php")
}

fn missing(what: &str, part: &str) -> Failure {
    let prefix = if part == "embed" { "lib" } else { "" };
    Failure::new(format!("cannot find {what}"))
        .with_hint(format!("on Debian or Ubuntu: apt install {prefix}php{SUPPORTED_VERSION}-{part}"))
        .with_hint(format!(
            "elsewhere: put on PATH the php-config of a PHP {SUPPORTED_VERSION} made with --enable-embed"
        ))
}
