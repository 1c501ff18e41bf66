//! The commands that start projects, and work on them without resolving dependencies.

mod cache;
mod config;
mod create_project;
mod dump_autoload;
mod new;
mod scripts;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a project in a new folder
    New {
        folder: PathBuf,
        #[command(flatten)]
        options: new::Options,
    },
    /// Start a project in an existing folder
    Init {
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Write the manifest from a TypePHP project.yml, and list what cannot be carried over
        #[arg(long, value_name = "FILE", conflicts_with = "template")]
        from: Option<PathBuf>,
        #[command(flatten)]
        options: new::Options,
    },
    /// Start a project as a copy of a package
    CreateProject(create_project::Arguments),
    /// Show or change settings, repositories and credentials
    Config(config::Arguments),
    /// Write the autoloader again
    #[command(alias = "dumpautoload", alias = "du")]
    DumpAutoload(dump_autoload::Arguments),
    /// Run a script of the manifest
    RunScript(scripts::RunScript),
    /// Run a command that a dependency provides
    Exec(scripts::Exec),
    /// Manage the caches that projects share
    #[command(subcommand)]
    Cache(cache::Command),
    #[command(hide = true, alias = "clearcache", alias = "cc")]
    ClearCache,
    /// The name of a script, then its arguments
    #[command(external_subcommand)]
    Script(Vec<String>),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::New { folder, options } => options.create(context, &folder)?,
            Self::Init { folder, from, options } => options.adopt(context, &folder, from.as_deref())?,
            Self::CreateProject(arguments) => arguments.run(context)?,
            Self::Config(arguments) => arguments.run(context)?,
            Self::DumpAutoload(arguments) => return arguments.run(context),
            Self::RunScript(arguments) => arguments.run(context)?,
            Self::Exec(arguments) => arguments.run(context)?,
            Self::Cache(command) => command.run(context)?,
            Self::ClearCache => cache::Command::Clean { packages: true }.run(context)?,
            Self::Script(words) => scripts::run_by_name(context, &words)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
