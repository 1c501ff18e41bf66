//! The version that git gives a folder.

use std::path::Path;

use php_aot_manifest::Object;
use php_aot_package::GuessedVersion;
use php_aot_registry_client::git2::{Oid, Repository, RepositoryOpenFlags};
use php_aot_registry_client::{cache_folder, cache_key};
use php_aot_support::{Snapshot, files};
use php_aot_versions::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

const MAIN_BRANCHES: [&str; 10] =
    ["master", "main", "latest", "next", "current", "support", "tip", "trunk", "default", "develop"];

/// The branch or tag that is checked out in `folder`. A feature branch counts as the one it came from.
pub fn guess_version(folder: &Path, manifest: &Object) -> Option<GuessedVersion> {
    let git = folder.ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())?;
    // Starting libgit2 reads the system's certificates, which takes longer than an install with nothing to
    // do. So the answer is kept until a reference changes, which changes the folder that it is in.
    let identity = format!("{:?}", (folder, std::env::var_os("GIT_CEILING_DIRECTORIES")));
    let entry = cache_folder()
        .ok()
        .filter(|_| git.is_dir())
        .map(|it| it.join("versions-v1").join(cache_key(&identity)));
    let manifest_key = cache_key(&format!("{manifest:?}"));
    let kept =
        entry.as_ref().and_then(|entry| serde_json::from_slice::<Kept>(&std::fs::read(entry).ok()?).ok());
    let kept = kept
        .filter(|kept| kept.manifest_key == manifest_key && kept.references.is_current())
        .unwrap_or_else(|| {
            let folders =
                WalkDir::new(git.join("refs")).into_iter().flatten().filter(|it| it.file_type().is_dir());
            let files = ["HEAD", "packed-refs"].map(|name| git.join(name));
            let references = Snapshot::of(files.into_iter().chain(folders.map(DirEntry::into_path)));
            let answer =
                guess(folder, manifest).map(|(it, _)| [it.version.to_string(), it.pretty_version, it.commit]);
            let kept = Kept { manifest_key, references, answer };
            // Without the entry, the next run only asks git again.
            let _ = entry.zip(serde_json::to_vec(&kept).ok()).map(|(entry, json)| files::write(&entry, json));
            kept
        });
    let [version, pretty_version, commit] = kept.answer?;
    Some(GuessedVersion { version: Version::normal(version), pretty_version, commit })
}

#[derive(Serialize, Deserialize)]
struct Kept {
    manifest_key: String,
    references: Snapshot,
    answer: Option<[String; 3]>,
}

/// Also gives the feature branch's own version, where that differs.
pub(crate) fn guess(folder: &Path, manifest: &Object) -> Option<(GuessedVersion, Option<String>)> {
    let repository = repository_around(folder)?;
    let commit = head_commit(&repository)?;
    let guessed =
        |version, pretty_version| GuessedVersion { version, pretty_version, commit: commit.to_string() };
    let head = repository.head().ok()?;
    let branch = head.shorthand().filter(|_| head.is_branch());
    if branch.is_none()
        && let Some((version, tag)) = tag_at(&repository, commit)
    {
        return Some((guessed(version, tag), None));
    }
    let own = branch.map_or_else(|| commit.to_string(), String::from);
    let has_alias =
        manifest.get("extra").is_some_and(|it| it["branch-alias"].get(format!("dev-{own}")).is_some());
    let needs_base = is_feature(&own, manifest)
        && (!has_alias || Value::Object(manifest.clone()).to_string().contains("\"self.version\""));
    let base = needs_base.then(|| nearest_base(&repository, commit, manifest)).flatten();
    let of_branch = |name: &str| {
        let version = Version::of_branch(name);
        guessed(version.clone(), version.with_wildcards())
    };
    Some((of_branch(base.as_ref().unwrap_or(&own)), base.map(|_| of_branch(&own).pretty_version)))
}

/// The git repository that `folder` is in.
pub fn repository_around(folder: &Path) -> Option<Repository> {
    folder.ancestors().find(|folder| folder.join(".git").exists())?;
    let ceilings = std::env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
    Repository::open_ext(folder, RepositoryOpenFlags::empty(), std::env::split_paths(&ceilings)).ok()
}

pub(crate) fn head_commit(repository: &Repository) -> Option<Oid> {
    repository.head().ok()?.target()
}

/// The names and commits of the references that start with `prefix`, in git's order.
pub fn references(repository: &Repository, prefix: &str) -> Vec<(String, Oid)> {
    let all = repository.references_glob(&format!("{prefix}*")).into_iter().flatten().flatten();
    let mut found: Vec<(String, Oid)> = all
        .filter_map(|it| Some((it.name()?.strip_prefix(prefix)?.into(), it.peel_to_commit().ok()?.id())))
        .collect();
    found.sort();
    found
}

fn tag_at(repository: &Repository, commit: Oid) -> Option<(Version, String)> {
    let mut tags = references(repository, "refs/tags/").into_iter().filter(|(_, tagged)| *tagged == commit);
    tags.find_map(|(tag, _)| Some((Version::parse(&tag).ok()?, tag)))
}

fn is_feature(branch: &str, manifest: &Object) -> bool {
    let is_series = branch.split_once('.').is_some_and(|(major, _)| major.parse::<u64>().is_ok());
    let patterns = manifest.get("non-feature-branches").and_then(Value::as_array).into_iter().flatten();
    let mut patterns = patterns.filter_map(|it| {
        regex::bytes::RegexBuilder::new(&format!("^(?:{})$", it.as_str()?)).unicode(false).build().ok()
    });
    !is_series && !MAIN_BRANCHES.contains(&branch) && !patterns.any(|it| it.is_match(branch.as_bytes()))
}

/// The main branch that `commit` is the fewest commits ahead of. The oldest series wins a tie.
fn nearest_base(repository: &Repository, commit: Oid, manifest: &Object) -> Option<String> {
    let places = ["refs/remotes/upstream/", "refs/remotes/origin/", "refs/heads/"];
    let branches = places.into_iter().flat_map(|prefix| {
        let mut branches = references(repository, prefix);
        branches.sort_by(|a, b| natord::compare_ignore_case(&a.0, &b.0));
        branches
    });
    let distance = |tip| repository.graph_ahead_behind(commit, tip).map_or(usize::MAX, |(ahead, _)| ahead);
    branches
        .filter(|(name, _)| !is_feature(name, manifest))
        .min_by_key(|(_, tip)| distance(*tip))
        .map(|it| it.0)
}
