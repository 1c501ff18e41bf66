//! The commands that change a project's dependencies, and those that answer questions about them.

mod audit;
mod change;
mod details;
mod flags;
mod graph;
mod licenses;
mod manifest;
mod output;
mod search;
mod show;

use std::process::ExitCode;

use anyhow::Result;
use php_aot_manifest::Project;

pub(super) use self::flags::InstallFlags;
use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install the locked packages, or resolve and lock them if there is no lock
    #[command(alias = "i")]
    Install(change::Install),
    /// Move packages to the newest versions that the manifest allows
    #[command(alias = "u", alias = "upgrade")]
    Update(change::Update),
    /// Require packages, and install them
    #[command(visible_alias = "require", alias = "r")]
    Add(change::Add),
    /// Stop requiring packages, and uninstall them
    #[command(alias = "rm", alias = "uninstall")]
    Remove(change::Remove),
    /// List the packages, or describe one
    #[command(alias = "info")]
    Show(show::Show),
    /// List the packages that have a newer version
    Outdated(show::Outdated),
    /// Show the requirements as a tree
    Tree(graph::Tree),
    /// Show what requires a package
    #[command(alias = "depends")]
    Why(graph::Why),
    /// Show what keeps a version of a package out
    #[command(alias = "prohibits")]
    WhyNot(graph::WhyNot),
    /// Look for security advisories, malware and abandoned packages
    Audit(audit::Audit),
    /// List the licences of the packages
    Licenses(licenses::Licenses),
    /// Find packages in the repositories
    Search(search::Search),
    /// Check the manifest and the lock
    Validate(manifest::Validate),
    /// Move the project to php-aot.toml or to composer.json
    Migrate(manifest::Migrate),
    /// Print the JSON Schema of php-aot.toml
    Schema,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Install(arguments) => arguments.run(context)?,
            Self::Update(arguments) => arguments.run(context)?,
            Self::Add(arguments) => arguments.run(context)?,
            Self::Remove(arguments) => arguments.run(context)?,
            Self::Show(arguments) => return arguments.run(context),
            Self::Outdated(arguments) => return show::Show::from(arguments).run(context),
            Self::Tree(arguments) => arguments.run(context)?,
            Self::Why(arguments) => return arguments.run(context, None),
            Self::WhyNot(arguments) => return arguments.run(context),
            Self::Audit(arguments) => return arguments.run(context),
            Self::Licenses(arguments) => arguments.run(context)?,
            Self::Search(arguments) => arguments.run(context)?,
            Self::Validate(arguments) => return arguments.run(context),
            Self::Migrate(arguments) => arguments.run(context)?,
            Self::Schema => context.shell.print(php_aot_manifest::schema().trim_end()),
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Context<'_> {
    /// For the commands that also work outside any project.
    fn project_or_blank(&self) -> Result<Project> {
        self.project_if_any()?.map_or_else(|| Project::blank(&self.cwd), Ok)
    }
}
