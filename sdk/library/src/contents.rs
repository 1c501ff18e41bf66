//! What a library's archive holds: a generated manifest, and the selected files once they are checked.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use php_aot_manifest::{Format, Object, Project, TOML_FILE, php_json};
use php_aot_registry_client::MAX_DOWNLOAD_BYTES;
use php_aot_support::{Failure, files};

use crate::selection::Selection;
use crate::{Library, listed, secrets};

pub(crate) const COMPOSER_FILE: &str = "composer.json";

pub(crate) struct Contents {
    /// `composer.json` is first, since Gitea reads the first file of that name that it meets.
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub name: String,
    pub content: Content,
}

pub(crate) enum Content {
    File { bytes: Vec<u8>, is_executable: bool },
    Link { target: String },
}

impl Contents {
    pub fn gather(library: &Library) -> Result<Self> {
        let (project, selection) = (library.project, Selection::new(library)?);
        if let Some(key) = secrets::credential_in(&project.manifest) {
            bail!(
                Failure::new(format!("the manifest has a password or token in `{key}`"))
                    .with_hint("move it to auth.json, with `php-aot login` or `php-aot config --global`")
            );
        }
        let mut paths = selection.paths()?;
        paths.retain(|path| {
            path != COMPOSER_FILE && project.root.join(path) != project.manifest.document.path
        });
        check_size(&project.root, &paths)?;

        let mut entries = manifests(project)?;
        let mut suspects = Vec::new();
        for path in &paths {
            let entry = Entry::read(&project.root, path)?;
            if matches!(&entry.content, Content::File { bytes, .. } if php_aot_support::is_secret(path, bytes))
                && !selection.asks_for(path)
            {
                suspects.push(path);
            }
            entries.push(entry);
        }
        if let Some(first) = suspects.first() {
            let pattern = format!("/{}", first.display());
            bail!(
                Failure::new(format!(
                    "these files look like secrets, and would be published:{}",
                    listed(&suspects)
                ))
                .with_hint(format!("leave each out, with `{pattern}` in .gitignore or `archive.exclude`"))
                .with_hint(format!("or, if one is no secret, put `!{pattern}` in `archive.exclude`"))
            );
        }
        let contents = Self { entries };
        for path in needed_paths(project).filter(|path| !contents.has(path)) {
            library.reporter.warn(&format!("the manifest names `{path}`, which is not in the archive"));
        }
        Ok(contents)
    }

    fn has(&self, path: &str) -> bool {
        let path = files::normalize(Path::new(path.trim_start_matches('/')));
        self.entries.iter().any(|entry| Path::new(&entry.name).starts_with(&path))
    }
}

impl Entry {
    fn generated(name: &str, text: String) -> Self {
        Self { name: name.into(), content: Content::File { bytes: text.into(), is_executable: false } }
    }

    fn read(root: &Path, path: &Path) -> Result<Self> {
        let unfit = |problem: &str| {
            Failure::new(format!("{} {problem}", path.display()))
                .with_hint("change it, or leave it out with `export-ignore` in .gitattributes")
        };
        // Installers take a backslash for the separator of Windows.
        let name = path.to_str().filter(|name| !name.contains('\\'));
        let name = name.with_context(|| unfit("has a name that is not UTF-8, or has a backslash"))?.into();
        let file = root.join(path);
        let metadata = fs_err::symlink_metadata(&file)?;
        if !metadata.is_symlink() {
            let is_executable = metadata.permissions().mode() & 0o100 != 0;
            return Ok(Self { name, content: Content::File { bytes: fs_err::read(file)?, is_executable } });
        }
        let target = fs_err::read_link(file)?;
        let stays_inside =
            target.is_relative() && !files::normalize(&path.with_file_name(&target)).starts_with("..");
        let target = target.to_str().filter(|_| stays_inside);
        let target = target.with_context(|| unfit("is a link that leads out of the package"))?.into();
        Ok(Self { name, content: Content::Link { target } })
    }
}

/// The content of the archive's `composer.json`.
pub(crate) fn composer_manifest(project: &Project) -> Object {
    let mut manifest = project.manifest.composer.clone();
    // Composer also takes one path, but Gitea only a list.
    if let Some(programs) = manifest.get_mut("bin") {
        *programs = project.manifest.package.bin.as_slice().into();
    }
    manifest
}

/// Beside a `composer.json`, a `php-aot.toml` may hold only build settings.
fn manifests(project: &Project) -> Result<Vec<Entry>> {
    let json = php_json::pretty(&composer_manifest(project).into(), php_json::DEFAULT_INDENT) + "\n";
    let settings = match project.manifest.document.format {
        Format::Toml => project.as_composer()?.1,
        Format::Json => None,
    };
    let settings = settings.map(|document| Entry::generated(TOML_FILE, document.text));
    Ok([Entry::generated(COMPOSER_FILE, json)].into_iter().chain(settings).collect())
}

fn check_size(root: &Path, paths: &[impl AsRef<Path>]) -> Result<()> {
    let sizes =
        paths.iter().filter_map(|path| root.join(path).symlink_metadata().ok()).map(|file| file.len());
    ensure!(
        sizes.sum::<u64>() <= MAX_DOWNLOAD_BYTES,
        Failure::new(format!("the library's files come to more than {} GiB", MAX_DOWNLOAD_BYTES >> 30))
            .with_hint("leave large files out with .gitignore, or with `export-ignore` in .gitattributes")
    );
    Ok(())
}

/// What an installer will look for in the package.
fn needed_paths(project: &Project) -> impl Iterator<Item = &String> {
    let (rules, programs) = (&project.manifest.package.autoload, &project.manifest.package.bin);
    let folders = rules.psr4.values().chain(rules.psr0.values()).flat_map(|folders| folders.as_slice());
    folders
        .chain(&rules.classmap)
        .chain(&rules.files)
        .chain(programs.as_slice())
        .filter(|it| !it.contains('*'))
}
