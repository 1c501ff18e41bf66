//! What a build is asked for.

use std::path::PathBuf;

use anyhow::Result;
use php_aot_manifest::Project;

use crate::{Emit, Library, Publication};

pub struct Request<'a> {
    /// Absent for a lone script that is not published.
    pub project: Option<&'a Project>,
    /// This and the other paths are absolute.
    pub entry: PathBuf,
    pub output: PathBuf,
    pub optimize: bool,
    pub sanitize: bool,
    /// Where training keeps what it learns. An optimised build uses it, if it is there.
    pub profile: PathBuf,
    pub shows_timings: bool,
    /// By default the manifest's, or else one for each core.
    pub jobs: Option<usize>,
    pub deny_bytecode: bool,
    pub report: Option<PathBuf>,
    pub emit: Vec<Emit>,
    /// Where `emit` writes.
    pub emit_folder: PathBuf,
    pub publication: Option<Publication>,
    /// In place of an executable.
    pub library: Option<Library>,
}

impl Request<'_> {
    pub(crate) fn strips_sources(&self) -> bool {
        self.publication.as_ref().is_some_and(|publication| publication.strip_sources)
    }

    /// What the build and its program write, which must not become part of the next build.
    pub(crate) fn products(&self) -> Vec<PathBuf> {
        let archive = self.publication.as_ref().and_then(|publication| publication.archive.clone());
        let checksum = archive.as_ref().map(|archive| archive.with_added_extension("sha256"));
        let written = self.publication.as_ref().map(|_| self.output.with_added_extension("d"));
        [
            Some(self.output.clone()),
            Some(self.profile.clone()),
            self.report.clone(),
            written,
            archive,
            checksum,
        ]
        .into_iter()
        .flatten()
        .chain(self.library.iter().flat_map(|library| library.companions(&self.output)))
        .collect()
    }

    pub(crate) fn in_thread_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let jobs = self.jobs.or_else(|| Some(self.project?.manifest.build.jobs?.get()));
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
        threads.stack_size(php_aot_syntax::STACK_SIZE).build()?.install(work)
    }
}
