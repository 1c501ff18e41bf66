//! `publish`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use php_aot_support::Failure;

use super::{Context, libraries};

// clap asks flattened commands first, and the last of those takes any name for a script's.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Publish a library to a registry
    Publish(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    library: libraries::PublishOptions,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let project = context.project()?;
        ensure!(
            self.library.is_any_given() || project.manifest.package.kind.as_deref() != Some("project"),
            Failure::new("the project is an application, and not a library")
                .with_hint("to publish its sources, name a registry with --registry")
        );
        self.library.publish(context, &project)?;
        Ok(ExitCode::SUCCESS)
    }
}
