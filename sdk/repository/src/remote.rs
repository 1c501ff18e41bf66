//! A repository of type `composer`: version 2 of the protocol, and the older forms.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::HashMap;
use php_aot_manifest::Object;
use php_aot_package::matches_pattern;
use php_aot_registry_client::{Client, Request, cache_folder, cache_key, in_parallel, without_credentials};
use php_aot_support::{Failure, files};
use serde_json::{Value, json};

use crate::catalog::Catalog;
use crate::definition::Definition;
use crate::listing::Listing;
use crate::{Name, Release};

/// How long `packages.json` is trusted, where only its notices matter.
const INDEX_LIFETIME: Duration = Duration::from_secs(600);
const MAX_INCLUDE_DEPTH: usize = 8;

pub(crate) struct Remote {
    /// The folder of `packages.json`.
    base: String,
    options: Value,
    /// The keys of `packages.json`, less `packages`.
    pub index: Value,
    /// The packages that it and its `includes` spell out.
    pub inline: Catalog,
    /// The hashes that version 1 puts in the URL of each package's file.
    provider_hashes: HashMap<Name, String>,
    additions: Arc<OnceLock<Additions>>,
    fetched: Mutex<HashMap<String, Option<Arc<Listing>>>>,
}

/// How current `packages.json` has to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Age {
    Current,
    Recent,
}

impl Remote {
    pub fn open(client: &Client, definition: &Definition, age: Age) -> Result<Self> {
        let url = full_url(client, &definition.url);
        let (base, index_url) = match url.rsplit_once('/') {
            Some((base, file)) if file.contains(".json") => (base.to_owned(), url.clone()),
            _ => (url.clone(), format!("{url}/packages.json")),
        };
        let mut remote = Self {
            base,
            options: definition.settings["options"].clone(),
            index: Value::Null,
            inline: Catalog::default(),
            provider_hashes: HashMap::default(),
            additions: Arc::default(),
            fetched: Mutex::default(),
        };
        let index = remote.parse(&index_url, remote.fetch_index(client, &index_url, age)?)?;
        remote.index = remote.include(client, index, 0)?.into();
        if remote.url("metadata-url").is_none() {
            remote.list_providers(client, &remote.index.clone(), 0)?;
        }
        remote.additions.get_or_init(|| Additions::of(&remote));
        Ok(remote)
    }

    fn fetch_index(&self, client: &Client, url: &str, age: Age) -> Result<Vec<u8>> {
        if client.local_path(url).is_some() {
            return self.fetch_present(client, url);
        }
        let copy = cache_folder()?.join("indexes-v1").join(cache_key(&without_credentials(url)));
        let elapsed = || copy.metadata().ok()?.modified().ok()?.elapsed().ok();
        if age == Age::Recent && elapsed().is_some_and(|elapsed| elapsed < INDEX_LIFETIME) {
            return Ok(fs_err::read(copy)?);
        }
        let body = self.fetch_present(client, url)?;
        // Without the copy, the next run only asks the server again.
        let _ = files::write(&copy, &body);
        Ok(body)
    }

    pub fn request<'a>(&'a self, url: &'a str) -> Request<'a> {
        let has_same_host = url.split('/').take(3).eq(self.base.split('/').take(3));
        if has_same_host { Request::new(url).with_options(&self.options) } else { Request::new(url) }
    }

    fn fetch_present(&self, client: &Client, url: &str) -> Result<Vec<u8>> {
        client.get(self.request(url))?.ok_or_else(|| missing(url))
    }

    /// The answer of one of the repository's APIs.
    pub fn ask(&self, client: &Client, url: &str, form: Option<&[(&str, &str)]>) -> Result<Value> {
        let request = form.map_or(self.request(url), |form| self.request(url).with_form(form));
        serde_json::from_slice(&client.get(request)?.ok_or_else(|| missing(url))?)
            .with_context(|| unreadable(url))
    }

    fn parse(&self, url: &str, body: Vec<u8>) -> Result<Listing> {
        Listing::parse(body, &self.additions).with_context(|| unreadable(url))
    }

