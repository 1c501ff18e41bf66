//! Composer's versions and version constraints, which are not SemVer.

mod constraint;
mod grammar;
mod range;
mod stability;
mod version;

use std::fmt;

pub use constraint::{Bound, Constraint, Interval};
pub use range::{MAX_CONSTRAINT_BYTES, terms};
pub use stability::Stability;
pub use version::Version;

/// Text that is not the version, constraint or stability that it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub text: String,
    expected: &'static str,
}

impl ParseError {
    fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text.chars().take(200).collect(), expected }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` is not {}", self.text, self.expected)
    }
}

impl std::error::Error for ParseError {}
