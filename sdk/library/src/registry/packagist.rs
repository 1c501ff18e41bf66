//! Packagist takes no archive. It is asked to read the package's git repository again.

use anyhow::{Result, ensure};
use php_aot_registry_client::{Client, Mirror, StatusCode, Upload, shown};
use php_aot_repository::references;
use php_aot_support::Failure;
use serde_json::json;

use super::server::Server;
use crate::Library;
use crate::contents::COMPOSER_FILE;
use crate::edition::Edition;

const LOGIN_HINT: &str = "run `php-aot login --username NAME` with the API token of your Packagist profile";

pub(super) fn publish(library: &Library, edition: &Edition, server: &Server, dry_run: bool) -> Result<()> {
    let client = Client::for_project(library.project, library.reporter)?;
    ensure!(
        client.has_credentials_for(&server.url),
        Failure::new(format!("there is no token for {server}"))
            .with_hint(LOGIN_HINT)
            .with_hint("or name another registry with --registry")
    );
    check_pushed(library, &client, &tag_of(library, edition)?)?;
    server.check_new(library, &client, edition)?;
    if dry_run {
        return Ok(());
    }

    // The package's page stands for whichever git URL it was submitted with.
    let page = json!({"repository": {"url": format!("{server}/packages/{}", edition.name)}});
    let reply = server.send(&client, &format!("{server}/api/update-package"), Upload::PostJson(page))?;
    let refusal = server.refusal(edition, reply.status, &reply.json["message"]);
    Err(match reply.status {
        status if status.is_success() && reply.json["status"] == "success" => return Ok(()),
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => refusal.with_hint(LOGIN_HINT),
        StatusCode::NOT_FOUND => {
            refusal.with_hint(format!("a new package is submitted once, at {server}/packages/submit"))
        }
        _ => refusal,
    }
    .into())
}

/// The tag in which Packagist will find this edition.
fn tag_of(library: &Library, edition: &Edition) -> Result<String> {
    let checkout = &library.checkout;
    let (_, tag) =
        checkout.version_tags().find(|(version, _)| *version == edition.version).ok_or_else(|| {
            let tag = format!("v{}", edition.pretty_version);
            Failure::new(format!(
                "Packagist reads versions from git, and this commit has no tag for {edition}"
            ))
            .with_hint(format!("run `git tag {tag}` and `git push origin {tag}`"))
        })?;
    ensure!(
        checkout.prefix.as_os_str().is_empty(),
        Failure::new("Packagist reads only a package at the top of its git repository")
            .with_hint("give this one a repository of its own, or name another registry with --registry")
    );
    let tree = checkout.head().map(|commit| commit.tree()).transpose()?;
    ensure!(
        tree.is_some_and(|tree| tree.get_name(COMPOSER_FILE).is_some()),
        Failure::new(format!("Packagist reads {COMPOSER_FILE} from git, and the tag {tag} has none"))
            .with_hint("run `php-aot migrate --to composer`, commit the result, and tag that")
    );
    Ok(tag)
}

fn check_pushed(library: &Library, client: &Client, tag: &str) -> Result<()> {
    let origin = library.checkout.repository.find_remote("origin").ok();
    let url = origin.as_ref().and_then(|remote| remote.url()).ok_or_else(|| {
        Failure::new(format!("there is no remote `origin` in which to look for the tag {tag}"))
            .with_hint("run `git remote add origin URL` with the repository that Packagist reads")
    })?;
    let pushed = references(&Mirror::current(client, url)?.repository, "refs/tags/");
    let commit = pushed.into_iter().find(|(name, _)| name == tag).map(|(_, commit)| commit);
    let problem = match commit {
        Some(_) if commit == library.checkout.head().map(|head| head.id()) => return Ok(()),
        Some(_) => Failure::new(format!("the tag {tag} is on another commit in {}", shown(url)))
            .with_hint("a pushed tag is best left alone; release a new version"),
        None => Failure::new(format!("the tag {tag} is not in {}", shown(url)))
            .with_hint(format!("run `git push origin {tag}`")),
    };
    Err(problem.into())
}
