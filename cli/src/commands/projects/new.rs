//! `new` and `init`.

use std::path::Path;

use anyhow::Result;
use php_aot_scaffold::{Scaffold, check_vacant};
use php_aot_support::{Reporter, files};

use crate::commands::Context;

#[derive(clap::Args)]
pub struct Options {
    /// The kind of project: app, lib, console or native, or a folder or git URL to copy
    #[arg(long, default_value = "app")]
    template: String,
    /// The package's name, as vendor/project [default: from the user's and the folder's names]
    #[arg(long)]
    name: Option<String>,
    /// One line on what the project does
    #[arg(long)]
    description: Option<String>,
    /// The SPDX identifier of its licence
    #[arg(long)]
    license: Option<String>,
    /// The version control to set up
    #[arg(long, default_value = "git", value_parser = ["git", "none"])]
    vcs: String,
}

impl Options {
    pub fn create(&self, context: &Context, folder: &Path) -> Result<()> {
        check_vacant(folder)?;
        self.adopt(context, folder, None)
    }

    pub fn adopt(&self, context: &Context, folder: &Path, project_file: Option<&Path>) -> Result<()> {
        let scaffold = Scaffold {
            template: &self.template,
            name: self.name.as_deref(),
            description: self.description.as_deref(),
            license: self.license.as_deref(),
            with_git: self.vcs == "git",
            reporter: context.shell,
        };
        let place = files::normalize(&context.cwd.join(folder));
        let name = match project_file {
            Some(file) => scaffold.import(&context.cwd.join(file), &place)?,
            None => scaffold.create(&context.cwd, &place)?,
        };
        context.shell.status("Created", &format!("{name} in {}", folder.display()));
        Ok(())
    }
}
