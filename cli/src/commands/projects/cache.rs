//! `cache`.

use anyhow::Result;
use php_aot_support::Reporter;

use crate::commands::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Delete the caches
    Clean {
        /// Only package metadata, archives and git mirrors; compiled code stays
        #[arg(long)]
        packages: bool,
    },
    /// Print the folder of the caches
    Dir,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let home = php_aot_support::home()?;
        match self {
            Self::Dir => context.shell.print(home.display()),
            Self::Clean { packages } => {
                let mut folders = vec![php_aot_registry_client::cache_folder()?];
                if !packages {
                    folders.push(home.join("build"));
                }
                for folder in folders.iter().filter(|folder| folder.exists()) {
                    php_aot_support::files::remove(folder)?;
                    context.shell.status("Removed", &folder.display().to_string());
                }
            }
        }
        Ok(())
    }
}
