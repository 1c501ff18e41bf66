//! The `php-aot` binary: arguments, progress and output.

mod arguments;
mod commands;
mod hand_over;
mod manual;
mod messages;
mod shell;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use crate::arguments::Arguments;
use crate::commands::Context;
use crate::shell::Shell;

fn main() -> ExitCode {
    let started_in = std::env::current_dir().unwrap_or_default();
    let arguments = Arguments::read(&started_in);
    let shell = Shell::new(&arguments.global.output);
    run(arguments, &shell, &started_in).unwrap_or_else(|error| shell.error(&error))
}

fn run(arguments: Arguments, shell: &Shell, started_in: &Path) -> Result<ExitCode> {
    if let Some(folder) = &arguments.global.working_dir {
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    let cwd = std::env::current_dir().context("the working folder is gone")?;
    let context = &Context { shell, cwd };
    arguments.command.run(context).or_else(|error| hand_over::recover(error, context, started_in))
}
