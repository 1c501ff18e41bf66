//! A git repository: each tag and branch that has a `composer.json` is a release.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use php_aot_manifest::{MAX_MANIFEST_BYTES, Object};
use php_aot_registry_client::git2::{Oid, Repository};
use php_aot_registry_client::{Client, Mirror, without_credentials};
use php_aot_support::Reporter;
use php_aot_versions::{Constraint, Version};
use serde_json::{Value, json};

use crate::Release;
use crate::catalog::Catalog;
use crate::definition::Definition;
use crate::guess::references;

pub(crate) fn read(client: &Client, definition: &Definition, reporter: &dyn Reporter) -> Result<Catalog> {
    let mirror = Mirror::current(client, &definition.url)?;
    let repository = &mirror.repository;
    let head = repository.head().ok();
    let default_branch = head.as_ref().and_then(|head| head.shorthand());
    let main_manifest = head.as_ref().and_then(|head| manifest_at(repository, head.target()?).ok()?);
    let reader =
        Reader { repository, definition, name: main_manifest.and_then(|it| it.get("name").cloned()) };

    let mut releases: Vec<Release> = Vec::new();
    for (tag, commit) in references(repository, "refs/tags/") {
        match reader.tag(&tag.replace("release-", ""), commit) {
            Ok(Some(new)) if releases.iter().all(|old| old.version != new.version) => releases.push(new),
            Ok(_) => {}
            Err(error) => reporter.detail("Skipping", &format!("the tag {tag}: {error:#}")),
        }
    }
    let mut branches = references(repository, "refs/heads/");
    branches.sort_by_key(|(branch, _)| Some(branch.as_str()) != default_branch);
    for (branch, commit) in branches {
        match reader.branch(&branch, commit, Some(branch.as_str()) == default_branch) {
            Ok(release) => releases.extend(release),
            Err(error) => reporter.warn(&format!("skipping the branch {branch} of {definition}: {error:#}")),
        }
    }
    ensure!(!releases.is_empty(), "no branch or tag has a valid composer.json");
    Ok(releases.into_iter().collect())
}

struct Reader<'a> {
    repository: &'a Repository,
    definition: &'a Definition,
    /// The default branch names the package in all of its history.
    name: Option<Value>,
}

impl Reader<'_> {
    fn tag(&self, tag: &str, commit: Oid) -> Result<Option<Release>> {
        let version = Version::parse(tag)?;
        let Some(mut package) = manifest_at(self.repository, commit)? else { return Ok(None) };
        let written = package.get("version").and_then(Value::as_str).unwrap_or(tag);
        let written =
            written.strip_suffix("dev").map_or(written, |rest| rest.trim_end_matches(['.', '-'])).to_owned();
        ensure!(Version::parse(&written)? == version, "its composer.json has the version {written}");
        package.insert("version".into(), written.into());
        package.swap_remove("default-branch");
        self.release(package, &version, commit).map(Some)
    }

    fn branch(&self, branch: &str, commit: Oid, is_default: bool) -> Result<Option<Release>> {
        let version = Version::of_branch(&branch.replace('#', "+"));
        let package =
            manifest_at(self.repository, commit)?.filter(|_| Constraint::parse(version.as_str()).is_ok());
        let Some(mut package) = package else { return Ok(None) };
        let prefix = if !version.is_branch() && branch.starts_with('v') { "v" } else { "" };
        package.insert("version".into(), format!("{prefix}{}", version.with_wildcards()).into());
        package.insert("default-branch".into(), is_default.into());
        self.release(package, &version, commit).map(Some)
    }

    fn release(&self, mut package: Object, version: &Version, commit: Oid) -> Result<Release> {
        package.extend(self.name.clone().map(|name| ("name".into(), name)));
        package.insert("version_normalized".into(), version.as_str().into());
        package.swap_remove("transport-options");
        let (mut url, reference) = (without_credentials(&self.definition.url), commit.to_string());
        if let Some(project) = self.github_project(&url) {
            let archive = format!("https://api.github.com/repos/{project}/zipball/{reference}");
            package
                .entry("dist")
                .or_insert(json!({"type": "zip", "url": archive, "reference": reference, "shasum": ""}));
            if url.starts_with("http") {
                url = format!("https://github.com/{project}.git");
            }
        } else if !url.contains(':') {
            url = url.trim_end_matches('/').trim_end_matches("/.git").into();
        }
        package.entry("source").or_insert(json!({"type": "git", "url": url, "reference": reference}));
        Release::from_object(package)
    }

    /// `owner/name`, if GitHub's archives can stand in for a checkout. An SSH URL is taken to be private.
    fn github_project(&self, url: &str) -> Option<String> {
        let settings = &self.definition.settings;
        let path = url
            .strip_prefix("https://github.com/")
            .filter(|_| settings["type"] != "git" && settings["no-api"] != true)?;
        Some(path.trim_end_matches('/').trim_end_matches(".git").into())
    }
}

fn manifest_at(repository: &Repository, commit: Oid) -> Result<Option<Object>> {
    let commit = repository.find_commit(commit)?;
    let Ok(entry) = commit.tree()?.get_path(Path::new("composer.json")) else { return Ok(None) };
    let (size, _) = repository.odb()?.read_header(entry.id())?;
    ensure!(
        size as u64 <= MAX_MANIFEST_BYTES,
        "its composer.json is larger than {} MiB",
        MAX_MANIFEST_BYTES >> 20
    );
    let mut package: Object = serde_json::from_slice(repository.find_blob(entry.id())?.content())
        .context("its composer.json is invalid")?;
    package.entry("time").or_insert(commit.author().when().seconds().into());
    Ok(Some(package))
}
