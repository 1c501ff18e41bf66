//! `publish`, of an application.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use php_aot_build::{Publication, Request};
use php_aot_manifest::Project;
use php_aot_packs::Target;
use php_aot_support::{Reporter, files};

use super::program::{Program, ProgramOptions, build_and_tell};
use crate::commands::Context;

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "application")]
#[command(next_help_heading = "Application options")]
pub struct PublishOptions {
    #[command(flatten)]
    program: ProgramOptions,
    /// x86_64-linux or aarch64-linux [default: this machine's]
    #[arg(long)]
    target: Option<Target>,
    /// Write the executable here [default: target/TARGET/NAME]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the files that would go in, and build nothing
    #[arg(long)]
    list: bool,
    /// Leave the text of every function body out
    #[arg(long)]
    strip_sources: bool,
    /// Also write a .tar.gz with the licences, and its checksum, beside the executable
    #[arg(long)]
    archive: bool,
    /// Always so; taken for those who are used to `build --release`
    #[arg(short, long, hide = true)]
    release: bool,
}

impl PublishOptions {
    pub fn is_any_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn publish(self, context: &Context) -> Result<()> {
        let (started, target) = (Instant::now(), self.target.unwrap_or(Target::HOST));
        let Program { project, entry, name } = self.program.find(context)?;
        let folder = project.as_ref().map_or_else(|| context.cwd.join("target"), Project::target_dir);
        let is_lone_script = project.is_none();
        let project = project.map_or_else(|| Project::blank(entry.parent().unwrap_or(&entry)), Ok)?;
        let output = match &self.output {
            Some(output) => files::normalize(&context.cwd.join(output)),
            None => folder.join(target.to_string()).join(name),
        };
        let archive = self.archive.then(|| {
            let version = project.manifest.package.version.as_ref().map(|version| format!("-{version}"));
            let name = output.file_name().unwrap_or_default().display();
            output.with_file_name(format!(
                "{name}{}-{target}.tar.gz",
                version.unwrap_or_default().replace('/', "-")
            ))
        });
        let publication = Publication {
            target,
            strip_sources: self.strip_sources,
            archive: archive.clone(),
            vendor_changes: php_aot_dependencies::without_dev(&project, context.shell)?,
            is_lone_script,
        };
        let request = Request {
            optimize: true,
            publication: Some(publication),
            ..self.program.request(context, Some(&project), entry, output)
        };
        if self.list {
            php_aot_build::list(&request, context.shell)?
                .iter()
                .for_each(|file| context.shell.print(file.display()));
            return Ok(());
        }
        build_and_tell(context, &request, &target.to_string(), started)?;
        if let Some(archive) = archive {
            context.shell.status("Archived", &files::relative(&context.cwd, &archive).display().to_string());
        }
        Ok(())
    }
}
