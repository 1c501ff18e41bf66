//! The commands that work on projects and their dependencies.

use std::process::ExitCode;

use anyhow::Result;

use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the manifest
    Validate,
    /// Print the JSON Schema of php-aot.toml
    Schema,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Validate => drop(context.project()?),
            Self::Schema => context.shell.print(php_aot_manifest::schema().trim_end()),
        }
        Ok(ExitCode::SUCCESS)
    }
}
