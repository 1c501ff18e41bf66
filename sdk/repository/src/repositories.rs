//! A project's repositories, in their order of priority.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use php_aot_manifest::Project;
use php_aot_registry_client::{Client, in_parallel};
use php_aot_support::{Reporter, nearest};
use serde::{Deserialize, Serialize};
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
    content: OnceLock<Content>,
}

pub(crate) enum Content {
    Remote(Box<Remote>),
    Listed(Catalog),
}

impl Content {
    fn catalog(&self) -> &Catalog {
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

#[derive(Clone, Copy, PartialEq)]
pub enum SearchMode {
    Everything,
    Names,
    Vendors,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SearchHit {
    pub name: String,
    pub description: Option<String>,
    /// What else the repository says, such as `url` and `abandoned`.
    #[serde(flatten)]
    pub more: php_aot_manifest::Object,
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

    /// The packages that are known to provide or replace `name`.
    pub fn providers_of(&self, name: Name) -> Vec<String> {
        let mut providers = Vec::new();
        for content in self.list.iter().filter_map(|repository| repository.content.get()) {
            let provides = |release: &&Arc<Release>| {
                release.written_links().is_ok_and(|links| links.stand_ins().any(|link| link.target == name))
            };
            providers.extend(content.catalog().releases().filter(provides).map(|it| it.name.to_string()));
            if let Content::Remote(remote) = content
                && let Some(url) = remote.url("providers-api").filter(|_| remote.may_have(name))
                && let Ok(answer) = remote.ask(self.client, &url.replace("%package%", &name), None)
            {
                let listed = answer["providers"].as_array().into_iter().flatten();
                providers.extend(listed.filter_map(|provider| Some(provider["name"].as_str()?.into())));
            }
        }
        providers.dedup();
        providers
    }

    /// The packages that `wrong` may be a misspelling of.
    pub fn nearest_names(&self, wrong: &str) -> Vec<String> {
        let mut names = Vec::new();
        for content in self.list.iter().filter_map(|repository| self.open(repository, Age::Current).ok()) {
            names.extend(known_names(content).into_iter().map(|name| name.to_string()));
            if let Content::Remote(remote) = content
                && let Ok(Some(hits)) = self.ask_search(remote, wrong, "")
            {
                names.extend(hits.into_iter().map(|hit| hit.name));
            }
        }
        let close = nearest(wrong, names.iter().map(String::as_str));
        let has_project = |name: &&String| name.split('/').next_back() == wrong.split('/').next_back();
        let namesakes =
            names.iter().filter(has_project).map(String::as_str).filter(|name| !close.contains(name));
        close
            .iter()
            .copied()
            .chain(namesakes)
            .filter(|name| *name != wrong)
            .take(3)
            .map(String::from)
            .collect()
    }

    fn ask_search(&self, remote: &Remote, query: &str, kind: &str) -> Result<Option<Vec<SearchHit>>> {
        let Some(pattern) = remote.url("search") else { return Ok(None) };
        let encoded = |text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let url = pattern.replace("%query%", &encoded(query)).replace("%type%", &encoded(kind));
        let answer = remote.ask(self.client, &url, None)?;
        let results = answer["results"].as_array().into_iter().flatten().filter(|hit| hit["virtual"] != true);
        Ok(Some(results.filter_map(|hit| SearchHit::deserialize(hit).ok()).collect()))
    }

    /// The packages that have one of the words of `query`. `kind` limits them to one `type`.
    pub fn search(&self, query: &str, mode: SearchMode, kind: Option<&str>) -> Result<Vec<SearchHit>> {
        let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
        let fits = |text: &str| words.iter().any(|word| text.to_lowercase().contains(word));
        let mut hits = indexmap::IndexMap::new();
        for repository in &self.list {
            let content = self.open(repository, Age::Recent)?;
            let mut names = known_names(content);
            let mut found = Vec::new();
            if let Content::Remote(remote) = content {
                if mode == SearchMode::Everything
                    && let Some(answer) = self.ask_search(remote, query, kind.unwrap_or_default())?
                {
                    (found, names) = (answer, Vec::new());
                } else if let Some(url) = remote.url("list").filter(|_| names.is_empty()) {
                    let answer = remote.ask(self.client, &url, None)?;
                    let listed = answer["packageNames"].as_array().into_iter().flatten();
                    names = listed.filter_map(Value::as_str).map(Name::new).collect();
                }
            }
            for name in names {
                let package = content.catalog().get(name).and_then(|all| all.first()?.package().ok());
                let description =
                    package.as_ref().and_then(|it| it.get("description").as_str().map(String::from));
                let is_described = package.as_ref().is_some_and(|package| {
                    fits(package.description()) || package.texts("keywords").any(fits)
                });
                let hit = match mode {
                    _ if package.zip(kind).is_some_and(|(package, kind)| package.kind() != kind) => None,
                    SearchMode::Vendors => name.split('/').next().filter(|it| fits(it)).map(|it| (it, None)),
                    SearchMode::Everything if is_described => Some((name.as_str(), description)),
                    _ => fits(&name).then_some((name.as_str(), description)),
                };
                found.extend(hit.map(|(name, description)| SearchHit {
                    name: name.into(),
                    description,
                    ..SearchHit::default()
                }));
            }
            let is_admitted = |hit: &SearchHit| {
                mode == SearchMode::Vendors || repository.definition.admits(Name::new(&hit.name))
            };
            for hit in found.into_iter().filter(is_admitted) {
                hits.entry(hit.name.clone()).or_insert(hit);
            }
        }
        Ok(hits.into_values().collect())
    }
}

fn known_names(content: &Content) -> Vec<Name> {
    match content {
        Content::Remote(remote) => remote.known_names().collect(),
        Content::Listed(catalog) => catalog.names().collect(),
    }
}

fn inline(packages: &Value) -> Result<Catalog> {
    let read = |package: &Value| match package {
        Value::Object(package) => Release::from_object(package.clone()),
        _ => bail!("its `package` is neither a package nor a list of them"),
    };
    packages.as_array().map_or(std::slice::from_ref(packages), Vec::as_slice).iter().map(read).collect()
}
