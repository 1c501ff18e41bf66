//! A static Composer repository: `packages.json`, and the archives under `dists/`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use php_aot_manifest::{Document, Format, Object, php_json};
use php_aot_package::Package;
use php_aot_registry_client::shown;
use php_aot_support::{Failure, files};
use php_aot_versions::Version;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha1::{Digest, Sha1};

use super::Publication;
use super::server::web_url;
use crate::Library;
use crate::archive::Archive;
use crate::contents::composer_manifest;
use crate::edition::Edition;
use crate::selection::Selection;

const INDEX_FILE: &str = "packages.json";

/// Another tool's index has other keys, and is refused rather than rewritten.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Index {
    #[serde(rename = "php-aot")]
    settings: Settings,
    /// By name, then by version.
    packages: BTreeMap<String, BTreeMap<String, Object>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    /// Where the folder is served, unless it is read from the disk.
    base_url: Option<String>,
}

pub(super) fn publish(library: &Library, edition: &Edition, folder: &Path, how: &Publication) -> Result<()> {
    let base_url = how.base_url.map(web_url).transpose()?;
    check_outside_archive(library, folder)?;
    let archive = Archive::write(library, edition)?;
    let _turn = (!how.dry_run).then(|| lock(folder)).transpose()?;
    let mut index = Index::read(&folder.join(INDEX_FILE))?;
    let versions = index.packages.entry(edition.name.clone()).or_default();
    let is_same = |written: &String| Version::parse(written).is_ok_and(|version| version == edition.version);
    ensure!(!versions.keys().any(is_same), edition.exists_already(folder.display()));
    if how.dry_run {
        return Ok(());
    }

    versions.insert(edition.pretty_version.clone(), metadata(library, edition, &archive)?);
    if let Some(url) = base_url {
        index.settings.base_url = Some(shown(url.as_str()).trim_end_matches('/').into());
    }
    index.locate_archives(folder);
    // The index goes last, so it never names an archive that is not there.
    files::write(&folder.join(archive_path(&edition.name, &edition.pretty_version)), archive.bytes)?;
    let text = php_json::pretty(&serde_json::to_value(index)?, php_json::DEFAULT_INDENT) + "\n";
    files::write_document(&folder.join(INDEX_FILE), text)
}

impl Index {
    fn read(path: &Path) -> Result<Self> {
        let Some(document) = Document::read(path, Format::Json)? else { return Ok(Self::default()) };
        serde_json::from_value(document.parse()?.into()).with_context(|| {
            Failure::new(format!("{} is not an index that php-aot wrote", path.display()))
                .with_hint("publish to another folder")
        })
    }

    /// Composer takes no URL that is relative to the index. So all are written anew, which also mends those
    /// of a folder that has moved.
    fn locate_archives(&mut self, folder: &Path) {
        let base = self.settings.base_url.clone().unwrap_or_else(|| format!("file://{}", folder.display()));
        for (name, versions) in &mut self.packages {
            for (version, package) in versions {
                if let Some(dist) = package.get_mut("dist").and_then(|dist| dist.as_object_mut()) {
                    dist.insert("url".into(), format!("{base}/{}", archive_path(name, version)).into());
                }
            }
        }
    }
}

fn archive_path(name: &str, version: &str) -> String {
    format!("dists/{name}/{version}.zip")
}

fn metadata(library: &Library, edition: &Edition, archive: &Archive) -> Result<Object> {
    let mut package = composer_manifest(library.project);
    package.insert("version".into(), edition.pretty_version.as_str().into());
    let checksum = format!("{:x}", Sha1::digest(&archive.bytes));
    package.insert("dist".into(), json!({"type": "zip", "url": "", "shasum": checksum}));
    if let Some(commit) = library.checkout.head() {
        package.entry("time").or_insert(commit.author().when().seconds().into());
    }
    Ok(Package::from_object(package)?.to_locked())
}

/// Each release would otherwise carry all the earlier ones.
fn check_outside_archive(library: &Library, folder: &Path) -> Result<()> {
    let Ok(inside) = folder.strip_prefix(&library.project.root) else { return Ok(()) };
    ensure!(
        !Selection::new(library)?.takes(&inside.join(INDEX_FILE))?,
        Failure::new(format!("{} is among the library's own files", folder.display()))
            .with_hint("publish to a folder elsewhere, or leave this one out with .gitignore")
    );
    Ok(())
}

/// Runs that publish to one folder take turns, so that none drops another's release from the index.
fn lock(folder: &Path) -> Result<fs_err::File> {
    fs_err::create_dir_all(folder)?;
    let handle = fs_err::File::open(folder)?;
    handle.file().lock().with_context(|| format!("cannot lock {}", folder.display()))?;
    Ok(handle)
}
