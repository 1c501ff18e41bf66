//! The files to compile that are known before any is read: the entry script, the project's own PHP files, and
//! what the autoload rules reach in `vendor/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use php_aot_manifest::{Autoload, Links, NATIVE_IN_EXTRA, OneOrMany, Project};
use php_aot_support::{Failure, files};
use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::Request;
use crate::extensions::Requirements;
use crate::tree::Tree;

#[derive(Default)]
pub struct Roots {
    pub entry: PathBuf,
    pub project: Option<PathBuf>,
    pub paths: BTreeSet<PathBuf>,
    /// Those in which an error fails the build.
    pub required: BTreeSet<PathBuf>,
    /// By their folders.
    pub packages: BTreeMap<PathBuf, Dependency>,
    pub extensions: Requirements,
}

pub struct Dependency {
    pub name: String,
    pub licences: OneOrMany,
    /// Its `extra.php-aot.native`, which is not read unless the project allows that to be built.
    pub native: Option<Value>,
    pub is_allowed: bool,
}

/// `vendor/composer/installed.json`
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Installed {
    packages: Vec<InstalledPackage>,
    dev_package_names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct InstalledPackage {
    name: String,
    install_path: Option<PathBuf>,
    autoload: Autoload,
    require: Links,
    provide: Links,
    replace: Links,
    license: OneOrMany,
    extra: Value,
}

impl Roots {
    /// Fills the tree too.
    pub fn gather(request: &Request, tree: &mut Tree) -> Result<Self> {
        let entry = tree.add(&request.entry)?.filter(|path| path.is_file());
        let entry =
            entry.ok_or_else(|| Failure::new(format!("there is no file {}", request.entry.display())))?;
        let mut roots = Self::default();
        if let Some(project) = request.project {
            roots.add_project(request, project, tree)?;
        }
        if request.strips_sources() {
            let everything = tree.files_under(Path::new("/"));
            roots.paths.extend(
                everything.filter(|path| is_php(path, &tree.nodes[*path].content)).map(Path::to_owned),
            );
        }
        roots.paths.insert(entry.clone());
        roots.required.insert(entry.clone());
        Ok(Self { entry, ..roots })
    }

    /// The project's folder, or the lone script's.
    pub fn base(&self) -> &Path {
        self.project.as_deref().or(self.entry.parent()).unwrap_or(&self.entry)
    }

    pub fn package_of(&self, path: &Path) -> Option<&Dependency> {
        path.ancestors().find_map(|folder| self.packages.get(folder))
    }

    fn add_project(&mut self, request: &Request, project: &Project, tree: &mut Tree) -> Result<()> {
        let own = &project.manifest.package;
        let sources: Vec<_> = searched_paths(&own.autoload).map(|path| project.root.join(path)).collect();
        let native = php_aot_native::own_files(&project.root, &project.manifest.native);
        tree.add_project(project, &sources, &[request.products(), native].concat())?;
        self.project = Some(project.root.clone());
        self.required = autoloaded(tree, &project.root, &own.autoload)?;

        let vendor = project.vendor_dir().canonicalize().unwrap_or_else(|_| project.vendor_dir());
        let generated = vendor.join("composer");
        let Installed { mut packages, dev_package_names } =
            read_installed(&generated.join("installed.json"))?;
        let with_dev = request.publication.is_none();
        packages.retain(|package| with_dev || !dev_package_names.contains(&package.name));
        self.extensions = required_extensions(project, &packages, with_dev);
        for package in packages {
            if let Some(folder) =
                package.install_path.and_then(|path| generated.join(path).canonicalize().ok())
            {
                self.paths.extend(autoloaded(tree, &folder, &package.autoload)?);
                let native = package
                    .extra
                    .get(NATIVE_IN_EXTRA[0])
                    .and_then(|ours| ours.get(NATIVE_IN_EXTRA[1]))
                    .cloned();
                let mut allowed = project.manifest.native.allow.iter();
                let is_allowed = native.is_some()
                    && allowed.any(|it| WildMatch::new_case_insensitive(it).matches(&package.name));
                self.packages.insert(
                    folder,
                    Dependency { name: package.name, licences: package.license, native, is_allowed },
                );
            }
        }
        let is_own = |path: &Path| !path.starts_with(&vendor);
        let is_autoloader =
            |path: &Path| path.parent().is_some_and(|folder| folder == vendor || folder == generated);
        self.required.retain(|path| is_own(path));
        let in_project = tree.files_under(&project.root).filter(|path| is_own(path));
        let others = in_project.chain(tree.files_under(&vendor).filter(|path| is_autoloader(path)));
        self.paths.extend(others.filter(|path| has_extension(path, "php")).map(Path::to_owned));
        self.paths.extend(self.required.iter().cloned());
        Ok(())
    }
}

fn required_extensions(project: &Project, packages: &[InstalledPackage], with_dev: bool) -> Requirements {
    let own = &project.manifest.package;
    let by_project = own.require.keys().chain(own.require_dev.keys().filter(|_| with_dev));
    let by_packages = packages.iter().flat_map(|it| it.require.keys().map(|name| (name, it.name.as_str())));
    let offers =
        packages.iter().flat_map(|it| [&it.provide, &it.replace]).chain([&own.provide, &own.replace]);
    let polyfilled: BTreeSet<_> = offers.flat_map(Links::keys).collect();
    let required = by_packages.chain(by_project.map(|name| (name, "the project")));
    // A pack's own extension is still better than a polyfill.
    let is_needed =
        |name: &String, bare: &str| !polyfilled.contains(name) || php_aot_packs::catalog::has(bare);
    let extensions = required.filter_map(|(name, by)| {
        let bare = name.strip_prefix("ext-")?.to_lowercase();
        is_needed(name, &bare).then(|| (bare, by.into()))
    });
    extensions.collect()
}

/// Whether a file holds PHP code, whatever it is used for.
fn is_php(path: &Path, content: &[u8]) -> bool {
    let after_shebang =
        content.strip_prefix(b"#!").and_then(|rest| rest.splitn(2, |&byte| byte == b'\n').nth(1));
    ["php", "inc", "phtml"].iter().any(|extension| has_extension(path, extension))
        || after_shebang.unwrap_or(content).starts_with(b"<?php")
}

fn read_installed(path: &Path) -> Result<Installed> {
    let Some(json) = files::read_if_present(path)? else { return Ok(Installed::default()) };
    serde_json::from_slice(&json)
        .with_context(|| format!("{} is damaged; run `php-aot install`", path.display()))
}

/// The files and folders in which the rules look for classes.
fn searched_paths(rules: &Autoload) -> impl Iterator<Item = &str> {
    let folders = rules.psr4.values().chain(rules.psr0.values()).flat_map(|folders| folders.as_slice());
    folders.chain(&rules.classmap).map(|path| path.trim_start_matches('/'))
}

fn autoloaded(tree: &mut Tree, package: &Path, rules: &Autoload) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for file in rules.files.iter().map(|file| package.join(file)).filter(|path| path.is_file()) {
        found.extend(tree.add(&file)?);
    }
    let excluded = with_all_below(&rules.exclude_from_classmap)?;
    for searched in searched_paths(rules) {
        // A classmap rule may have `*` for some of its folders.
        let fixed: PathBuf = searched.split('/').take_while(|name| !name.contains('*')).collect();
        let pattern = searched.contains('*').then(|| with_all_below(&[searched])).transpose()?;
        let Ok(top) = package.join(fixed).canonicalize() else { continue };
        let is_reached = |path: &&Path| {
            let inside = path.strip_prefix(package).unwrap_or(path);
            (has_extension(path, "php") || has_extension(path, "inc"))
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(inside))
                && !excluded.is_match(inside)
        };
        found.extend(tree.files_under(&top).filter(is_reached).map(Path::to_owned));
    }
    Ok(found)
}

/// Matches Composer's patterns, in which only `*` and `**` are special, and all that is below them.
fn with_all_below(patterns: &[impl AsRef<str>]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.as_ref().replace('\\', "/");
        let pieces: Vec<_> =
            pattern.trim_start_matches("./").trim_matches('/').split('*').map(globset::escape).collect();
        for below in ["", "/**"] {
            set.add(GlobBuilder::new(&(pieces.join("*") + below)).literal_separator(true).build()?);
        }
    }
    Ok(set.build()?)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}
