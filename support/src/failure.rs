//! The two errors that the command line shows specially. Both travel inside `anyhow::Error`.

use std::fmt;
use std::path::PathBuf;

use php_aot_diagnostics::Diagnostic;

/// An error with a way out, or with an exit status of its own.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    pub hints: Vec<String>,
    pub exit_code: u8,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new(), exit_code: 1 }
    }

    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    #[must_use]
    pub fn with_exit_code(self, exit_code: u8) -> Self {
        Self { exit_code, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// A diagnostic together with its file, shown as a snippet.
#[derive(Clone, Debug)]
pub struct SourceProblem {
    pub diagnostic: Diagnostic,
    pub path: PathBuf,
    pub source: Vec<u8>,
}

impl fmt::Display for SourceProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.diagnostic.message)
    }
}

impl std::error::Error for SourceProblem {}