    /// Takes in the packages of a file and of those that it includes, and gives its other keys.
    fn include(&mut self, client: &Client, listing: Listing, depth: usize) -> Result<Object> {
        ensure!(depth < MAX_INCLUDE_DEPTH, "its `includes` are nested more than {MAX_INCLUDE_DEPTH} deep");
        listing.releases.into_iter().for_each(|release| self.inline.add(release));
        let paths =
            listing.rest.get("includes").and_then(Value::as_object).into_iter().flat_map(Object::keys);
        let urls: Vec<_> = paths.map(|path| self.absolute(path)).collect();
        for included in in_parallel(&urls, |url| self.parse(url, self.fetch_present(client, url)?))? {
            self.include(client, included, depth + 1)?;
        }
        Ok(listing.rest)
    }

    fn list_providers(&mut self, client: &Client, file: &Value, depth: usize) -> Result<()> {
        ensure!(
            depth < MAX_INCLUDE_DEPTH,
            "its `provider-includes` are nested more than {MAX_INCLUDE_DEPTH} deep"
        );
        let hashes = |key: &str| {
            let entries = file[key].as_object().into_iter().flatten();
            entries.map(|(name, entry)| (name, entry["sha256"].as_str().unwrap_or_default()))
        };
        self.provider_hashes.extend(hashes("providers").map(|(name, hash)| (Name::new(name), hash.into())));
        let urls: Vec<_> = hashes("provider-includes")
            .map(|(path, hash)| self.absolute(&path.replace("%hash%", hash)))
            .collect();
        let included = in_parallel(&urls, |url| self.ask(client, url, None))?;
        included.iter().try_for_each(|file| self.list_providers(client, file, depth + 1))
    }

    /// A URL that `packages.json` gives.
    pub fn url(&self, key: &str) -> Option<String> {
        self.index[key].as_str().filter(|url| !url.is_empty()).map(|url| self.absolute(url))
    }

    pub fn absolute(&self, url: &str) -> String {
        match url {
            _ if url.contains("://") => url.into(),
            _ if url.starts_with('/') => self.base.split('/').take(3).collect::<Vec<_>>().join("/") + url,
            _ => format!("{}/{url}", self.base),
        }
    }

    /// Whether the repository may have a file for a package.
    pub fn may_have(&self, name: Name) -> bool {
        let lists = ["available-packages", "available-package-patterns"];
        let mut patterns = lists.iter().filter_map(|key| self.index[key].as_array()).flatten().peekable();
        // A name becomes part of a URL.
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte));
        (is_plain && !name.split('/').any(|part| part == ".."))
            && (patterns.peek().is_none()
                || patterns.filter_map(Value::as_str).any(|pattern| matches_pattern(pattern, &name)))
    }

    /// The files that hold the releases of a package: version 2 keeps the branches apart.
    pub fn files_of(&self, name: Name, with_branches: bool) -> Vec<String> {
        if self.inline.get(name).is_some() || !self.may_have(name) {
            return Vec::new();
        }
        if let Some(pattern) = self.url("metadata-url") {
            let suffixes = if with_branches { &["", "~dev"][..] } else { &[""] };
            return suffixes
                .iter()
                .map(|end| pattern.replace("%package%", &format!("{name}{end}")))
                .collect();
        }
        let hashed = self.url("providers-url").zip(self.provider_hashes.get(&name));
        let pattern = hashed.map(|(pattern, hash)| pattern.replace("%hash%", hash));
        let pattern = pattern.or_else(|| self.url("providers-lazy-url"));
        pattern.map(|pattern| pattern.replace("%package%", &name)).into_iter().collect()
    }

    fn fetched(&self) -> std::sync::MutexGuard<'_, HashMap<String, Option<Arc<Listing>>>> {
        self.fetched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_fetched(&self, url: &str) -> bool {
        self.fetched().contains_key(url)
    }

    /// A package's file, which is fetched once in a run.
    pub fn listing(&self, client: &Client, url: &str) -> Result<Option<Arc<Listing>>> {
        if let Some(known) = self.fetched().get(url) {
            return Ok(known.clone());
        }
        let listing = client.get(self.request(url))?.map(|body| self.parse(url, body)).transpose()?;
        Ok(self.fetched().entry(url.into()).or_insert(listing.map(Arc::new)).clone())
    }

    /// `None` if the repository does not have the package.
    pub fn releases(
        &self,
        client: &Client,
        name: Name,
        with_branches: bool,
    ) -> Result<Option<Vec<Arc<Release>>>> {
        let mut found = self.inline.get(name).map(<[_]>::to_vec);
        for url in self.files_of(name, with_branches) {
            if let Some(listing) = self.listing(client, &url)?.filter(|listing| listing.names.contains(&name))
            {
                let releases = listing.releases.iter().filter(|release| release.name == name);
                found.get_or_insert_default().extend(releases.cloned());
            }
        }
        Ok(found)
    }

    /// The names that are known without another request.
    pub fn known_names(&self) -> impl Iterator<Item = Name> {
        let available = self.index["available-packages"].as_array().into_iter().flatten();
        let available = available.filter_map(Value::as_str).map(Name::new);
        self.inline.names().chain(self.provider_hashes.keys().copied()).chain(available)
    }
}

