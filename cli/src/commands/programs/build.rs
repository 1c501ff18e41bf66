use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use php_aot_build::{Emit, Library, Request};
use php_aot_manifest::Project;
use php_aot_support::files;
use php_aot_toolchain::{Bucket, Cache, Key};

use super::program::{Program, ProgramOptions, build_and_tell};
use crate::commands::Context;

#[derive(clap::Args)]
pub struct BuildOptions {
    #[command(flatten)]
    program: ProgramOptions,
    /// Optimise: slower to build, faster to run
    #[arg(short, long)]
    release: bool,
    /// Write the executable here [default: target/debug/NAME or target/release/NAME]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a stage's output for each file, under target/debug or target/release
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    emit: Vec<Stage>,
    /// Build with AddressSanitizer and UndefinedBehaviorSanitizer
    #[arg(long)]
    sanitize: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    Ir,
    Cpp,
    Skeleton,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum LibraryKind {
    Shared,
    Static,
}

#[derive(PartialEq)]
pub enum Purpose {
    Keep,
    KeepAsLibrary(LibraryKind),
    /// On these arguments, or else on those in the manifest.
    TrainAndKeep(Vec<OsString>),
    Run,
}

impl BuildOptions {
    /// Gives the path of the executable.
    pub fn build(self, context: &Context, purpose: Purpose) -> Result<PathBuf> {
        let started = Instant::now();
        let kind = if let Purpose::KeepAsLibrary(kind) = purpose { Some(kind) } else { None };
        let Program { project, entry, name } =
            if kind.is_some() { self.program.find_library(context)? } else { self.program.find(context)? };
        let library = kind.map(|kind| Library::new(&name.to_string_lossy(), kind == LibraryKind::Static));
        let name = library.as_ref().map_or(name, |library| library.file_name().into());
        let profile = if self.release { "release" } else { "debug" };
        let folder =
            project.as_ref().map_or_else(|| context.cwd.join("target"), Project::target_dir).join(profile);
        let output = match self.output {
            Some(output) => files::normalize(&context.cwd.join(output)),
            // Running a lone script leaves nothing in the user's folder.
            None if project.is_none() && purpose == Purpose::Run => {
                Cache::of_user()?.path(Bucket::Scripts, &Key::of((&entry, profile, self.sanitize))).join(name)
            }
            None => folder.join(name),
        };
        let stages = self.emit.iter().map(|stage| match stage {
            Stage::Ir => Emit::Ir,
            Stage::Cpp => Emit::Cpp,
            Stage::Skeleton => Emit::Skeleton,
        });
        let request = Request {
            optimize: self.release,
            sanitize: self.sanitize,
            library,
            emit: stages.collect(),
            emit_folder: folder.join("emit"),
            ..self.program.request(context, project.as_ref(), entry, output)
        };
        if let Purpose::TrainAndKeep(arguments) = purpose {
            php_aot_build::train(&request, &training_runs(arguments, project.as_ref()), context.shell)?;
        }
        build_and_tell(context, &request, profile, started)?;
        Ok(request.output)
    }
}

fn training_runs(arguments: Vec<OsString>, project: Option<&Project>) -> Vec<Vec<OsString>> {
    match project.map(|project| &project.manifest.profile.release.training) {
        Some(runs) if arguments.is_empty() && !runs.is_empty() => {
            runs.iter().map(|run| run.iter().map(Into::into).collect()).collect()
        }
        _ => vec![arguments],
    }
}
