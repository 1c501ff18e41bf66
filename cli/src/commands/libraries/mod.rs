//! The commands that bring a library to those who install it.

mod login;
mod package;
mod publish;

use std::process::ExitCode;

use anyhow::Result;

pub use self::publish::PublishOptions;
use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Pack a library into a zip file in target/package
    Package(package::Arguments),
    /// Keep a registry's token in the user's auth.json
    Login(login::Login),
    /// Remove a registry's token from the user's auth.json
    Logout(login::RegistryOption),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Package(arguments) => arguments.run(context)?,
            Self::Login(arguments) => arguments.run(context)?,
            Self::Logout(registry) => login::log_out(context, &registry)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
