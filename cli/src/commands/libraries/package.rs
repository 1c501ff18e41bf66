//! `package`.

use anyhow::Result;
use php_aot_library::Library;

use crate::commands::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print the files that would go in, and write nothing
    #[arg(short, long)]
    list: bool,
    /// Pack files with changes that are not committed
    #[arg(long)]
    allow_dirty: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project()?;
        let library = Library::open(&project, context.shell)?;
        if self.list {
            library.list()?.iter().for_each(|path| context.shell.print(path));
            return Ok(());
        }
        if !self.allow_dirty {
            library.check_committed()?;
        }
        let archive = library.package()?;
        context.shell.print(archive.strip_prefix(&context.cwd).unwrap_or(&archive).display());
        Ok(())
    }
}
