use std::path::PathBuf;

use anyhow::Result;
use php_aot_lint::{Linter, rules};
use php_aot_manifest::{Level, Linting};
use php_aot_sources::Selection;
use php_aot_support::{Reporter, files};

use super::{check, count};
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    check: check::Arguments,
    /// First apply the fixes that are safe
    #[arg(long)]
    fix: bool,
    /// List the rules, with their levels in this project
    #[arg(long, conflicts_with_all = ["fix", "paths"])]
    list: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project =
            if self.list { context.project_if_any()? } else { context.project_for(&self.check.paths)? };
        let project = project.as_ref();
        let options = project.map(|project| project.manifest.lint.clone()).unwrap_or_default();
        if self.list {
            return list(context, &options);
        }
        let linter = Linter::new(&options)?;
        let exclude = [check::excluded(project), &options.exclude].concat();
        let sources = Selection { project, paths: &self.check.paths, exclude: &exclude }.files()?;
        if self.fix {
            fix(context, &linter, &sources)?;
        }
        self.check.report(context, project, &sources, &|source| linter.findings(source))
    }
}

fn list(context: &Context, options: &Linting) -> Result<()> {
    for rule in rules(options)?.values() {
        let level = match rule.level {
            Level::Allow => "allow",
            Level::Warn => "warn",
            Level::Deny => "deny",
        };
        let summary = rule.description.split("\n\n").next().unwrap_or_default().trim().replace('\n', " ");
        context.shell.print(format!("{level:5}  {:36}  {summary}", rule.code));
    }
    Ok(())
}

fn fix(context: &Context, linter: &Linter, sources: &[PathBuf]) -> Result<()> {
    let changes = php_aot_sources::map(sources, |source| {
        let fixed = linter.fix(&source.text);
        (fixed != source.text).then(|| files::write_document(&source.path, fixed)).transpose()
    })?;
    context.shell.status("Fixed", &count(changes.into_iter().flatten().count(), "file"));
    Ok(())
}
