//! Finds packages by something other than their exact names.

use std::sync::Arc;

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use php_aot_support::nearest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::remote::{Age, Remote};
use crate::repositories::Content;
use crate::{Name, Release, Repositories};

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

impl Repositories<'_> {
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
