//! What repositories say against packages: security advisories, and lists such as `malware`.

use anyhow::Result;
use foldhash::HashSet;
use php_aot_registry_client::in_parallel;
use php_aot_versions::Constraint;
use serde_json::Value;

use crate::definition::Kind;
use crate::remote::{Age, Remote};
use crate::repositories::{Content, Repository};
use crate::{Name, Occasion, Policy, Repositories};

pub const ADVISORIES: &str = "advisories";
pub const ABANDONED: &str = "abandoned";

#[derive(Clone, Debug)]
pub struct Notice {
    /// [`ADVISORIES`], [`ABANDONED`], `malware`, or a list that the project's policy names.
    pub list: String,
    pub package: Name,
    pub affected: Constraint,
    /// As the repository gives it.
    pub data: Value,
}

impl Notice {
    fn advisory(package: Name, data: &Value) -> Option<Self> {
        let written = data["affectedVersions"].as_str()?;
        // Some ranges end in the suffix of a distribution's version.
        let start =
            written.split(|letter: char| !"<>=.".contains(letter) && !letter.is_ascii_digit()).next()?;
        let affected = Constraint::parse(written).or_else(|_| Constraint::parse(start)).ok()?;
        Some(Self { list: ADVISORIES.into(), package, affected, data: data.clone() })
    }

    fn entry(list: &str, listed_for: Option<Name>, data: &Value) -> Option<Self> {
        let package = data["package"].as_str().map(Name::new).or(listed_for)?;
        let affected = Constraint::parse(data["constraint"].as_str()?).ok()?;
        Some(Self { list: list.into(), package, affected, data: data.clone() })
    }

    pub fn abandoned(package: Name) -> Self {
        Self { list: ABANDONED.into(), package, affected: Constraint::any(), data: Value::Null }
    }

    pub fn id(&self) -> Option<&str> {
        self.data["advisoryId"].as_str().or(self.data["id"].as_str())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// From `{PACKAGE: [ADVISORY, ...]}`.
fn advisories(by_package: &Value) -> impl Iterator<Item = Notice> {
    members(by_package)
        .flat_map(|(name, list)| items(list).filter_map(|it| Notice::advisory(Name::new(name), it)))
}

/// From `{LIST: [ENTRY, ...]}`.
fn entries(by_list: &Value, listed_for: Option<Name>) -> impl Iterator<Item = Notice> {
    members(by_list)
        .flat_map(move |(list, all)| items(all).filter_map(move |it| Notice::entry(list, listed_for, it)))
}

impl Repositories<'_> {
    /// The notices about `names` on the lists that matter on this occasion, for any of their versions.
    pub fn notices(&self, names: &[Name], policy: &Policy, occasion: Occasion) -> Result<Vec<Notice>> {
        let lists = policy.lists_for(occasion)?;
        let mut notices = Vec::new();
        for repository in self.list.iter().filter(|_| !lists.is_empty()) {
            let names: Vec<_> =
                names.iter().copied().filter(|name| repository.definition.admits(*name)).collect();
            if names.is_empty() {
                continue;
            }
            let in_full = occasion == Occasion::Audit || policy.needs_full_advisories();
            match self.notices_of(repository, &names, &lists, in_full) {
                Ok(found) => {
                    let names: HashSet<_> = names.into_iter().collect();
                    notices.extend(
                        found
                            .into_iter()
                            .filter(|it| names.contains(&it.package) && lists.contains(&&*it.list)),
                    );
                }
                Err(error) if policy.ignores_unreachable(occasion) => {
                    self.reporter.warn(&format!("not checked for {}: {error:#}", lists.join(" and ")));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(notices)
    }

    fn notices_of(
        &self,
        repository: &Repository,
        names: &[Name],
        lists: &[&str],
        in_full: bool,
    ) -> Result<Vec<Notice>> {
        let settings = &repository.definition.settings;
        match repository.definition.kind {
            Kind::Package => {
                return Ok(advisories(&settings["security-advisories"])
                    .chain(entries(&settings["filter"], None))
                    .collect());
            }
            Kind::Composer => {}
            _ => return Ok(Vec::new()),
        }
        let Content::Remote(remote) = self.open(repository, Age::Recent)? else { return Ok(Vec::new()) };
        let names: Vec<_> = names.iter().copied().filter(|name| remote.may_have(*name)).collect();
        let mut notices = Vec::new();
        if lists.contains(&ADVISORIES) {
            notices = self.advisories_of(remote, &names, in_full)?;
        }
        let offered = &remote.index["filter"];
        let is_on = |list: &&&str| {
            offered["lists"][**list]["enabled"] == true
                && settings["filter"] != false
                && settings["filter"][**list] != false
        };
        let lists: Vec<&str> = lists.iter().filter(is_on).copied().collect();
        if offered["metadata"] == true && !lists.is_empty() {
            notices.extend(
                self.entries_of(remote, names, &lists)?.into_iter().filter(|it| lists.contains(&&*it.list)),
            );
        }
        Ok(notices)
    }

    /// A member of the metadata file of each package that has one.
    fn in_metadata(&self, remote: &Remote, names: &[Name], key: &str) -> Result<Vec<(Name, Value)>> {
        let found = in_parallel(names, |&name| {
            let listing = remote.files_of(name, false).first().map(|url| remote.listing(self.client, url));
            Ok(listing
                .transpose()?
                .flatten()
                .and_then(|listing| Some((name, listing.rest.get(key)?.clone()))))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// A package's own file has only each advisory's ID and range. The API has the rest.
    fn advisories_of(&self, remote: &Remote, names: &[Name], in_full: bool) -> Result<Vec<Notice>> {
        let offered = &remote.index["security-advisories"];
        let api = offered["api-url"].as_str().map(|url| remote.absolute(url));
        let (mut notices, mut open) = (Vec::new(), names.to_vec());
        if offered["metadata"] == true && !(in_full && api.is_some()) {
            for (name, list) in self.in_metadata(remote, names, "security-advisories")? {
                notices.extend(items(&list).filter_map(|advisory| Notice::advisory(name, advisory)));
                open.retain(|other| *other != name);
            }
        }
        if let Some(api) = api.filter(|_| !open.is_empty()) {
            let form: Vec<_> = open.iter().map(|name| ("packages[]", name.as_str())).collect();
            notices.extend(advisories(&remote.ask(self.client, &api, Some(&form))?["advisories"]));
        }
        Ok(notices)
    }

    fn entries_of(&self, remote: &Remote, mut names: Vec<Name>, lists: &[&str]) -> Result<Vec<Notice>> {
        let is_at_hand =
            |name: &Name| remote.files_of(*name, false).iter().all(|url| remote.has_fetched(url));
        // The summary names the few packages whose files are worth fetching.
        if let Some(url) =
            remote.index["filter"]["summary-url"].as_str().filter(|_| !names.iter().all(is_at_hand))
        {
            let summary = remote.ask(self.client, &remote.absolute(url), None)?;
            let listed = lists.iter().flat_map(|list| members(&summary["filter"][list]));
            let listed: HashSet<_> = listed.map(|(name, _)| name.to_lowercase()).collect();
            names.retain(|name| is_at_hand(name) || listed.contains(name.as_str()));
        }
        let found = self.in_metadata(remote, &names, "filter")?;
        Ok(found.iter().flat_map(|(name, by_list)| entries(by_list, Some(*name))).collect())
    }
}
