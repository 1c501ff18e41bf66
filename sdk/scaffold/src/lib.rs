//! Starts projects from the embedded templates, from a package, or from another compiler's project.

mod from_package;
mod template;
mod typephp;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use php_aot_dependencies::manifest_remarks;
use php_aot_manifest::{Document, Format, Project, TOML_FILE};
use php_aot_support::{Failure, Reporter, files, variable};

pub use from_package::FromPackage;

use crate::template::{Entries, Entry};

/// Where there are both, the first names the dependencies.
const MANIFESTS: [(&str, Format); 2] = [("composer.json", Format::Json), (TOML_FILE, Format::Toml)];
/// The manifest's first line points editors here.
const SCHEMA_FILE: &str = ".php-aot/schema.json";
const IGNORED: [&str; 3] = ["/target/", "/vendor/", "/auth.json"];

pub struct Scaffold<'a> {
    /// The name of a built-in one, a folder or a git URL.
    pub template: &'a str,
    /// As `vendor/project`, or just `project`. The default is the folder's name.
    pub name: Option<&'a str>,
    pub description: Option<&'a str>,
    pub license: Option<&'a str>,
    /// Whether to make a git repository, unless the folder is inside one.
    pub with_git: bool,
    pub reporter: &'a dyn Reporter,
}

impl Scaffold<'_> {
    /// Makes the absolute `folder` a project, and gives the package's name. Files that are there stay.
    /// A template's path starts at `cwd`.
    pub fn create(&self, cwd: &Path, folder: &Path) -> Result<String> {
        for (manifest, _) in MANIFESTS {
            let failure = Failure::new(format!("{} already has a {manifest}", folder.display()));
            ensure!(!folder.join(manifest).exists(), failure.with_hint("it is ready for `php-aot install`"));
        }
        let name = self.package_name(folder);
        let mut entries = template::load(self.template, &name, cwd, self.reporter)?;
        let has_toml = entries.contains_key(Path::new(TOML_FILE));
        let manifest = self.take_manifest(&mut entries, folder, &name)?;
        let remarks = manifest_remarks(&Project::with_document(folder, manifest.clone())?.manifest);
        if let Some(on_name) = remarks.into_iter().find(|remark| remark.text.contains(&name)) {
            bail!(on_name.text);
        }

        for (path, entry) in entries.iter().filter(|(path, _)| !folder.join(path).exists()) {
            entry.write(&folder.join(path))?;
        }
        self.finish(folder, has_toml, [&manifest])?;
        Ok(name)
    }

    fn finish<'d>(
        &self,
        folder: &Path,
        has_toml: bool,
        manifests: impl IntoIterator<Item = &'d Document>,
    ) -> Result<()> {
        if has_toml {
            files::write(&folder.join(SCHEMA_FILE), php_aot_manifest::schema())?;
        }
        if self.with_git {
            if git2::Repository::discover(folder).is_err() {
                git2::Repository::init(folder)?;
            }
            extend_ignore_file(&folder.join(".gitignore"))?;
        }
        // The manifest comes last: until it is there, a run that was cut short can be repeated.
        manifests.into_iter().try_for_each(|manifest| files::write_document(&manifest.path, &manifest.text))
    }

    fn package_name(&self, folder: &Path) -> String {
        let project = match self.name {
            Some(name) if name.contains('/') => return name.into(),
            Some(name) => name.into(),
            None => slug(&folder.file_name().unwrap_or_default().to_string_lossy()),
        };
        let vendor = ["COMPOSER_DEFAULT_VENDOR", "USER"].into_iter().find_map(variable);
        format!("{}/{project}", slug(&vendor.unwrap_or_default()))
    }

    /// The file that names the dependencies, with the new project's facts in it.
    fn take_manifest(&self, entries: &mut Entries, folder: &Path, name: &str) -> Result<Document> {
        let found = MANIFESTS
            .into_iter()
            .find_map(|(file, format)| Some((file, format, entries.remove(Path::new(file))?)));
        let Some((file, format, Entry::File { content, .. })) = found else {
            bail!("the template {} has no {TOML_FILE} or composer.json", self.template);
        };
        let text =
            String::from_utf8(content).with_context(|| format!("the template's {file} is not UTF-8"))?;
        let mut manifest = Document { path: folder.join(file), format, text };
        for (key, text) in
            [("name", Some(name)), ("description", self.description), ("license", self.license)]
        {
            if let Some(text) = text {
                manifest.set(&[key], text.into())?;
            }
        }
        Ok(manifest)
    }
}

/// Fails unless `folder` is empty or absent.
pub fn check_vacant(folder: &Path) -> Result<()> {
    let is_vacant = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    let failure = Failure::new(format!("{} already exists", folder.display()));
    ensure!(
        is_vacant,
        failure.with_hint("choose another folder, or start among its files with `php-aot init`")
    );
    Ok(())
}

/// `text` as one half of a package's name.
fn slug(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "app".into() } else { words.join("-").to_lowercase() }
}

fn extend_ignore_file(path: &Path) -> Result<()> {
    let mut content = files::read_if_present(path)?.unwrap_or_default();
    let old = String::from_utf8_lossy(&content).into_owned();
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let is_listed =
        |entry: &str| old.lines().any(|line| line.trim().trim_matches('/') == entry.trim_matches('/'));
    for entry in IGNORED.into_iter().filter(|entry| !is_listed(entry)) {
        let opening = if content.last().is_none_or(|last| *last == b'\n') { "" } else { ending };
        content.extend([opening, entry, ending].concat().bytes());
    }
    files::write_document(path, content)
}
