//! `publish`, which means one thing for an application and another for a library.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use php_aot_manifest::Project;
use php_aot_support::Failure;

use super::{Context, libraries, programs};

// clap asks flattened commands first, and the last of those takes any name for a script's.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Make an application into one static executable, or send a library to a registry
    Publish(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    application: programs::PublishOptions,
    #[command(flatten)]
    library: libraries::PublishOptions,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        ensure!(
            !self.application.is_any_given() || !self.library.is_any_given(),
            Failure::new("some of these options are for an application, and some for a library")
                .with_hint("`php-aot publish --help` lists which are which")
        );
        let project = (!self.application.is_any_given()).then(|| context.project()).transpose()?;
        match project.filter(|project| self.library.is_any_given() || is_library(project)) {
            Some(project) => self.library.publish(context, &project)?,
            None => self.application.publish(context)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn is_library(project: &Project) -> bool {
    match project.manifest.package.kind.as_deref() {
        Some(kind) => kind != "project",
        None => project.programs().is_empty(),
    }
}
