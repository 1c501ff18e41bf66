use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use php_aot_build::{Emit, Mode, Request};
use php_aot_manifest::Project;
use php_aot_support::{Failure, Reporter, files};
use php_aot_toolchain::{Bucket, Cache, Key};

use crate::commands::Context;

#[derive(clap::Args)]
pub struct BuildOptions {
    /// The entry script [default: the project's program]
    file: Option<PathBuf>,
    /// Choose among the project's programs
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    bin: Option<String>,
    /// Optimise: slower to build, faster to run
    #[arg(short, long)]
    release: bool,
    /// Write the executable here [default: target/debug/NAME or target/release/NAME]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many files to compile at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Fail if any function would stay bytecode
    #[arg(long)]
    deny_bytecode: bool,
    /// Write the number of native functions, and the reason for each other one, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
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

#[derive(PartialEq)]
pub enum Purpose {
    Keep,
    Run,
}

impl BuildOptions {
    /// Gives the path of the executable.
    pub fn build(self, context: &Context, purpose: Purpose) -> Result<PathBuf> {
        let started = Instant::now();
        let (project, entry, name) = match &self.file {
            Some(file) => {
                let entry = context.cwd.join(file);
                if !entry.is_file() {
                    let failure = Failure::new(format!("there is no file {}", file.display()));
                    return Err(failure.with_hint("a program's own arguments go after `--`").into());
                }
                (project_of(context, &entry)?, entry, PathBuf::from(file.file_stem().unwrap_or_default()))
            }
            None => {
                let project = context.project()?;
                let program = project.program(self.bin.as_deref())?;
                (Some(project), program.path, program.name.into())
            }
        };

        if let Some(project) = &project {
            php_aot_dependencies::install_missing(project, context.shell)?;
        }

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
            project: project.as_ref(),
            entry,
            output,
            mode: Mode { optimize: self.release, sanitize: self.sanitize },
            jobs: self.jobs.map(NonZeroUsize::get),
            deny_bytecode: self.deny_bytecode,
            report: self.report.map(|path| files::normalize(&context.cwd.join(path))),
            emit: stages.collect(),
            emit_folder: folder.join("emit"),
        };
        let report = php_aot_build::build(&request, context.shell)?;

        let shown = request.output.strip_prefix(&context.cwd).unwrap_or(&request.output).display();
        let (native, functions, seconds) = (report.native, report.functions, started.elapsed().as_secs_f64());
        let summary =
            format!("{shown} ({profile}, {native} of {functions} functions native) in {seconds:.2}s");
        context.shell.status("Finished", &summary);
        Ok(request.output)
    }
}

/// The project around a script. One in `vendor/` belongs to the project that installed it.
fn project_of(context: &Context, script: &Path) -> Result<Option<Project>> {
    let nearest = Project::find_root(script.parent().unwrap_or(script))?;
    let current = Project::find_root(&context.cwd)?;
    let is_installed = |root: &Path| {
        Project::load(root).is_ok_and(|project| files::normalize(script).starts_with(project.vendor_dir()))
    };
    let root = current.filter(|root| Some(root) != nearest.as_ref() && is_installed(root)).or(nearest);
    root.map(|root| Context { shell: context.shell, cwd: root }.project()).transpose()
}
