//! Packages as git checkouts, in which users may have work of their own.

use std::path::Path;

use anyhow::{Context, Result, bail};
use php_aot_manifest::Config;
use php_aot_package::Package;
use php_aot_registry_client::git2::build::CheckoutBuilder;
use php_aot_registry_client::git2::{self, Commit, Repository, Signature, StatusOptions};
use php_aot_registry_client::{Mirror, without_credentials};
use php_aot_support::Failure;

use super::{Fetcher, local};

/// The commit that was last installed, which is not the user's work even if its branch is gone.
const INSTALLED: &str = "refs/php-aot/installed";

/// What `discard-changes` says to do with edits.
#[derive(PartialEq)]
enum Edits {
    Refuse,
    Discard,
    Stash,
}

impl Edits {
    fn of(config: &Config) -> Self {
        match config.text("discard-changes").as_deref() {
            Some("true" | "1") => Self::Discard,
            Some("stash") => Self::Stash,
            _ => Self::Refuse,
        }
    }
}

fn open(folder: &Path) -> Result<Option<Repository>> {
    let is_checkout = !folder.is_symlink() && folder.join(".git").exists();
    Ok(is_checkout.then(|| Repository::open(folder)).transpose()?)
}

/// Fails if deleting `folder` would lose an edit, a new file, a stash or a commit.
pub(crate) fn check_deletable(folder: &Path, package: &Package, config: &Config) -> Result<()> {
    let Some(repository) = open(folder)?.filter(|_| Edits::of(config) != Edits::Discard) else {
        return Ok(());
    };
    let mut work = changed_files(&repository, StatusOptions::new().include_untracked(true))?;
    if has_unpushed_commits(&repository, package, &["refs/heads/*", "refs/stash"])? {
        work.push("commits or stashes that are not pushed".into());
    }
    refuse_to_lose(&work, folder).with_context(|| format!("cannot remove or replace {package}"))
}

/// An existing checkout at `destination` is updated in a copy, so its branches and other files stay.
pub(super) fn place(
    fetcher: &Fetcher,
    package: &Package,
    url: &str,
    staged: &Path,
    destination: &Path,
) -> Result<()> {
    let source = package.source().context("it has no `source`")?;
    let reference = source.reference.unwrap_or_default();
    let edits = Edits::of(fetcher.config);
    let (mut repository, mut is_stashed) = (None, false);
    if let Some(old) = open(destination)? {
        let mut work = changed_files(&old, &mut StatusOptions::new())?;
        is_stashed = edits == Edits::Stash && !work.is_empty();
        if is_stashed {
            work.clear();
        }
        let own_branch = branch_of(package).map(|branch| format!("refs/heads/{branch}"));
        if has_unpushed_commits(&old, package, &Vec::from_iter(own_branch.as_deref()))? {
            work.push("commits that are not pushed".into());
        }
        if edits != Edits::Discard {
            refuse_to_lose(&work, destination)?;
        }
        local::copy_tree(destination, staged, |_| true)?;
        repository = Some(Repository::open(staged)?);
    }
    let mut repository = repository.map_or_else(|| Repository::init(staged), Ok)?;
    if is_stashed {
        repository.stash_save(&Signature::now("php-aot", "php-aot@localhost")?, "before an update", None)?;
    }
    fetch_from(&Mirror::containing(fetcher.client, url, reference)?, &repository)?;
    if repository.find_remote("origin").is_err() {
        repository.remote("origin", &without_credentials(source.url))?;
    }
    switch_to(&repository, package, reference, edits == Edits::Discard)?;
    if is_stashed && (repository.stash_pop(0, None).is_err() || repository.index()?.has_conflicts()) {
        bail!("the edits in {} conflict with the update; commit or undo them", destination.display());
    }
    Ok(())
}

fn fetch_from(mirror: &Mirror, repository: &Repository) -> Result<()> {
    let mut remote = repository.remote_anonymous(&mirror.repository.path().to_string_lossy())?;
    Ok(remote.fetch(&["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"], None, None)?)
}

/// The branch that a dev version is named after.
fn branch_of(package: &Package) -> Option<&str> {
    let version = &package.pretty_version;
    version
        .strip_prefix("dev-")
        .or(version.strip_suffix("-dev"))
        .filter(|name| git2::Branch::name_is_valid(name) == Ok(true))
}

fn switch_to(repository: &Repository, package: &Package, reference: &str, overwrites: bool) -> Result<()> {
    let commit = find_commit(repository, reference)?;
    let mut checkout = CheckoutBuilder::new();
    if overwrites {
        checkout.force();
    }
    repository
        .checkout_tree(commit.as_object(), Some(&mut checkout))
        .context("files that were added to its checkout are in the way")?;
    repository.set_head_detached(commit.id())?;
    repository.reference(INSTALLED, commit.id(), true, "")?;
    let upstream = |name: &&str| repository.find_reference(&format!("refs/remotes/origin/{name}")).is_ok();
    if let Some(name) = branch_of(package).filter(upstream) {
        repository.branch(name, &commit, true)?.set_upstream(Some(&format!("origin/{name}")))?;
        repository.set_head(&format!("refs/heads/{name}"))?;
    }
    Ok(())
}

fn find_commit<'a>(repository: &'a Repository, reference: &str) -> Result<Commit<'a>> {
    let names = [format!("refs/remotes/origin/{reference}"), reference.into()];
    let commit = names.iter().find_map(|name| repository.revparse_single(name).ok()?.peel_to_commit().ok());
    commit.with_context(|| {
        Failure::new(format!("its repository has no commit {reference}"))
            .with_hint("its history may have been rewritten; update the package")
    })
}

fn changed_files(repository: &Repository, options: &mut StatusOptions) -> Result<Vec<String>> {
    let statuses = repository.statuses(Some(options))?;
    Ok(statuses.iter().map(|entry| String::from_utf8_lossy(entry.path_bytes()).into()).collect())
}

/// Whether `HEAD`, or a reference that matches one of `patterns`, has a commit that no remote or tag has.
fn has_unpushed_commits(repository: &Repository, package: &Package, patterns: &[&str]) -> Result<bool> {
    let mut commits = repository.revwalk()?;
    if repository.head().is_ok() {
        commits.push_head()?;
    }
    for pattern in patterns {
        for reference in repository.references_glob(pattern)? {
            commits.push(reference?.peel_to_commit()?.id())?;
        }
    }
    ["refs/remotes/*", "refs/tags/*", "refs/php-aot/*"]
        .iter()
        .try_for_each(|known| commits.hide_glob(known))?;
    if let Some(Ok(locked)) = package.reference().map(|reference| find_commit(repository, reference)) {
        commits.hide(locked.id())?;
    }
    Ok(commits.next().is_some())
}

fn refuse_to_lose(work: &[String], folder: &Path) -> Result<()> {
    if work.is_empty() {
        return Ok(());
    }
    let listed: Vec<_> =
        work.iter().take(5).map(String::as_str).chain((work.len() > 5).then_some("...")).collect();
    Err(Failure::new(format!("{} has changes that would be lost: {}", folder.display(), listed.join(", ")))
        .with_hint("push or undo them, or set `discard-changes` to true or \"stash\"")
        .into())
}
