use std::fmt;
use std::str::FromStr;

use php_aot_support::{Failure, variable};
use serde::{Deserialize, Serialize};

/// A minor version of PHP that programs can run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Series {
    #[serde(rename = "8.2")]
    Php82,
    #[serde(rename = "8.4")]
    Php84,
}

impl Series {
    pub const ALL: [Self; 2] = [Self::Php82, Self::Php84];
    pub const NEWEST: Self = Self::Php84;

    /// The one that `PHP_AOT_PHP` names, or else the project.
    pub fn named(by_project: Option<&str>) -> Result<Option<Self>, Failure> {
        let (name, place) = match variable("PHP_AOT_PHP") {
            Some(name) => (Some(name), "PHP_AOT_PHP"),
            None => (by_project.map(String::from), "`php` under [runtime]"),
        };
        let series = name.map(|name| name.parse::<Self>()).transpose();
        series.map_err(|failure| failure.with_hint(format!("{place} names the version")))
    }

    /// A pack has this release, or a later one from Debian.
    pub fn pinned_version(self) -> &'static str {
        crate::origin::php(self).version
    }

    /// The series of a full version, such as `8.2.32`.
    pub fn of_version(version: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|series| version.starts_with(&format!("{series}.")))
    }
}

impl fmt::Display for Series {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Php82 => "8.2",
            Self::Php84 => "8.4",
        })
    }
}

impl FromStr for Series {
    type Err = Failure;

    fn from_str(name: &str) -> Result<Self, Failure> {
        Self::ALL.into_iter().find(|series| series.to_string() == name.trim()).ok_or_else(|| {
            let known = Self::ALL.map(|series| series.to_string());
            Failure::new(format!("php-aot cannot build for PHP {name}, only for {}", known.join(" and ")))
        })
    }
}
