use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use php_aot_build::Request;
use php_aot_manifest::Project;
use php_aot_support::{Reporter, files};
use php_aot_test::{Launcher, Options, Scripts, Suite, under_test};
use php_aot_toolchain::Interpreter;

use super::count;
use crate::commands::Context;
use crate::commands::programs::{ProgramOptions, build_and_tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the tests that match: PHPUnit's pattern, or a part of a script's path
    #[arg(value_name = "FILTER")]
    pattern: Option<String>,
    /// The same, as PHPUnit spells it
    #[arg(long, conflicts_with = "pattern")]
    filter: Option<String>,
    /// Run the tests with php, and build nothing
    #[arg(long)]
    interpreted: bool,
    /// Test optimised code
    #[arg(short, long, conflicts_with = "interpreted")]
    release: bool,
    /// Write the results as JUnit XML
    #[arg(long, alias = "log-junit", value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Arguments for PHPUnit, or for each script
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = under_test(context.project()?);
        php_aot_dependencies::install_missing(&project, context.shell)?;
        let junit = self.junit.map(|path| files::normalize(&context.cwd.join(path)));
        let options = Options { filter: self.pattern.or(self.filter), junit, arguments: self.arguments };
        let suite = Suite::find(&project, &options)?;
        let launcher: Launcher = if self.interpreted {
            &interpreted(&project, suite.entry())?
        } else {
            &compiled(context, &project, suite.entry(), self.release)?
        };
        match &suite {
            Suite::PhpUnit(phpunit) => phpunit.run(launcher),
            Suite::Scripts(scripts) => run_scripts(context, scripts, launcher),
        }
    }
}

fn interpreted(project: &Project, entry: PathBuf) -> Result<impl Fn() -> Command> {
    let runtime = &project.manifest.runtime;
    let php = Interpreter::exactly(runtime.php.as_deref())?;
    Ok(move || {
        let mut command = php.command(runtime.ini_lines());
        command.arg(&entry);
        command
    })
}

fn compiled(
    context: &Context,
    project: &Project,
    entry: PathBuf,
    optimize: bool,
) -> Result<impl Fn() -> Command> {
    let profile = if optimize { "release" } else { "debug" };
    let output = project.target_dir().join(profile).join(format!("{}-tests", project.short_name()));
    let request =
        Request { optimize, ..ProgramOptions::default().request(context, Some(project), entry, output) };
    build_and_tell(context, &request, profile, Instant::now())?;
    Ok(move || Command::new(&request.output))
}

fn run_scripts(context: &Context, scripts: &Scripts, launcher: Launcher) -> Result<()> {
    let shell = context.shell;
    let outcomes = scripts.run(launcher, |outcome| {
        if !outcome.status.success() {
            shell.print(format!("test {} ... FAILED ({})\n{}", outcome.name, outcome.status, outcome.output));
        } else if !shell.is_quiet() {
            shell.print(format!("test {} ... ok", outcome.name));
            outcome.output.lines().for_each(|line| shell.detail("Printed", line));
        }
    })?;
    let (failed, total) =
        (outcomes.iter().filter(|it| !it.status.success()).count(), count(outcomes.len(), "test"));
    ensure!(failed == 0, "{failed} of {total} failed");
    shell.status("Passed", &total);
    Ok(())
}
