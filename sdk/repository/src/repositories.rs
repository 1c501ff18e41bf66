//! A project's repositories, in their order of priority.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use php_aot_manifest::Project;
use php_aot_registry_client::{Client, in_parallel};
use php_aot_support::Reporter;
use serde_json::Value;

use crate::catalog::Catalog;
use crate::definition::{self, Definition, Kind};
use crate::remote::{Age, Remote};
use crate::{Name, Release, artifact, path, vcs};

pub struct Repositories<'a> {
    pub(crate) client: &'a Client<'a>,
    pub(crate) reporter: &'a dyn Reporter,
    root: PathBuf,
    pub(crate) list: Vec<Repository>,
}

/// It is opened when first asked.
pub(crate) struct Repository {
    pub definition: Definition,
    pub content: OnceLock<Content>,
}

pub(crate) enum Content {
    Remote(Box<Remote>),
    Listed(Catalog),
}

impl Content {
    pub fn catalog(&self) -> &Catalog {
        match self {
            Self::Remote(remote) => &remote.inline,
            Self::Listed(catalog) => catalog,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub name: Name,
    /// Without this a repository may leave out the branches.
    pub with_branches: bool,
}

/// The releases that one repository has of a package.
pub struct Found {
    pub repository: String,
    pub releases: Vec<Arc<Release>>,
    /// Whether an earlier, canonical repository has the package too.
    pub is_hidden: bool,
}

impl<'a> Repositories<'a> {
    pub fn of(project: &Project, client: &'a Client<'a>, reporter: &'a dyn Reporter) -> Result<Self> {
        let layers = [&project.config.user_repositories, &project.manifest.package.repositories];
        Self::new(layers, project.root.clone(), client, reporter)
    }

    /// `layers` are the user's `repositories` and the project's. Paths start at `root`.
    pub fn new(
        layers: [&Value; 2],
        root: PathBuf,
        client: &'a Client<'a>,
        reporter: &'a dyn Reporter,
    ) -> Result<Self> {
        let closed = |definition| Repository { definition, content: OnceLock::new() };
        Ok(Self {
            client,
            reporter,
            root,
            list: definition::merge(layers)?.into_iter().map(closed).collect(),
        })
    }

    pub(crate) fn open<'r>(&self, repository: &'r Repository, age: Age) -> Result<&'r Content> {
        if let Some(content) = repository.content.get() {
            return Ok(content);
        }
        let definition = &repository.definition;
        let content = match definition.kind {
            Kind::Composer => Remote::open(self.client, definition, age).map(Box::new).map(Content::Remote),
            Kind::Git => vcs::read(self.client, definition, self.reporter).map(Content::Listed),
            Kind::Path => path::read(&self.root, definition).map(Content::Listed),
            Kind::Artifact => artifact::read(&self.root, definition, self.reporter).map(Content::Listed),
            Kind::Package => inline(&definition.settings["package"]).map(Content::Listed),
        };
        let content = content.with_context(|| format!("cannot use {definition}"))?;
        Ok(repository.content.get_or_init(|| content))
    }

    /// The releases that `accepts` takes, from each repository up to the first canonical one with the name.
    pub fn load(
        &self,
        wanted: &[Wanted],
        accepts: impl Fn(&Release) -> bool + Sync,
    ) -> Result<Vec<Arc<Release>>> {
        let (mut open, mut loaded) = (wanted.to_vec(), Vec::new());
        for repository in &self.list {
            let asked: Vec<_> =
                open.iter().copied().filter(|it| repository.definition.admits(it.name)).collect();
            if asked.is_empty() {
                continue;
            }
            let content = self.open(repository, Age::Current)?;
            if let Content::Remote(remote) = content {
                let files = asked.iter().flat_map(|it| remote.files_of(it.name, it.with_branches));
                let files: Vec<_> = files.filter(|url| !remote.has_fetched(url)).collect();
                let progress = self.reporter.progress("Fetching", files.len() as u64);
                in_parallel(&files, |url| {
                    let listing = remote.listing(self.client, url)?;
                    // Reading the links here spreads that work over the threads.
                    let releases = listing.iter().flat_map(|listing| &listing.releases);
                    releases.filter(|it| accepts(it)).for_each(|release| drop(release.written_links()));
                    progress
                        .advance(listing.as_ref().and_then(|it| it.names.first()).map_or("", |name| name));
                    Ok(())
                })?;
            }
            let (start, mut present) = (loaded.len(), foldhash::HashSet::default());
            for wanted in asked {
                if let Some(releases) = self.releases_in(content, wanted)? {
                    loaded.extend(releases.into_iter().filter(|release| accepts(release)));
                    present.insert(wanted.name);
                }
            }
            loaded[start..].sort_by_key(|release| release.position);
            open.retain(|it| !(repository.definition.is_canonical() && present.contains(&it.name)));
        }
        Ok(loaded)
    }

    fn releases_in(&self, content: &Content, wanted: Wanted) -> Result<Option<Vec<Arc<Release>>>> {
        match content {
            Content::Remote(remote) => remote.releases(self.client, wanted.name, wanted.with_branches),
            Content::Listed(catalog) => Ok(catalog.get(wanted.name).map(<[_]>::to_vec)),
        }
    }

    /// What every repository has of a package. This explains failures, so one that fails is passed over.
    pub fn everywhere(&self, name: Name) -> Vec<Found> {
        let (mut found, mut is_hidden) = (Vec::new(), false);
        for repository in self.list.iter().filter(|it| it.definition.admits(name)) {
            let releases = |content| self.releases_in(content, Wanted { name, with_branches: true });
            if let Ok(Some(releases)) = self.open(repository, Age::Current).and_then(releases) {
                found.push(Found { repository: repository.definition.to_string(), releases, is_hidden });
                is_hidden |= repository.definition.is_canonical();
            }
        }
        found
    }
}

impl Drop for Repositories<'_> {
    /// Freeing the releases takes a twentieth of an update, and the process usually ends next.
    fn drop(&mut self) {
        if self.list.iter().any(|repository| repository.content.get().is_some()) {
            let list = std::mem::take(&mut self.list);
            let _ = std::thread::Builder::new().spawn(move || drop(list));
        }
    }
}

fn inline(packages: &Value) -> Result<Catalog> {
    let read = |package: &Value| match package {
        Value::Object(package) => Release::from_object(package.clone()),
        _ => bail!("its `package` is neither a package nor a list of them"),
    };
    packages.as_array().map_or(std::slice::from_ref(packages), Vec::as_slice).iter().map(read).collect()
}