fn full_url(client: &Client, written: &str) -> String {
    let url =
        match client.local_path(written).filter(|_| !written.contains("://")).map(|it| it.canonicalize()) {
            Some(Ok(folder)) => format!("file://{}", folder.display()),
            Some(Err(_)) => format!("http://{written}"),
            None => written.replacen("https?://", "https://", 1).replacen(
                "://packagist.org",
                "://repo.packagist.org",
                1,
            ),
        };
    url.trim_end_matches('/').into()
}

fn missing(url: &str) -> anyhow::Error {
    let failure = Failure::new(format!("there is no file at {}", without_credentials(url)));
    anyhow!(failure.with_hint("check the repository's `url` and `type`").with_exit_code(100))
}

fn unreadable(url: &str) -> String {
    format!("cannot read {}", without_credentials(url))
}

/// What a repository adds to the metadata of each of its packages.
pub(crate) struct Additions {
    base: String,
    options: Value,
    notification_url: Option<String>,
    /// Lists of mirrors by `git`, `hg` and `dist`.
    mirrors: Object,
}

impl Additions {
    fn of(remote: &Remote) -> Self {
        let mirrors = |kind: &str| -> Value {
            let entry = |mirror: &Value| {
                let url = mirror[format!("{kind}-url")].as_str()?;
                let url =
                    if kind == "dist" { without_credentials(&remote.absolute(url)) } else { url.into() };
                Some(json!({"url": url, "preferred": mirror["preferred"] == true}))
            };
            remote.index["mirrors"].as_array().into_iter().flatten().filter_map(entry).collect()
        };
        let notification_url = remote.url("notify-batch").or_else(|| remote.url("notify"));
        Self {
            base: without_credentials(&remote.base),
            options: remote.options.clone(),
            notification_url: notification_url.as_deref().map(without_credentials),
            mirrors: ["git", "hg", "dist"].into_iter().map(|kind| (kind.into(), mirrors(kind))).collect(),
        }
    }

    pub fn apply(&self, package: &mut Object) {
        package.entry("notification-url").or_insert(self.notification_url.clone().into());
        package.swap_remove("transport-options");
        if let Some(Value::Object(source)) = package.get_mut("source") {
            let mirrors = source.get("type").and_then(|kind| self.mirrors.get(kind.as_str()?));
            source.extend(
                mirrors.filter(|list| list[0].is_object()).map(|list| ("mirrors".into(), list.clone())),
            );
        }
        if let Some(Value::Object(dist)) = package.get_mut("dist") {
            dist.insert("mirrors".into(), self.mirrors["dist"].clone());
            let mirrors = self.mirrors["dist"].as_array().into_iter().flatten().map(|mirror| &mirror["url"]);
            let mut urls = dist.get("url").into_iter().chain(mirrors).filter_map(Value::as_str);
            if urls.any(|url| url.starts_with(&self.base)) {
                package.insert("transport-options".into(), self.options.clone());
            }
        }
    }
}
