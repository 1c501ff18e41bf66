//! The commands that build and run programs.

mod build;
mod doctor;
mod program;
mod publish;
mod runtime;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use php_aot_support::{Reporter, files};

use self::build::{BuildOptions, LibraryKind, Purpose};
pub use self::program::{Program, ProgramOptions, build_and_tell};
pub use self::publish::PublishOptions;
use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile the project, or a script, to an executable
    Build {
        #[command(flatten)]
        options: BuildOptions,
        /// Make a library of what is marked for export, with its headers, in place of an executable
        #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "shared")]
        #[arg(conflicts_with_all = ["bin", "train"])]
        lib: Option<LibraryKind>,
        /// Run the program (twice), keep what that shows in a profile, and optimise with it
        #[arg(long, requires = "release", conflicts_with = "sanitize")]
        train: bool,
        /// Arguments for the training run [default: the manifest's runs, or none]
        #[arg(last = true, requires = "train")]
        arguments: Vec<OsString>,
    },
    /// Build the project, or a script, and run it
    Run {
        #[command(flatten)]
        options: BuildOptions,
        /// Arguments for the program
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Remove the project's target folder
    Clean,
    /// Check that PHP and a C++ compiler are ready for building
    Doctor,
    /// Manage the static builds of PHP that programs are published with
    #[command(subcommand)]
    Runtime(runtime::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Build { options, lib, train, arguments } => {
                let kept = lib.map_or(Purpose::Keep, Purpose::KeepAsLibrary);
                options.build(context, if train { Purpose::TrainAndKeep(arguments) } else { kept })?;
            }
            Self::Run { options, arguments } => {
                let program = options.build(context, Purpose::Run)?;
                // Taking this process's place hands over its input, signals and exit status.
                let error = std::process::Command::new(&program).args(arguments).exec();
                return Err(error).with_context(|| format!("cannot run {}", program.display()));
            }
            Self::Clean => {
                let target = context.project()?.target_dir();
                files::remove(&target)?;
                context.shell.status("Removed", &target.display().to_string());
            }
            Self::Runtime(command) => command.run(context)?,
            Self::Doctor => return doctor::run(context),
        }
        Ok(ExitCode::SUCCESS)
    }
}
