//! Gitea's Composer registry, which takes a zip file at the repository's own URL.

use anyhow::Result;
use php_aot_registry_client::{Client, StatusCode, Upload};

use super::server::Server;
use crate::Library;
use crate::archive::Archive;
use crate::edition::Edition;

/// The keys that bear on an install, and that Gitea leaves out of the metadata that it serves.
const UNSERVED_KEYS: [&str; 4] = ["conflict", "replace", "include-path", "target-dir"];

pub(super) fn publish(library: &Library, edition: &Edition, server: &Server, dry_run: bool) -> Result<()> {
    let client = Client::for_project(library.project, library.reporter)?;
    server.check_new(library, &client, edition)?;
    let archive = Archive::write(library, edition)?;
    for key in UNSERVED_KEYS.into_iter().filter(|key| library.project.manifest.composer.contains_key(*key)) {
        library.reporter.warn(&format!("Gitea does not pass `{key}` on to those who install {edition}"));
    }
    if dry_run {
        return Ok(());
    }

    let mut url = server.url.clone();
    url.query_pairs_mut().append_pair("version", &edition.pretty_version);
    let reply = server.send(&client, url.as_str(), Upload::PutZip(archive.bytes))?;
    let refusal = server.refusal(edition, reply.status, &reply.json["errors"][0]["message"]);
    Err(match reply.status {
        StatusCode::CREATED => return Ok(()),
        StatusCode::CONFLICT => return Err(edition.exists_already(server)),
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => refusal.with_hint(format!(
            "run `php-aot login --registry {server}` with a token that may write packages"
        )),
        // A server of static files may answer any method with a page.
        StatusCode::OK | StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED => {
            refusal.with_hint("the URL of a Gitea registry ends in /api/packages/OWNER/composer")
        }
        _ => refusal,
    }
    .into())
}
