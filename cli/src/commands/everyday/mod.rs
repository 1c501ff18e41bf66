//! The commands that work on a project's own code. A script of the same name hides each of them.

mod check;
mod findings;
mod fmt;
mod lint;
mod test;

use std::process::ExitCode;

use anyhow::Result;

use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find what is sure to go wrong, without building
    #[command(after_help = "Example:\n  php-aot check --message-format json")]
    Check(check::Arguments),
    /// Check, and warn of doubtful code too
    #[command(after_help = "Example:\n  php-aot lint --fix")]
    Lint(lint::Arguments),
    /// Format the project's PHP files
    #[command(after_help = "Example:\n  php-aot fmt --check src")]
    Fmt(fmt::Arguments),
    /// Build the project's tests, and run them
    #[command(after_help = "Example:\n  php-aot test Greeter --junit target/junit.xml -- --stop-on-failure")]
    Test(test::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Check(arguments) => arguments.run(context)?,
            Self::Test(arguments) => arguments.run(context)?,
            Self::Lint(arguments) => arguments.run(context)?,
            Self::Fmt(arguments) => arguments.run(context)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Such as `1 file` or `2 files`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
