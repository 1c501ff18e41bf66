//! The commands that work on projects and their dependencies.

mod change;
mod flags;

use std::process::ExitCode;

use anyhow::Result;

pub(super) use self::flags::InstallFlags;
use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install the locked packages, or resolve and lock them if there is no lock
    #[command(alias = "i")]
    Install(change::Install),
    /// Move packages to the newest versions that the manifest allows
    #[command(alias = "u", alias = "upgrade")]
    Update(change::Update),
    /// Require packages, and install them
    #[command(visible_alias = "require", alias = "r")]
    Add(change::Add),
    /// Stop requiring packages, and uninstall them
    #[command(alias = "rm", alias = "uninstall")]
    Remove(change::Remove),
    /// Check the manifest
    Validate,
    /// Print the JSON Schema of php-aot.toml
    Schema,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Install(arguments) => arguments.run(context)?,
            Self::Update(arguments) => arguments.run(context)?,
            Self::Add(arguments) => arguments.run(context)?,
            Self::Remove(arguments) => arguments.run(context)?,
            Self::Validate => drop(context.project()?),
            Self::Schema => context.shell.print(php_aot_manifest::schema().trim_end()),
        }
        Ok(ExitCode::SUCCESS)
    }
}
