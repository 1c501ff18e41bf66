use std::path::PathBuf;

use anyhow::Result;
use php_aot_check::Inspection;
use php_aot_manifest::Project;
use php_aot_scripts::NeedsComposer;
use php_aot_sources::Selection;
use php_aot_support::Reporter;

use super::findings::FindingOptions;
use crate::commands::Context;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Files and folders [default: the project, without vendor/]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    findings: FindingOptions,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project_for(&self.paths)?;
        let project = project.as_ref();
        let files = Selection { project, paths: &self.paths, exclude: excluded(project) }.files()?;
        self.report(context, project, &files, &|_| Vec::new())
    }

    pub fn report(
        &self,
        context: &Context,
        project: Option<&Project>,
        files: &[PathBuf],
        more: Inspection,
    ) -> Result<()> {
        project.map_or(Ok(()), |project| try_to_install(context, project))?;
        let checked = php_aot_check::check(project, files, more, context.shell)?;
        self.findings.show(context, &checked, files.len())
    }
}

pub fn excluded(project: Option<&Project>) -> &[String] {
    project.map_or(&[], |project| &project.manifest.check.exclude)
}

/// Most of a check can be made without the dependencies.
fn try_to_install(context: &Context, project: &Project) -> Result<()> {
    match php_aot_dependencies::install_missing(project, context.shell) {
        Err(error) if !error.is::<NeedsComposer>() => {
            context.shell.warn(&format!("checking without the missing dependencies: {error:#}"));
            Ok(())
        }
        outcome => outcome,
    }
}
