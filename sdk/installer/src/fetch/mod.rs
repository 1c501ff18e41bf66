//! Gets a package's files, in two steps: into the cache, which mostly waits, then into a folder.

mod archive;
pub(crate) mod checkout;
mod download;
mod local;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use php_aot_manifest::Config;
use php_aot_package::Package;
use php_aot_registry_client::Client;
use php_aot_support::{Failure, Reporter, files};
use serde_json::Value;
use wildmatch::WildMatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    Dist,
    Source,
    /// Source for dev versions, else dist.
    Auto,
}

/// Where a package's files are once no more network is needed.
pub(crate) enum Fetched {
    Archive {
        file: PathBuf,
        is_cached: bool,
    },
    Folder(PathBuf),
    /// In the mirror of this URL.
    Commit {
        url: String,
    },
}

impl Fetched {
    pub fn is_checkout(&self) -> bool {
        matches!(self, Self::Commit { .. })
    }

    /// A guess at the work of placing it, in bytes.
    pub fn size(&self) -> u64 {
        match self {
            Self::Archive { file, .. } => file.metadata().map_or(0, |file| file.len()),
            Self::Folder(_) | Self::Commit { .. } => u64::MAX,
        }
    }
}

pub struct Fetcher<'a> {
    pub client: &'a Client<'a>,
    pub config: &'a Config,
    /// Overrides `config.preferred-install`.
    pub prefer: Option<Preference>,
    pub reporter: &'a dyn Reporter,
}

impl Fetcher<'_> {
    /// Makes the new folder `destination` a copy of the package, never a link to it.
    pub fn copy(&self, package: &Package, destination: &Path) -> Result<()> {
        match self.fetch(package, None)? {
            Fetched::Folder(source) => local::copy_package(&source, destination),
            fetched => self.place(package, &fetched, destination, destination),
        }
    }

    /// An update stays a checkout, or an archive, if `old` was one.
    pub(crate) fn fetch(&self, package: &Package, old: Option<&Package>) -> Result<Fetched> {
        let attempt = || match (package.dist(), package.source()) {
            (Some(dist), _) if dist.kind == "path" => {
                let folder = self.client.local_path(dist.url).filter(|folder| folder.is_dir());
                Ok(Fetched::Folder(folder.ok_or_else(|| anyhow!("there is no folder {}", dist.url))?))
            }
            (dist, Some(source))
                if source.kind == "git" && (dist.is_none() || self.prefers_source(package, old)) =>
            {
                download::commit(self.client, package, source)
            }
            (Some(dist), _) => download::archive(self.client, package, dist),
            (None, Some(source)) => {
                let failure = Failure::new(format!("`{}` sources are not supported, only git", source.kind));
                Err(failure.with_hint("give the package a `dist`, or install it with Composer").into())
            }
            (None, None) => bail!("it has neither a `dist` nor a `source`"),
        };
        attempt().with_context(|| format!("cannot download {package}"))
    }

    /// Makes `staged`, which will later be moved to `destination` in place of what is there.
    pub(crate) fn place(
        &self,
        package: &Package,
        fetched: &Fetched,
        staged: &Path,
        destination: &Path,
    ) -> Result<()> {
        let attempt = || {
            fs_err::create_dir_all(staged.parent().unwrap_or(staged))?;
            match fetched {
                Fetched::Archive { file, is_cached } => {
                    let unpacked = archive::unpack(package, file, staged, self.reporter);
                    // The next run downloads it again, in case the fault is this copy's.
                    if unpacked.is_err() && *is_cached {
                        files::remove(file)?;
                    }
                    unpacked
                }
                Fetched::Folder(source) => local::place(package, source, staged, destination),
                Fetched::Commit { url } => checkout::place(self, package, url, staged, destination),
            }
        };
        attempt().with_context(|| format!("cannot install {package}"))
    }

    fn prefers_source(&self, package: &Package, old: Option<&Package>) -> bool {
        let earlier = old.filter(|old| old.source().is_some() && old.get("dist")["type"] != "path");
        match earlier.and_then(|old| Some((old, old.get("installation-source").as_str()?))) {
            Some((_, "source")) => return true,
            Some((old, _)) if old.version.is_dev() || !package.version.is_dev() => return false,
            _ => {}
        }
        let configured = match self.config.get("preferred-install") {
            Value::Object(rules) => {
                let matches = |pattern: &str| WildMatch::new_case_insensitive(pattern).matches(&package.name);
                let specific = rules.iter().find(|(pattern, _)| *pattern != "*" && matches(pattern));
                specific.map(|(_, choice)| choice).or(rules.get("*")).and_then(Value::as_str)
            }
            choice => choice.as_str(),
        };
        match (self.prefer, configured) {
            (Some(Preference::Source), _) | (None, Some("source")) => true,
            (Some(Preference::Auto), _) | (None, Some("auto")) => package.version.is_dev(),
            _ => false,
        }
    }
}
