//! Works out which parts a pack lacks, and has them built.

use std::path::Path;

use anyhow::{Context, Result};
use php_aot_support::{Failure, Reporter, process};

use crate::catalog::{self, Extension, FAMILIES, Library, PLAIN};
use crate::origin::{self, Fetcher};
use crate::pack::{extension_folder, library_folder};
use crate::recipes::{self, PhpSource};
use crate::workshop::Workshop;
use crate::{PackId, StaticPack, UserSource};

pub struct Builder<'a> {
    pub id: PackId,
    pub source: UserSource,
    /// How many files to compile at once.
    pub jobs: usize,
    pub reporter: &'a dyn Reporter,
}

impl Builder<'_> {
    /// The pack, with at least these extensions, which include their own needs.
    pub fn provide(&self, extensions: &[Extension]) -> Result<StaticPack> {
        let folder = self.id.folder()?;
        let missing = || -> Vec<_> {
            extensions.iter().copied().filter(|it| !extension_folder(&folder, it.name).exists()).collect()
        };
        if let Some(pack) = StaticPack::open(self.id)?.filter(|_| missing().is_empty()) {
            return Ok(pack);
        }
        let lock = self.id.lock(self.reporter)?;
        // The run that held the lock may have done the work.
        let (has_core, missing) = (StaticPack::open(self.id)?.is_some(), missing());
        if !has_core || !missing.is_empty() {
            let mut libraries = catalog::libraries_of(&missing);
            libraries.retain(|&library| !library_folder(&folder, library).exists());
            self.check_tools(&libraries)?;
            let workshop = Workshop::open(self, &lock)?;
            self.build(&workshop, &folder, has_core, &libraries, &missing)?;
        }
        StaticPack::open(self.id)?.context("the pack was removed while it was built")
    }

    fn check_tools(&self, libraries: &[Library]) -> Result<()> {
        self.id.target.find_compiler()?;
        let mut tools = vec![("make", "make"), ("tar", "tar"), ("xz", "xz-utils"), ("patch", "patch")];
        tools.extend(libraries.contains(&Library::OpenSsl).then_some(("perl", "perl")));
        tools.retain(|(tool, _)| process::find(tool).is_none());
        if tools.is_empty() {
            return Ok(());
        }
        let (tools, packages): (Vec<_>, Vec<_>) = tools.into_iter().unzip();
        let failure = Failure::new(format!("building {} needs {}", self.id, tools.join(", ")));
        Err(failure.with_hint(format!("on Debian or Ubuntu: apt install {}", packages.join(" "))).into())
    }

    fn build(
        &self,
        workshop: &Workshop,
        pack: &Path,
        has_core: bool,
        libraries: &[Library],
        extensions: &[Extension],
    ) -> Result<()> {
        // All is fetched first, so that a missing source is known before the long wait.
        let fetcher = Fetcher::new(&self.source, workshop.folder(), self.reporter);
        let tarball = if has_core {
            pack.join("core/source")
        } else {
            fetcher.fetch(origin::php(self.id.series))?.tarball
        };
        let sources: Vec<_> = libraries
            .iter()
            .map(|&library| fetcher.fetch(origin::library(library)))
            .collect::<Result<_>>()?;
        let php = PhpSource::unpack(workshop, &tarball, self.id.series)?;

        for (&library, source) in libraries.iter().zip(&sources).rev() {
            self.announce(&format!("{} {}", library.name(), source.version));
            workshop.make_part(&library_folder(pack, library), |out| {
                recipes::build_library(workshop, library, source, out)
            })?;
        }
        for family in FAMILIES {
            let members: Vec<_> =
                extensions.iter().filter(|it| it.family == family).map(|it| it.name).collect();
            let with_core = !has_core && *family == PLAIN;
            if members.is_empty() && !with_core {
                continue;
            }
            let parts: Vec<_> = with_core.then_some("the core").into_iter().chain(members.clone()).collect();
            self.announce(&format!("{} of PHP {}", parts.join(", "), php.version));
            let configured = php.configure(family)?;
            configured.compile(with_core, &members)?;
            if with_core {
                workshop.make_part(&pack.join("core"), |out| configured.gather_core(&tarball, out))?;
            }
            for name in members {
                workshop
                    .make_part(&extension_folder(pack, name), |out| configured.gather_extension(name, out))?;
            }
        }
        Ok(())
    }

    fn announce(&self, what: &str) {
        self.reporter.status("Building", &format!("{what} for {} (once)", self.id.target));
    }
}
