//! `publish`, of a library.

use anyhow::Result;
use php_aot_library::{Library, Publication, Registry};
use php_aot_manifest::Project;

use crate::commands::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Library options")]
pub struct PublishOptions {
    /// A Gitea registry's URL, a folder, or the name of a repository [default: packagist]
    #[arg(long)]
    registry: Option<String>,
    /// Where the folder is served [default: as last given, else its path]
    #[arg(long, value_name = "URL", requires = "registry")]
    base_url: Option<String>,
    /// Publish files with changes that are not committed
    #[arg(long)]
    allow_dirty: bool,
    /// Make every check, and change nothing in the registry
    #[arg(long)]
    dry_run: bool,
}

impl PublishOptions {
    /// Whether the command line has a flag that only a library takes.
    pub fn is_any_given(&self) -> bool {
        self.registry.is_some() || self.allow_dirty || self.dry_run
    }

    pub fn publish(self, context: &Context, project: &Project) -> Result<()> {
        let registry = &Registry::find(self.registry.as_deref(), Some(project), &context.cwd)?;
        let library = Library::open(project, context.shell)?;
        if !self.allow_dirty {
            library.check_committed()?;
        }
        library.publish(&Publication { registry, base_url: self.base_url.as_deref(), dry_run: self.dry_run })
    }
}
