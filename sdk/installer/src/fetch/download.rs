//! Fills the cache with a package's archive or commit, from the first of its URLs that works.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use md5::Md5;
use php_aot_package::{Origin, Package};
use php_aot_registry_client::{Client, Mirror, Request, cache_folder, cache_key, without_credentials};
use php_aot_support::Failure;
use sha1::{Digest, Sha1};

use super::Fetched;

pub(super) fn archive(client: &Client, package: &Package, dist: Origin) -> Result<Fetched> {
    let folder = cache_folder()?.join("archives-v1");
    let (url, version) = (without_credentials(dist.url), package.version.as_str());
    let identity = [&package.name, version, &url, dist.reference.unwrap_or(""), dist.shasum.unwrap_or("")];
    let cached = folder.join(cache_key(&identity.join("\n")));
    // A branch with neither a commit nor a checksum may have moved since it was cached.
    let is_pinned = !package.version.is_dev() || dist.reference.or(dist.shasum).is_some();
    if (is_pinned || client.is_offline()) && cached.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(Fetched::Archive { file: cached, is_cached: true });
    }
    first_that_works(package, dist, |url| {
        if let Some(file) = client.local_path(url) {
            verify(&file, dist)?;
            return Ok(Fetched::Archive { file, is_cached: false });
        }
        fs_err::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        client
            .download(Request::new(url).with_options(package.get("transport-options")), file.as_file_mut())?;
        verify(file.path(), dist)?;
        file.persist(&cached)?;
        Ok(Fetched::Archive { file: cached.clone(), is_cached: true })
    })
}

pub(super) fn commit(client: &Client, package: &Package, source: Origin) -> Result<Fetched> {
    let reference = source.reference.context("its `source` has no `reference`")?;
    first_that_works(package, source, |url| {
        Mirror::containing(client, url, reference)?;
        Ok(Fetched::Commit { url: url.into() })
    })
}

fn verify(file: &Path, dist: Origin) -> Result<()> {
    let mut file = fs_err::File::open(file)?;
    let Some(expected) = dist.shasum else { return Ok(()) };
    let mut hasher = Sha1::new();
    std::io::copy(&mut file, &mut hasher)?;
    let found = format!("{:x}", hasher.finalize());
    ensure!(
        found.eq_ignore_ascii_case(expected),
        Failure::new(format!("the archive's checksum is {found}, and should be {expected}"))
            .with_hint("if its publisher replaced it on purpose, update the package; else do not trust it")
    );
    Ok(())
}

/// Tries preferred mirrors, the origin, then other mirrors. The error is the first one's.
fn first_that_works(
    package: &Package,
    origin: Origin,
    attempt: impl Fn(&str) -> Result<Fetched>,
) -> Result<Fetched> {
    let mirrors = |preferred: bool| {
        let chosen = origin.mirrors.iter().filter(move |mirror| (mirror["preferred"] == true) == preferred);
        chosen.filter_map(|mirror| mirror["url"].as_str())
    };
    let mut urls =
        mirrors(true).chain([origin.url]).chain(mirrors(false)).map(|it| expand(it, package, origin));
    attempt(&urls.next().unwrap_or_default())
        .or_else(|error| urls.find_map(|url| attempt(&url).ok()).ok_or(error))
}

/// Fills the placeholders of a mirror's URL. Text that may not suit a URL is replaced by its MD5.
fn expand(pattern: &str, package: &Package, origin: Origin) -> String {
    let plain_or_hashed =
        |text: &str, is_plain: bool| if is_plain { text.into() } else { format!("{:x}", Md5::digest(text)) };
    let (reference, version) = (origin.reference.unwrap_or_default(), package.version.as_str());
    let is_hash = reference.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    let is_kept = |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    pattern
        .replace("%package%", &package.name)
        .replace("%version%", &plain_or_hashed(version, !version.contains('/')))
        .replace("%prettyVersion%", &package.pretty_version)
        .replace("%reference%", &plain_or_hashed(reference, is_hash))
        .replace("%type%", origin.kind)
        .replace("%normalizedUrl%", &origin.url.trim_matches('/').replace(|it| !is_kept(it), "-"))
}
