//! `validate` and `migrate`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use php_aot_dependencies::{Options, Session, Topic, manifest_remarks};
use php_aot_installer::ProjectGuard;
use php_aot_manifest::{Document, Format, Project};
use php_aot_support::{Failure, Reporter};

use crate::commands::Context;

/// Composer's exit statuses. Warnings give 1, with `--strict`.
const INVALID_EXIT_CODE: u8 = 2;
const NO_MANIFEST_EXIT_CODE: u8 = 3;

#[derive(clap::Args)]
pub struct Validate {
    /// The manifest [default: the project's]
    file: Option<PathBuf>,
    /// Accept constraints that are too loose or too strict
    #[arg(long)]
    no_check_all: bool,
    /// Only warn of a lock that is out of date
    #[arg(long, overrides_with = "check_lock")]
    no_check_lock: bool,
    /// Fail on a lock that is out of date (the default)
    #[arg(long, hide = true)]
    check_lock: bool,
    /// Accept a manifest that cannot be published
    #[arg(long)]
    no_check_publish: bool,
    /// Accept a `version` key
    #[arg(long)]
    no_check_version: bool,
    /// Exit with 1 on a warning
    #[arg(long)]
    strict: bool,
}

impl Validate {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let file = self.file.as_ref().map(|file| context.cwd.join(file));
        if file.as_ref().map_or(Project::find_root(&context.cwd)?.is_none(), |file| !file.is_file()) {
            bail!(Failure::new("there is no manifest to check").with_exit_code(NO_MANIFEST_EXIT_CODE));
        }
        self.check(context, file).or_else(|error| {
            context.shell.error(&error);
            Ok(INVALID_EXIT_CODE.into())
        })
    }

    fn check(&self, context: &Context, file: Option<PathBuf>) -> Result<ExitCode> {
        let format = |file: &PathBuf| {
            if file.extension().is_some_and(|it| it == "toml") { Format::Toml } else { Format::Json }
        };
        let project = match file.map(|file| Document::read(&file, format(&file))).transpose()?.flatten() {
            Some(document) => {
                Project::with_document(document.path.clone().parent().unwrap_or(&context.cwd), document)?
            }
            None => Project::containing(&context.cwd)?,
        };
        let manifest = &project.manifest;
        manifest.warnings.iter().for_each(|warning| context.shell.problem(warning));
        let options = Options::default();
        let session = Session::new(&project, &options, context.shell)?;
        session.platform()?;
        session.repositories()?;

        let is_application =
            manifest.document.format == Format::Toml && manifest.package.kind.as_deref() == Some("project");
        let is_published = !is_application && !self.no_check_publish;
        let (mut errors, mut warnings) = (Vec::new(), manifest.warnings.len());
        for remark in manifest_remarks(manifest).into_iter().chain(session.lock_remarks()?) {
            match remark.topic {
                Topic::Publishing if !is_published => {}
                Topic::Constraints if self.no_check_all => {}
                Topic::Version if self.no_check_version => {}
                Topic::Lock if self.no_check_lock => context.shell.warn(&remark.text),
                Topic::Publishing | Topic::Lock => errors.push(remark.text),
                _ => {
                    context.shell.warn(&remark.text);
                    warnings += 1;
                }
            }
        }
        let name = manifest.document.path.file_name().unwrap_or_default().display();
        if !errors.is_empty() {
            bail!("{name} does not pass\n  {}", errors.join("\n  "));
        }
        context.shell.status("Valid", &name.to_string());
        Ok(u8::from(self.strict && warnings > 0).into())
    }
}

#[derive(clap::Args)]
pub struct Migrate {
    /// php-aot.toml or composer.json
    #[arg(long, value_name = "MANIFEST", value_parser = ["toml", "composer"])]
    to: String,
}

impl Migrate {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project()?;
        let _guard = ProjectGuard::acquire(&project.root, context.shell)?;
        let migrated = php_aot_dependencies::migrate(
            &project,
            if self.to == "toml" { Format::Toml } else { Format::Json },
        )?;
        let [from, to] = [&project, &migrated]
            .map(|it| it.manifest.document.path.file_name().unwrap_or_default().display());
        context.shell.status("Migrated", &format!("from {from} to {to}"));
        Ok(())
    }
}
