//! The PHP that a program is built on: the system's, or a static pack.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use php_aot_packs::{PackId, Series, StaticPack, Target, catalog};
use serde::{Deserialize, Serialize};

use crate::system::{self, SystemPack};
use crate::{Cache, Key, Stamp};

/// The command line's own settings, then those of `php.ini-production` that a script can tell, with no limit
/// on memory. Distributions set the same for their `php`.
const STATIC_SETTINGS: [(&str, &str); 14] = [
    ("html_errors", "0"),
    ("implicit_flush", "1"),
    ("max_execution_time", "0"),
    ("max_input_time", "-1"),
    ("register_argc_argv", "1"),
    ("display_errors", "0"),
    ("display_startup_errors", "0"),
    ("error_reporting", "22527"),
    ("log_errors", "1"),
    ("memory_limit", "-1"),
    ("short_open_tag", "0"),
    ("zend.assertions", "-1"),
    ("zend.exception_ignore_args", "1"),
    ("zend.exception_string_param_max_len", "0"),
];

pub struct Pack {
    /// Such as `8.2.37`.
    pub version: String,
    pub include_folders: Vec<PathBuf>,
    /// php.ini settings.
    pub settings: BTreeMap<String, String>,
    /// Those that a program may go without, each after those that it needs.
    pub extensions: Vec<Extension>,
    /// Those of PHP's own that a static pack cannot have.
    pub unavailable: Vec<Extension>,
    /// The names of those that every program has.
    pub built_in: Vec<String>,
    /// Changes when the headers or the library do.
    pub key: Key,
    pub linkage: Linkage,
}

pub enum Linkage {
    /// A program loads the system's library and extensions.
    Shared {
        php: PathBuf,
        library: PathBuf,
    },
    Static(StaticPack),
}

#[derive(Serialize, Deserialize, Hash)]
pub struct Extension {
    pub name: String,
    pub needs: Vec<String>,
    /// Its functions, classes and constants, in lower case.
    pub symbols: Vec<String>,
}

/// Which pack a build is to use. Nothing has been built yet.
pub enum Choice {
    System(Box<Pack>),
    Static(PackId),
}

/// The version that `PHP_AOT_PHP` or else the project names, or else the system's, or else the newest.
pub fn choose_series(pinned: Option<&str>) -> Result<Series> {
    Ok(Series::named(pinned)?.or_else(system::series).unwrap_or(Series::NEWEST))
}

impl Choice {
    /// For a program that runs on this machine: the system's PHP where that will do, since it needs no wait.
    pub fn for_building(cache: &Cache, pinned: Option<&str>) -> Result<Self> {
        let (named, series) = (Series::named(pinned)?, choose_series(pinned)?);
        let id = PackId { series, target: Target::HOST };
        match SystemPack::find(cache, series)? {
            Ok(system) => Ok(Self::System(Box::new(system.into()))),
            Err(_) if StaticPack::open(id)?.is_some() => Ok(Self::Static(id)),
            Err(_) if named.is_some() && named != system::series() => Ok(Self::Static(id)),
            // One package to install is quicker than a pack to build.
            Err(lack) => {
                Err(lack.with_hint(format!("or build a PHP: php-aot runtime install {series}")).into())
            }
        }
    }
}

impl Pack {
    pub(crate) fn of_static(pack: StaticPack) -> Result<Self> {
        let mut symbols = pack.symbols()?;
        let described = |(name, symbols): (String, _), needs: &[&str]| Extension {
            name,
            needs: needs.iter().map(|&need| need.into()).collect(),
            symbols: Vec::from_iter(symbols),
        };
        let extensions = catalog::extensions()
            .map(|it| described((it.name.into(), symbols.remove(it.name).unwrap_or_default()), it.needs))
            .collect();
        Ok(Self {
            version: pack.version.clone(),
            include_folders: pack.include_folders(),
            settings: STATIC_SETTINGS.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
            extensions,
            unavailable: symbols.into_iter().map(|extension| described(extension, &[])).collect(),
            built_in: catalog::CORE.map(String::from).into(),
            key: Key::of(Stamp::of(pack.core_archive())),
            linkage: Linkage::Static(pack),
        })
    }

    pub fn as_static(&self) -> Option<&StaticPack> {
        match &self.linkage {
            Linkage::Static(pack) => Some(pack),
            Linkage::Shared { .. } => None,
        }
    }

    pub fn target(&self) -> Target {
        self.as_static().map_or(Target::HOST, |pack| pack.target)
    }
}
