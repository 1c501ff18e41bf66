//! The `php-aot` binary: arguments, progress and output.

mod commands;
mod hand_over;
mod shell;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::Parser;

use crate::commands::{Command, Context};
use crate::shell::{OutputOptions, Shell};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Run as if started in this folder
    #[arg(short = 'd', long, global = true, value_name = "DIR", help_heading = "Global options")]
    working_dir: Option<PathBuf>,
    /// Never ask a question (php-aot asks none)
    #[arg(short, long, global = true, hide = true)]
    no_interaction: bool,
    #[command(flatten)]
    output: OutputOptions,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let shell = Shell::new(&arguments.output);
    run(arguments, &shell).unwrap_or_else(|error| shell.error(&error))
}

fn run(arguments: Arguments, shell: &Shell) -> Result<ExitCode> {
    if let Some(folder) = &arguments.working_dir {
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    let cwd = std::env::current_dir().context("the working folder is gone")?;
    let context = &Context { shell, cwd };
    arguments.command.run(context).or_else(|error| hand_over::recover(error, context))
}
