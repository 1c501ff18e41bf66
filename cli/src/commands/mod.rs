//! The list of commands. Each has a module with its arguments and a `run`.

mod everyday;
mod libraries;
mod packages;
mod programs;
mod projects;
mod publish;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use php_aot_installer::ProjectGuard;
use php_aot_manifest::Project;
use php_aot_scripts::Scripts;
use php_aot_support::{Reporter, Silent};

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Programs(programs::Command),
    #[command(flatten)]
    Everyday(everyday::Command),
    #[command(flatten)]
    Publish(publish::Command),
    #[command(flatten)]
    Libraries(libraries::Command),
    #[command(flatten)]
    Packages(packages::Command),
    #[command(flatten)]
    Projects(projects::Command),
}

impl Command {
    /// The script that `words` call, if the project in `folder` has one that hides a command.
    pub fn hiding_script(words: Vec<String>, folder: &Path) -> Option<Self> {
        let name = words.first().filter(|name| everyday::Command::has_subcommand(name))?;
        // The command itself reports a broken manifest.
        let project = Project::discover(folder).ok()??;
        let scripts = Scripts { project: &project, reporter: &Silent, enabled: true, dev: true };
        let hides = scripts.find(name).is_some_and(|script| !scripts.is_running(script));
        hides.then_some(Self::Projects(projects::Command::Script(words)))
    }

    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Programs(command) => command.run(context),
            Self::Everyday(command) => command.run(context),
            Self::Publish(publish::Command::Publish(arguments)) => arguments.run(context),
            Self::Libraries(command) => command.run(context),
            Self::Packages(command) => command.run(context),
            Self::Projects(command) => command.run(context),
        }
    }
}

/// What every command is given.
pub struct Context<'a> {
    pub shell: &'a Shell,
    pub cwd: PathBuf,
}

impl Context<'_> {
    /// The project around the working folder. Its manifest's warnings are shown.
    pub fn project(&self) -> Result<Project> {
        let project = Project::containing(&self.cwd)?;
        project.manifest.warnings.iter().for_each(|warning| self.shell.problem(warning));
        Ok(project)
    }

    /// The project, which may be absent if the command was given `paths` to work on.
    pub fn project_for(&self, paths: &[PathBuf]) -> Result<Option<Project>> {
        if paths.is_empty() { self.project().map(Some) } else { self.project_if_any() }
    }

    pub fn project_if_any(&self) -> Result<Option<Project>> {
        Project::find_root(&self.cwd)?.map(|_| self.project()).transpose()
    }

    /// As [`Self::project`], after waiting for other runs in it, which may change its manifest.
    pub fn hold_project(&self) -> Result<(Project, Option<ProjectGuard>)> {
        let guard = Project::find_root(&self.cwd)?.map(|root| ProjectGuard::acquire(&root, self.shell));
        let guard = guard.transpose()?;
        Ok((self.project()?, guard))
    }
}
