//! A repository of type `artifact`: a folder of archives, each with a `composer.json`.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use fs_err::File;
use php_aot_manifest::{MAX_MANIFEST_BYTES, Object};
use php_aot_support::Reporter;
use serde_json::json;
use sha1::{Digest, Sha1};
use walkdir::WalkDir;

use crate::Release;
use crate::catalog::Catalog;
use crate::definition::Definition;

pub(crate) fn read(root: &Path, definition: &Definition, reporter: &dyn Reporter) -> Result<Catalog> {
    let (folder, mut releases) = (root.join(&definition.url), Vec::new());
    for entry in WalkDir::new(&folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        let (kind, manifest) = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zip") => ("zip", in_zip(&path)),
            Some("tar") => ("tar", in_tar(File::open(&path)?)),
            Some("gz" | "tgz") => ("tar", in_tar(flate2::read::GzDecoder::new(File::open(&path)?))),
            _ => continue,
        };
        let url = Path::new(&definition.url).join(path.strip_prefix(&folder)?);
        let text = match manifest.and_then(|text| text.context("it has no composer.json")) {
            Ok(text) => text,
            Err(error) => {
                reporter.warn(&format!("skipping {}: {error:#}", url.display()));
                continue;
            }
        };
        let release = || {
            let mut package: Object = serde_json::from_slice(&text)?;
            let mut hash = Sha1::new();
            std::io::copy(&mut File::open(&path)?, &mut hash)?;
            package.insert(
                "dist".into(),
                json!({"type": kind, "url": url, "shasum": format!("{:x}", hash.finalize())}),
            );
            Release::from_object(package)
        };
        releases
            .push(release().with_context(|| format!("cannot read the composer.json in {}", url.display()))?);
    }
    Ok(releases.into_iter().collect())
}

/// How many folders down a `composer.json` is, if it is at the top or in a top folder.
fn depth_of_manifest(path: &str) -> Option<usize> {
    let folders = path.trim_start_matches("./").strip_suffix("composer.json")?;
    Some(folders.matches('/').count())
        .filter(|depth| *depth < 2 && (folders.is_empty() || folders.ends_with('/')))
}

fn content(entry: impl Read) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    entry.take(MAX_MANIFEST_BYTES).read_to_end(&mut text)?;
    Ok(text)
}

fn in_zip(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut archive = zip::ZipArchive::new(File::open(path)?)?;
    let nearest =
        archive.file_names().filter_map(|name| Some((depth_of_manifest(name)?, name.to_owned()))).min();
    nearest.map(|(_, name)| content(archive.by_name(&name)?)).transpose()
}

fn in_tar(archive: impl Read) -> Result<Option<Vec<u8>>> {
    let mut found = None;
    for entry in tar::Archive::new(archive).entries()? {
        let entry = entry?;
        let depth = depth_of_manifest(&entry.path()?.to_string_lossy());
        match depth {
            Some(0) => return content(entry).map(Some),
            Some(_) if found.is_none() => found = Some(content(entry)?),
            _ => {}
        }
    }
    Ok(found)
}
