use std::path::PathBuf;

use anyhow::{Result, ensure};
use php_aot_diagnostics::Severity;
use php_aot_format::{Outcome, format_files};
use php_aot_sources::Selection;
use php_aot_support::{Failure, Reporter, files};

use super::count;
use crate::commands::Context;
use crate::messages::Subject;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders [default: the project, without vendor/]
    paths: Vec<PathBuf>,
    /// Change nothing: print a diff, and fail if there is one
    #[arg(long)]
    check: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project_for(&self.paths)?;
        let options = project.as_ref().map(|project| project.manifest.fmt.clone()).unwrap_or_default();
        let selection =
            Selection { project: project.as_ref(), paths: &self.paths, exclude: &options.exclude };
        let sources = selection.files()?;
        let (mut changed, mut broken) = (0, 0);
        for outcome in format_files(&sources, &options)? {
            match outcome {
                Outcome::Unchanged => {}
                Outcome::Refused(problem) => {
                    broken += usize::from(problem.diagnostic.severity == Severity::Error);
                    context.shell.problem(&problem);
                }
                Outcome::Changed(change) => {
                    changed += 1;
                    let name = files::relative(&context.cwd, &change.old.path);
                    if self.check && context.shell.is_json() {
                        let subject = Subject::new(&change.old.path, &change.old.text);
                        context.shell.print(subject.message(Some("layout"), &change.diagnostic()));
                    } else if self.check {
                        context.shell.print(change.diff(&name).trim_end_matches('\n'));
                    } else {
                        files::write_document(&change.old.path, &change.new)?;
                        context.shell.detail("Formatted", &name.to_string_lossy());
                    }
                }
            }
        }
        ensure!(broken == 0, "{} could not be parsed", count(broken, "file"));
        let summary = format!("{changed} of {}", count(sources.len(), "file"));
        if self.check {
            let failure = Failure::new(format!("{summary} would change"));
            ensure!(changed == 0, failure.with_hint("`php-aot fmt` makes these changes"));
            context.shell.status("Checked", &format!("the layout of {}", count(sources.len(), "file")));
        } else {
            context.shell.status("Formatted", &summary);
        }
        Ok(())
    }
}
