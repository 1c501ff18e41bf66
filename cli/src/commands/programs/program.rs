//! What `build`, `run` and `publish` share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use php_aot_build::Request;
use php_aot_manifest::Project;
use php_aot_support::{Failure, Reporter, files};

use crate::commands::Context;

#[derive(clap::Args, Default, PartialEq)]
pub struct ProgramOptions {
    /// The entry script [default: the project's program]
    file: Option<PathBuf>,
    /// Choose among the project's programs
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    bin: Option<String>,
    /// How many files to compile at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Fail if any function would stay bytecode
    #[arg(long)]
    deny_bytecode: bool,
    /// Write the number of native functions, and the reason for each other one, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Show how long each step took, and the slowest files
    #[arg(long)]
    timings: bool,
}

pub struct Program {
    /// Absent for a lone script.
    pub project: Option<Project>,
    pub entry: PathBuf,
    pub name: PathBuf,
}

impl ProgramOptions {
    pub fn choosing(file: Option<PathBuf>, bin: Option<String>) -> Self {
        Self { file, bin, ..Self::default() }
    }

    /// Installs the dependencies that are missing too.
    pub fn find(&self, context: &Context) -> Result<Program> {
        let program = match &self.file {
            Some(file) => {
                let entry = context.cwd.join(file);
                if !entry.is_file() {
                    let failure = Failure::new(format!("there is no file {}", file.display()));
                    return Err(failure.with_hint("a program's own arguments go after `--`").into());
                }
                let name = file.file_stem().unwrap_or_default().into();
                Program { project: project_of(context, &entry)?, entry, name }
            }
            None => {
                let project = context.project()?;
                let program = project.program(self.bin.as_deref())?;
                Program { project: Some(project), entry: program.path, name: program.name.into() }
            }
        };
        if let Some(project) = &program.project {
            php_aot_dependencies::install_missing(project, context.shell)?;
        }
        Ok(program)
    }

    /// As [`Self::find`], for the script that starts a library.
    pub fn find_library(&self, context: &Context) -> Result<Program> {
        let mut program = if self.file.is_some() {
            self.find(context)?
        } else {
            let project = context.project()?;
            php_aot_dependencies::install_missing(&project, context.shell)?;
            let script = project.manifest.lib.path.as_ref().map(|path| project.root.join(path));
            let entry = script.unwrap_or_else(|| project.vendor_dir().join("autoload.php"));
            Program { name: project.short_name().into(), project: Some(project), entry }
        };
        let named = program.project.as_ref().and_then(|project| project.manifest.lib.name.as_ref());
        program.name = named.map_or(program.name, Into::into);
        Ok(program)
    }

    /// For a debug build, with no more than these options ask for.
    pub fn request<'a>(
        &self,
        context: &Context,
        project: Option<&'a Project>,
        entry: PathBuf,
        output: PathBuf,
    ) -> Request<'a> {
        Request {
            project,
            profile: project.map_or_else(
                || entry.with_extension("profile"),
                |project| project.root.join("php-aot.profile"),
            ),
            entry,
            output,
            optimize: false,
            sanitize: false,
            shows_timings: self.timings,
            jobs: self.jobs.map(NonZeroUsize::get),
            deny_bytecode: self.deny_bytecode,
            report: self.report.as_ref().map(|path| files::normalize(&context.cwd.join(path))),
            emit: Vec::new(),
            emit_folder: PathBuf::new(),
            publication: None,
            library: None,
        }
    }
}

/// `kind` is the profile or the target.
pub fn build_and_tell(context: &Context, request: &Request, kind: &str, started: Instant) -> Result<()> {
    let report = php_aot_build::build(request, context.shell)?;
    let shown = request.output.strip_prefix(&context.cwd).unwrap_or(&request.output).display();
    let (native, functions, seconds) = (report.native, report.functions, started.elapsed().as_secs_f64());
    let summary = format!("{shown} ({kind}, {native} of {functions} functions native) in {seconds:.2}s");
    context.shell.status("Finished", &summary);
    Ok(())
}

/// The project around a script. One in `vendor/` belongs to the project that installed it.
fn project_of(context: &Context, script: &Path) -> Result<Option<Project>> {
    let nearest = Project::find_root(script.parent().unwrap_or(script))?;
    let current = Project::find_root(&context.cwd)?;
    let is_installed = |root: &Path| {
        Project::load(root).is_ok_and(|project| files::normalize(script).starts_with(project.vendor_dir()))
    };
    let outer = nearest.iter().flat_map(|root| root.ancestors().skip(1));
    let mut owners = current.iter().map(PathBuf::as_path).chain(outer);
    let root = owners.find(|root| is_installed(root)).map(Path::to_owned).or(nearest);
    root.map(|root| Context { shell: context.shell, cwd: root }.project()).transpose()
}
