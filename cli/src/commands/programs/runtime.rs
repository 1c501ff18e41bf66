//! `runtime`: the static packs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use php_aot_manifest::Project;
use php_aot_packs::{Builder, PackId, Series, StaticPack, Target, UserSource, catalog};
use php_aot_support::{Failure, Reporter};
use php_aot_toolchain::{Choice, Toolchain, choose_series};

use crate::commands::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the packs that have been built, with their extensions
    List,
    /// Build a pack now, or add extensions to one
    Install {
        #[command(flatten)]
        pack: PackOptions,
        /// Extensions to build beside the default ones
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        extensions: Vec<String>,
        /// PHP's tarball, or a folder or mirror that has the tarballs [default: $PHP_AOT_SOURCE]
        #[arg(long, value_name = "FILE|URL")]
        source: Option<String>,
        /// The checksum of PHP's tarball, if it is not the pinned release
        #[arg(long, value_name = "SUM", requires = "source")]
        sha256: Option<String>,
        /// How many files to compile at once [default: the number of cores]
        #[arg(short, long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
    },
    /// Remove a pack
    Remove(PackOptions),
    /// Print the path of a pack's own `php`, building the pack if need be
    Which(PackOptions),
    /// Write a pack as one file, for another machine
    Export {
        #[command(flatten)]
        pack: PackOptions,
        /// [default: php-VERSION-TARGET.tar.gz]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Install a pack that was exported. Its code goes into your programs, so take it only from those you trust
    Import { file: PathBuf },
}

#[derive(clap::Args)]
pub struct PackOptions {
    /// 8.2 or 8.4 [default: the project's, else the system's]
    version: Option<Series>,
    /// x86_64-linux or aarch64-linux
    #[arg(long, default_value_t = Target::HOST)]
    target: Target,
}

impl PackOptions {
    fn id(&self, context: &Context) -> Result<PackId> {
        let of_project = || {
            let project = Project::discover(&context.cwd)?;
            choose_series(project.and_then(|project| project.manifest.runtime.php).as_deref())
        };
        Ok(PackId { series: self.version.map_or_else(of_project, Ok)?, target: self.target })
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let shell = context.shell;
        match self {
            Self::List => StaticPack::installed()?.iter().for_each(|pack| shell.print(describe(pack))),
            Self::Install { pack, extensions, source, sha256, jobs } => {
                let extensions: Vec<_> = extensions.iter().map(|name| name.to_lowercase()).collect();
                catalog::check(extensions.iter().map(|name| (name.as_str(), "--extensions")))?;
                let wanted =
                    catalog::with_needs(extensions.iter().map(String::as_str).chain(catalog::DEFAULTS));
                let source = UserSource { place: source.or(UserSource::from_environment().place), sha256 };
                let jobs = jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
                let pack =
                    Builder { id: pack.id(context)?, source, jobs, reporter: shell }.provide(&wanted)?;
                shell.status("Installed", &describe(&pack));
            }
            Self::Remove(pack) => {
                let id = pack.id(context)?;
                ensure!(id.remove(shell)?, not_installed(id));
                shell.status("Removed", &id.to_string());
            }
            Self::Which(pack) => {
                let defaults = catalog::DEFAULTS.map(String::from);
                shell.print(
                    Toolchain::new(Choice::Static(pack.id(context)?), &defaults, shell)?.php()?.display(),
                );
            }
            Self::Export { pack, output } => {
                let id = pack.id(context)?;
                let pack = StaticPack::open(id)?.with_context(|| not_installed(id))?;
                let output =
                    output.unwrap_or_else(|| format!("php-{}-{}.tar.gz", pack.version, pack.target).into());
                php_aot_packs::export(&pack, &context.cwd.join(&output), shell)?;
                shell.status("Exported", &output.display().to_string());
            }
            Self::Import { file } => {
                shell.status("Installed", &describe(&php_aot_packs::import(&file, shell)?))
            }
        }
        Ok(())
    }
}

fn describe(pack: &StaticPack) -> String {
    let mut extensions: Vec<_> = pack.extensions().iter().map(|extension| extension.name).collect();
    extensions.sort_unstable();
    format!("{:<8}{:<15}{}", pack.version, pack.target.to_string(), extensions.join(" "))
}

fn not_installed(id: PackId) -> Failure {
    Failure::new(format!("there is no pack of {id}"))
        .with_hint("`php-aot runtime list` shows those that there are")
}
