//! `create-project`.

use std::path::PathBuf;

use anyhow::Result;
use php_aot_dependencies::{Options, Requirement};
use php_aot_scaffold::FromPackage;
use php_aot_support::{files, switch};
use serde_json::{Value, json};

use crate::commands::Context;
use crate::commands::packages::InstallFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// As NAME or NAME:CONSTRAINT
    package: String,
    /// An empty or new folder [default: the package's name without its vendor]
    folder: Option<PathBuf>,
    /// A constraint on the package's version [default: the newest]
    #[arg(id = "constraint", value_name = "VERSION")]
    version: Option<String>,
    /// The least stable version to accept
    #[arg(short, long)]
    stability: Option<String>,
    /// Look for the package here: the URL of a Composer repository, or a definition in JSON
    #[arg(long, alias = "repository-url", value_name = "URL|JSON", value_parser = definition)]
    repository: Vec<Value>,
    /// Put those repositories in the new manifest, and drop the package's lock
    #[arg(long)]
    add_repository: bool,
    /// Keep .git, if the package comes from source
    #[arg(long)]
    keep_vcs: bool,
    /// Remove .git (the default)
    #[arg(long, conflicts_with = "keep_vcs")]
    remove_vcs: bool,
    /// Allow plain HTTP for the package itself
    #[arg(long)]
    no_secure_http: bool,
    /// Do not install the dependencies
    #[arg(long)]
    no_install: bool,
    /// Leave out dev packages
    #[arg(long)]
    no_dev: bool,
    /// Do not look for advisories afterwards
    #[arg(long)]
    no_audit: bool,
    #[command(flatten)]
    flags: InstallFlags,
}

fn definition(text: &str) -> serde_json::Result<Value> {
    if text.starts_with('{') { text.parse() } else { Ok(json!({"type": "composer", "url": text})) }
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut requirement = Requirement::parse(&self.package);
        requirement.constraint = self.version.or(requirement.constraint);
        let folder = self.folder.unwrap_or_else(|| requirement.name.rsplit('/').take(1).collect());
        let audit = !self.no_audit && !switch("COMPOSER_NO_AUDIT");
        let options = &Options { no_install: self.no_install, audit, ..self.flags.options(self.no_dev) };
        anyhow::ensure!(!options.install.dry_run, "`create-project` has no dry run");
        let project = FromPackage {
            requirement,
            stability: self.stability.map(|word| word.parse()).transpose()?,
            repositories: self.repository,
            keeps_repositories: self.add_repository,
            keeps_git: self.keep_vcs,
            allows_http: self.no_secure_http,
            options,
            reporter: context.shell,
        };
        project.create(&context.cwd, &files::normalize(&context.cwd.join(folder)))
    }
}
