//! The commands of everyday work on code. A script of the same name hides each of them.

mod bench;
mod check;
mod explain;
mod findings;
mod fmt;
mod lint;
mod test;
mod watch;

use std::process::ExitCode;

use anyhow::Result;

use super::Context;
use crate::Arguments;
use crate::manual::{completions, man_page};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find what is sure to go wrong, without building
    Check(check::Arguments),
    /// Check, and warn of doubtful code too
    Lint(lint::Arguments),
    /// Format the project's PHP files
    Fmt(fmt::Arguments),
    /// Build the project's tests, and run them
    Test(test::Arguments),
    /// Time the scripts in benches/ natively, under php and under its JIT
    Bench(bench::Arguments),
    /// Show what a release build makes of a function: its types, guards, slow paths and C++
    Explain(explain::Arguments),
    /// Repeat a command whenever a PHP file or the manifest changes
    Watch(watch::Arguments),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp {
        /// Changes nothing: some editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print a shell's completions for php-aot
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Check(arguments) => arguments.run(context)?,
            Self::Test(arguments) => arguments.run(context)?,
            Self::Lint(arguments) => arguments.run(context)?,
            Self::Fmt(arguments) => arguments.run(context)?,
            Self::Bench(arguments) => arguments.run(context)?,
            Self::Explain(arguments) => arguments.run(context)?,
            Self::Watch(arguments) => arguments.run(context)?,
            Self::Lsp { .. } => return php_aot_lsp::serve(),
            Self::Completions { shell } => context.shell.print(completions(shell, Arguments::described())),
            Self::Man => context.shell.print(String::from_utf8(man_page(&Arguments::described())?)?),
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Such as `1 file` or `2 files`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
