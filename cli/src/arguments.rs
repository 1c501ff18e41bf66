//! The command line.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::manual::add_examples;
use crate::shell::OutputOptions;

#[derive(Parser)]
#[command(version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalOptions,
}

#[derive(clap::Args)]
pub struct GlobalOptions {
    /// Run as if started in this folder
    #[arg(short = 'd', long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub working_dir: Option<PathBuf>,
    /// Run php-aot's own command, although the project has a script of that name
    #[arg(long, global = true, help_heading = "Global options")]
    builtin: bool,
    /// Never ask a question (php-aot asks none)
    #[arg(short, long, global = true, hide = true)]
    no_interaction: bool,
    #[command(flatten)]
    pub output: OutputOptions,
}

/// The command line with its command left unread, since a script takes other flags than the command that it hides.
#[derive(Parser)]
struct Unread {
    #[command(subcommand)]
    command: Words,
    #[command(flatten)]
    global: GlobalOptions,
}

#[derive(clap::Subcommand)]
enum Words {
    #[command(external_subcommand)]
    Any(Vec<String>),
}

impl Arguments {
    /// Exits if the command line is wrong.
    pub fn read(started_in: &Path) -> Self {
        let parse =
            || Self::from_arg_matches(&Self::described().get_matches()).unwrap_or_else(|error| error.exit());
        Self::of_hiding_script(started_in).unwrap_or_else(parse)
    }

    pub fn described() -> clap::Command {
        add_examples(Self::command())
    }

    fn of_hiding_script(started_in: &Path) -> Option<Self> {
        let Unread { command: Words::Any(words), global } = Unread::try_parse().ok()?;
        if global.builtin || words.iter().take_while(|word| *word != "--").any(|word| word == "--builtin") {
            return None;
        }
        let folder = started_in.join(global.working_dir.as_deref().unwrap_or(Path::new(".")));
        Some(Self { command: Command::hiding_script(words, &folder)?, global })
    }
}
