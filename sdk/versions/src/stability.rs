//! How finished a release is.

use std::fmt;
use std::str::FromStr;

use crate::ParseError;
use crate::grammar::Suffix;

/// The less stable is the greater. The numbers are those of a lock's `stability-flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stability {
    #[default]
    Stable = 0,
    Rc = 5,
    Beta = 10,
    Alpha = 15,
    Dev = 20,
}

impl Stability {
    pub const ALL: [Self; 5] = [Self::Stable, Self::Rc, Self::Beta, Self::Alpha, Self::Dev];

    /// The stability that the end of a version, or of a constraint on one, spells out.
    pub fn of(text: &str) -> Self {
        if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return Self::Stable;
        }
        let text = text.split('#').next().unwrap_or(text);
        if text.starts_with("dev-") || text.ends_with("-dev") {
            return Self::Dev;
        }
        let text = text.split('+').next().unwrap_or(text);
        match text.char_indices().find_map(|(at, _)| Suffix::parse(&text[at..])) {
            Some(Suffix { dev: true, .. }) => Self::Dev,
            Some(Suffix { label, .. }) => label.parse().unwrap_or_default(),
            None => Self::Stable,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Rc => "RC",
            Self::Beta => "beta",
            Self::Alpha => "alpha",
            Self::Dev => "dev",
        }
    }
}

impl FromStr for Stability {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let known = Self::ALL.into_iter().find(|stability| stability.as_str().eq_ignore_ascii_case(text));
        known.ok_or_else(|| ParseError::new(text, "one of stable, RC, beta, alpha and dev"))
    }
}

impl fmt::Display for Stability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
