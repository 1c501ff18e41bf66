//! What the registries that are reached over HTTP have in common.

use std::fmt;

use anyhow::{Result, ensure};
use php_aot_registry_client::{Client, Reply, Request, StatusCode, Upload, Url, shown};
use php_aot_repository::{Name, Repositories, Wanted};
use php_aot_support::Failure;
use serde_json::{Value, json};

use crate::Library;
use crate::edition::Edition;

const MAX_REASON_CHARACTERS: usize = 300;

pub(super) struct Server {
    pub url: Url,
    /// Those of the repository, if the registry was given by name.
    options: Value,
}

impl Server {
    pub fn new(url: &str, options: Value) -> Result<Self> {
        Ok(Self { url: web_url(url)?, options })
    }

    /// Versions compare as Composer compares them, so 1.0 is taken if v1.0.0 is there.
    pub fn check_new(&self, library: &Library, client: &Client, edition: &Edition) -> Result<()> {
        let only_this = json!([
            {"type": "composer", "url": self.url.as_str(), "options": self.options},
            {"packagist.org": false},
        ]);
        let root = library.project.root.clone();
        let repositories = Repositories::new([&Value::Null, &only_this], root, client, library.reporter)?;
        let wanted = Wanted { name: Name::new(&edition.name), with_branches: false };
        let same = repositories.load(&[wanted], |release| release.version == edition.version)?;
        ensure!(same.is_empty(), edition.exists_already(self));
        Ok(())
    }

    pub fn send(&self, client: &Client, url: &str, upload: Upload) -> Result<Reply> {
        client.upload(Request::new(url).with_options(&self.options), upload)
    }

    /// `reason` is the server's own text, if it gave one.
    pub fn refusal(&self, edition: &Edition, status: StatusCode, reason: &Value) -> Failure {
        let reason = reason.as_str().map(|text| format!(": {text}")).unwrap_or_default();
        let reason: String =
            reason.chars().filter(|it| !it.is_control()).take(MAX_REASON_CHARACTERS).collect();
        Failure::new(format!("{self} did not take {edition}; it answers {status}{reason}"))
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(shown(self.url.as_str()).trim_end_matches('/'))
    }
}

/// A URL that paths can be added to.
pub(super) fn web_url(written: &str) -> Result<Url> {
    let is_plain =
        |url: &Url| ["http", "https"].contains(&url.scheme()) && url.query().or(url.fragment()).is_none();
    let url = Url::parse(written.trim_end_matches('/')).ok().filter(is_plain);
    Ok(url.ok_or_else(|| {
        Failure::new(format!("`{}` is not the URL of a registry", shown(written)))
            .with_hint("write one that starts with https://, and has no `?` or `#`")
    })?)
}
